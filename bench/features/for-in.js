// `for`-`in` over nested records of several shapes.
import { atTwoSizes, orders } from "../data.js";

function weigh(value) {
  if (typeof value !== "object" || value === null) return 1;
  if (Array.isArray(value)) return value.reduce((sum, item) => sum + weigh(item), 0);
  let weight = 0;
  for (const key in value) {
    if (Object.prototype.hasOwnProperty.call(value, key)) weight += key.length + weigh(value[key]);
  }
  return weight;
}

export const iterations = 220;
export const run = atTwoSizes(500, orders, (list) => {
  return weigh(list);
});
