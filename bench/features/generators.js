// Pipelines of generators, and `yield*` down a tree.
import { atTwoSizes, integers } from "../data.js";

function* filter(source, test) {
  for (const item of source) if (test(item)) yield item;
}

function* pairs(source) {
  let previous = 0;
  for (const item of source) {
    yield previous + item;
    previous = item;
  }
}

function* walk(items, from, to) {
  if (to - from <= 64) {
    for (let i = from; i < to; i++) yield items[i];
    return;
  }
  const middle = (from + to) >> 1;
  yield* walk(items, from, middle);
  yield* walk(items, middle, to);
}

export const iterations = 160;
export const run = atTwoSizes(1000, integers, (numbers) => {
  let total = 0;
  for (const sum of pairs(filter(walk(numbers, 0, numbers.length), (n) => n % 3))) total += sum;
  return total;
});
