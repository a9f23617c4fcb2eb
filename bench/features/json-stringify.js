// `JSON.stringify` of one document and of many small messages.
import { atTwoSizes, orders } from "../data.js";

export const iterations = 30;
export const run = atTwoSizes(200, orders, (list) => {
  let total = JSON.stringify(list).length + JSON.stringify(list, null, 2).length;
  for (const order of list) total += JSON.stringify(order).length;
  return total;
});
