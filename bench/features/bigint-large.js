// BigInts of hundreds of bits and more: modular powers, a factorial and its digits.
import { atTwoSizes, integers } from "../data.js";

const PRIME = 2n ** 255n - 19n;

export const iterations = 150;
export const run = atTwoSizes(100, integers, (numbers) => {
  let power = 3n;
  let factorial = 1n;
  for (let i = 0; i < numbers.length; i++) {
    for (let step = 0; step < 4; step++) power = (power * power + BigInt(numbers[i])) % PRIME;
    factorial *= BigInt(i + 1);
  }
  return [power.toString(16), factorial.toString().length];
});
