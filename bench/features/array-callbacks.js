// `map`, `filter`, `reduce`, `forEach` and the searches that call back.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 270;
export const run = atTwoSizes(2000, integers, (numbers) => {
  const odd = numbers.map((n) => n * 3 + 1).filter((n) => n & 1);
  let total = odd.reduce((sum, n) => sum + n, 0);
  odd.forEach((n, i) => (total += n ^ i));
  return [
    total,
    odd.some((n) => n < 0),
    odd.every((n) => n > 0),
    odd.findIndex((n) => n === odd.at(-1)),
    odd.findLast((n) => n < 99),
  ];
});
