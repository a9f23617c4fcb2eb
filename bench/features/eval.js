// `new Function` and `eval`, on source that is new each time and on source that repeats.
import { atTwoSizes, integers } from "../data.js";

let serial = 0;

export const iterations = 69;
export const run = atTwoSizes(30, integers, (numbers) => {
  let total = 0;
  for (const number of numbers) {
    const compiled = new Function("row", `/* ${serial++} */ return row.size * ${number} + (row.extra || 1);`);
    total += compiled({ size: 2 }) + (0, eval)(`[${number % 10}, 2].length`);
  }
  return total;
});
