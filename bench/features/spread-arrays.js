// Array literals with spread elements, and rest elements in patterns.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 230;
export const run = atTwoSizes(1000, integers, (numbers) => {
  let recent = [0, 0, 0, 0, 0, 0];
  let total = 0;
  for (const number of numbers) {
    const [oldest, ...others] = recent;
    recent = [...others, number];
    total += oldest + [...recent, ...others].length;
  }
  return total + [0, ...numbers, ...new Set(recent)].length;
});
