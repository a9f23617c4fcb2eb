// `for await` over a pipeline of async generators.
import { atTwoSizes, integers } from "../data.js";

async function* read(items) {
  for (const item of items) yield item;
}

async function* batches(source, size) {
  let batch = [];
  for await (const item of source) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
}

export const iterations = 250;
export const run = atTwoSizes(500, integers, async (numbers) => {
  let total = 0;
  for await (const batch of batches(read(numbers), 4)) total += batch[0] + batch[3];
  return total;
});
