// `indexOf`, `lastIndexOf` and `includes`, for numbers, strings and objects.
import { atTwoSizes, orders } from "../data.js";

export const iterations = 180;
export const run = atTwoSizes(500, orders, (list) => {
  const recent = list.slice(0, 60);
  const ids = recent.map((order) => order.id * 3);
  const names = recent.map((order) => order.lines[0].sku);
  let total = 0;
  for (const order of list) {
    total += ids.indexOf(order.id % 200) + recent.indexOf(order) + ids.lastIndexOf(order.lines.length);
    if (names.includes(order.lines[0].sku)) total++;
  }
  return total;
});
