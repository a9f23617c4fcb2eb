// Reactive state: proxies that count reads and writes.
import { atTwoSizes, orders } from "../data.js";

export const iterations = 110;
export const run = atTwoSizes(300, orders, (list) => {
  let accesses = 0;
  const handler = {
    get(target, key, receiver) {
      accesses++;
      const value = Reflect.get(target, key, receiver);
      return typeof value === "object" && value !== null ? new Proxy(value, handler) : value;
    },
    set(target, key, value) {
      accesses++;
      target[key] = value;
      return true;
    },
    has: (target, key) => key in target,
  };
  const summary = new Proxy({ total: 0 }, handler);
  for (const order of new Proxy(list, handler)) {
    if ("note" in order) summary.total += order.customer.name.length + order.lines[0].quantity;
  }
  return accesses + summary.total;
});
