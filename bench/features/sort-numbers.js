// Sorting numbers with a comparator: shuffled, then nearly in order.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 120;
export const run = atTwoSizes(1000, integers, (numbers) => {
  const sorted = numbers.toSorted((a, b) => a - b);
  sorted.push(...numbers.slice(0, 20));
  sorted.sort((a, b) => a - b);
  return sorted[sorted.length >> 1];
});
