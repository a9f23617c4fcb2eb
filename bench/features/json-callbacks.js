// JSON with a replacer, a reviver and `toJSON`.
import { atTwoSizes, orders } from "../data.js";

class Money {
  constructor(amount) {
    this.cents = Math.round(amount * 100);
  }
  toJSON() {
    return `${this.cents}c`;
  }
}

export const iterations = 24;
export const run = atTwoSizes(100, orders, (list) => {
  const text = JSON.stringify({ list, sum: new Money(list.length) }, (key, value) =>
    key === "email" ? undefined : value,
  );
  const copy = JSON.parse(text, (key, value) => (key === "price" ? new Money(value) : value));
  return JSON.stringify(copy).length;
});
