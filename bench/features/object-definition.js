// `Object.assign`, `create`, `defineProperty`, `freeze` and descriptors.
import { atTwoSizes, orders } from "../data.js";

const RECORD = {
  describe() {
    return this.name.length;
  },
};

export const iterations = 180;
export const run = atTwoSizes(300, orders, (list) => {
  let total = 0;
  for (const order of list) {
    const options = Object.assign({}, order.lines[0], { id: order.id });
    const record = Object.assign(Object.create(RECORD), order.customer);
    Object.defineProperty(record, "id", { value: order.id, enumerable: false });
    Object.freeze(options);
    total += record.describe() + Object.getOwnPropertyDescriptor(options, "quantity").value;
    if (Object.isFrozen(options) && Object.hasOwn(record, "id") && Object.getPrototypeOf(record) === RECORD) total++;
  }
  return total;
});
