// `?.`, `??` and the logical assignments, on data with gaps.
import { atTwoSizes, orders } from "../data.js";

export const iterations = 980;
export const run = atTwoSizes(500, orders, (list) => {
  const totals = {};
  let first;
  for (const order of list) {
    totals[order.region] ??= 0;
    totals[order.region] +=
      (order.note?.length ?? 1) + (order.lines[3]?.quantity ?? 0) + (order.shipping?.address?.floor ?? 2);
    first ||= order.customer.greet?.() ?? order.note;
  }
  return [totals, first];
});
