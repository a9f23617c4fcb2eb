// Immutable updates with object spread, and rest properties.
import { atTwoSizes, orders } from "../data.js";

const DEFAULTS = { currency: "EUR", paid: false, region: "none" };

export const iterations = 290;
export const run = atTwoSizes(500, orders, (list) => {
  let state = { count: 0, last: null, filter: "all", page: 1 };
  for (const order of list) {
    const { note, lines, ...header } = order;
    const invoice = { ...DEFAULTS, ...header, customer: { ...order.customer, vip: note !== null } };
    state = { ...state, count: state.count + lines.length + invoice.region.length, last: invoice };
  }
  return state;
});
