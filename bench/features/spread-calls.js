// Rest parameters, and spread arguments to calls and constructors.
import { atTwoSizes, integers } from "../data.js";

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}

function sum(first, ...others) {
  for (const other of others) first += other;
  return first;
}

const forward =
  (target) =>
  (...args) =>
    target(...args);
const forwardedSum = forward(sum);

export const iterations = 400;
export const run = atTwoSizes(2000, integers, (numbers) => {
  let total = Math.max(...numbers);
  for (const number of numbers) {
    const pair = [number, number & 7];
    total += forwardedSum(1, ...pair) + forwardedSum(number) + new Point(...pair).y;
  }
  return total;
});
