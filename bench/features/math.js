// The `Math` functions, in geometry and statistics.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 95;
export const run = atTwoSizes(2000, integers, (numbers) => {
  let total = 0;
  for (const number of numbers) {
    const angle = (number * Math.PI) / 180;
    const [x, y] = [Math.cos(angle) * 9, Math.sin(angle) * 4];
    total +=
      Math.sqrt(x * x + y * y) +
      Math.abs(Math.atan2(y, x)) +
      Math.log(number + 1) +
      Math.exp(-Math.abs(y)) +
      Math.pow(1.01, x);
    total += Math.min(Math.floor(x), Math.ceil(y)) + Math.sign(number - 50) + Math.clz32(number);
  }
  return Math.round(total);
});
