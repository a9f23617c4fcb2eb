// Object patterns: named parameters, defaults and nesting.
import { atTwoSizes, orders } from "../data.js";

function charge({ price, quantity = 1 }, { discount = 0, tax = 0.2 } = {}) {
  const net = price * quantity * (1 - discount);
  return { net, gross: net * (1 + tax) };
}

export const iterations = 1300;
export const run = atTwoSizes(500, orders, (list) => {
  let total = 0;
  for (const {
    customer: { vip },
    lines,
  } of list) {
    for (const line of lines) {
      const { net, gross } = vip ? charge(line, { discount: 0.1 }) : charge(line);
      total += gross - net;
    }
  }
  return total;
});
