// Text to numbers: `Number`, unary plus, `parseInt` and `parseFloat`.
import { atTwoSizes, integers } from "../data.js";

const makeFields = (count) =>
  integers(count, 1e6).map((n) => ({ whole: `${n}`, price: `${n / 100}`, width: `${n / 8}px`, color: n.toString(16) }));

export const iterations = 120;
export const run = atTwoSizes(1000, makeFields, (fields) => {
  let total = 0;
  for (const { whole, price, width, color } of fields)
    total += +whole + Number(price) + parseFloat(width) + parseInt(width, 10) + parseInt(color, 16);
  return total;
});
