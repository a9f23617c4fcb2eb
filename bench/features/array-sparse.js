// Arrays with holes, and arrays indexed by scattered ids.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 98;
export const run = atTwoSizes(1000, integers, (numbers) => {
  const byId = [];
  const slots = new Array(numbers.length);
  for (const number of numbers) {
    byId[number * 5003] = number;
    slots[number] = (slots[number] ?? 0) + 1;
  }
  let total = 0;
  for (let i = 0; i < numbers.length; i++) total += (byId[i * 5003] ?? 0) + (i in slots ? slots[i] : 0);
  byId.length >>= 1;
  return total + Object.keys(byId).length;
});
