// Sorting records by several keys, and strings in the default order.
import { atTwoSizes, orders } from "../data.js";

const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

export const iterations = 140;
export const run = atTwoSizes(300, orders, (list) => {
  const ranked = list.slice().sort((a, b) => compare(a.region, b.region) || b.lines[0].price - a.lines[0].price);
  const names = list.map((order) => order.customer.name).sort();
  return [ranked[7].id, names[7]];
});
