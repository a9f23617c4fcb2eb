// Loads, stores, misses and method calls at sites that see two dozen shapes.
import { atTwoSizes, integers } from "../data.js";

const KINDS = Array.from(
  { length: 24 },
  (_, kind) =>
    class {
      constructor(start) {
        this["field" + kind] = kind;
        this.start = start;
        this.flags = 0;
      }
      width() {
        return kind;
      }
    },
);
const makeNodes = (count) => integers(count).map((start) => new KINDS[start % KINDS.length](start));

export const iterations = 390;
export const run = atTwoSizes(2000, makeNodes, (nodes) => {
  let total = 0;
  for (const node of nodes) {
    node.flags = node.start & 3;
    total += node.width() + node.flags + (node.parent ? 1 : 0);
  }
  return total;
});
