// `Object.keys`, `values`, `entries` and `fromEntries`.
import { atTwoSizes, orders } from "../data.js";

export const iterations = 130;
export const run = atTwoSizes(300, orders, (list) => {
  let total = 0;
  for (const order of list) {
    for (const key of Object.keys(order)) if (order[key] !== null) total++;
    total += Object.values(order.customer).length;
    const renamed = Object.fromEntries(Object.entries(order.lines[0]).filter(([key]) => key !== "sku"));
    total += renamed.quantity;
  }
  return total;
});
