// Private fields, methods, accessors and brand checks.
import { atTwoSizes, integers } from "../data.js";

class Account {
  static #fee = 2;
  #balance = 0;
  #operations = 0;
  static isAccount(value) {
    return #balance in value;
  }
  get #overdrawn() {
    return this.#balance < 0;
  }
  #record(amount) {
    this.#balance += amount;
    this.#operations++;
  }
  transfer(other, amount) {
    this.#record(-amount - (this.#overdrawn ? Account.#fee : 0));
    other.#record(amount);
  }
  summary() {
    return this.#balance + this.#operations;
  }
}

export const iterations = 230;
export const run = atTwoSizes(2000, integers, (amounts) => {
  const accounts = amounts.map(() => new Account());
  for (let i = 0; i < amounts.length; i++) {
    const payee = accounts[amounts[i]];
    if (Account.isAccount(payee)) accounts[i].transfer(payee, amounts[i] % 100);
  }
  return accounts.reduce((sum, account) => sum + account.summary(), 0);
});
