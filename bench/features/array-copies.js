// `slice`, `concat`, `reverse`, `fill`, `with` and `toSpliced`.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 130;
export const run = atTwoSizes(1000, integers, (numbers) => {
  let total = 0;
  for (let i = 0; i + 12 < numbers.length; i += 4) {
    const window = numbers.slice(i, i + 12);
    const padded = window.concat(new Array(4).fill(i), i).reverse();
    total += padded[7] + window.with(2, i).toSpliced(0, 1)[1];
  }
  return total + numbers.concat(numbers).toReversed()[5];
});
