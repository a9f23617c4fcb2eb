// Array patterns: returned pairs, swaps, defaults and nesting.
import { atTwoSizes, integers } from "../data.js";

const divide = (a, b) => [Math.floor(a / b), a % b];
const area = ([[left, top], [right, bottom], scale = 1]) => (right - left) * (bottom - top) * scale;

export const iterations = 380;
export const run = atTwoSizes(2000, integers, (numbers) => {
  let total = 0;
  for (const number of numbers) {
    let [low, high] = divide(number, 37);
    if (low > high) [low, high] = [high, low];
    total += area([
      [0, low],
      [high, 600],
    ]);
  }
  return total;
});
