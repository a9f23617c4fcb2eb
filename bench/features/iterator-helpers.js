// Lazy pipelines of the iterator helpers.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 420;
export const run = atTwoSizes(1000, integers, (numbers) => {
  const squares = numbers
    .values()
    .filter((n) => n & 1)
    .map((n) => (n * n) % 1000)
    .drop(5)
    .take(numbers.length >> 2)
    .toArray();
  return Iterator.from(squares)
    .flatMap((n) => [n, 1])
    .reduce((sum, n) => sum + n, 0);
});
