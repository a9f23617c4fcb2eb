// Iterators written by hand, consumed by loops, spread and patterns.
import { atTwoSizes, integers } from "../data.js";

class Range {
  constructor(from, to) {
    this.from = from;
    this.to = to;
  }
  [Symbol.iterator]() {
    let at = this.from;
    return { next: () => (at < this.to ? { value: at++, done: false } : { value: undefined, done: true }) };
  }
}

export const iterations = 380;
export const run = atTwoSizes(2000, integers, (numbers) => {
  let total = 0;
  for (const index of new Range(0, numbers.length)) {
    total += numbers[index];
    if (index % 8 !== 0) continue;
    const [first, second] = new Range(index, index + 5);
    total += first + second + [...new Range(0, 4)].length;
  }
  return total;
});
