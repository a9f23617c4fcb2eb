// Objects as hash tables: insertion, look-up, `in` and `delete`.
import { atTwoSizes, words } from "../data.js";

export const iterations = 140;
export const run = atTwoSizes(1000, words, (list) => {
  const counts = Object.create(null);
  const open = {};
  for (const item of list) {
    counts[item] = (counts[item] || 0) + 1;
    if (item in open) delete open[item];
    else open[item] = true;
  }
  let total = 0;
  for (const key in open) total += counts[key];
  return total;
});
