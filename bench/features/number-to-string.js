// Numbers to text: integers, doubles, `toFixed` and other radixes.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 89;
export const run = atTwoSizes(1000, integers, (numbers) => {
  let total = 0;
  for (const number of numbers) {
    total +=
      String(number * 7919).length +
      `${number / 8 + 0.1}`.length +
      (number / 7).toFixed(2).length +
      number.toString(16).length;
    if (number % 8 === 0) total += (number / 3).toPrecision(5).length;
  }
  return total;
});
