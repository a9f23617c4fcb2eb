// `for`-`of` over arrays, their entries, strings and typed arrays.
import { atTwoSizes, words } from "../data.js";

export const iterations = 230;
export const run = atTwoSizes(2000, words, (list) => {
  const lengths = new Uint8Array(list.length);
  let total = 0;
  for (const [index, item] of list.entries()) {
    lengths[index] = item.length;
    for (const character of item) {
      if (character === "e") break;
      total++;
    }
  }
  for (const length of lengths) total += length;
  return total;
});
