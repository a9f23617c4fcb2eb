// `WeakMap` and `WeakSet` as side tables of short-lived objects.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 190;
export const run = atTwoSizes(1000, integers, (numbers) => {
  const sizes = new WeakMap();
  const visited = new WeakSet();
  const nodes = numbers.map((id) => ({ id }));
  let total = 0;
  for (const number of numbers) {
    const node = nodes[number];
    if (visited.has(node)) total += sizes.get(node).size;
    else {
      visited.add(node);
      sizes.set(node, { size: node.id & 7 });
    }
  }
  return total;
});
