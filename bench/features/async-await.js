// Async functions that await values and each other.
import { atTwoSizes, integers } from "../data.js";

async function load(id) {
  return { id, size: await (id & 15) };
}

async function handle(id) {
  const record = await load(id);
  return record.size + 1;
}

export const iterations = 130;
export const run = atTwoSizes(1000, integers, async (ids) => {
  let total = 0;
  for (const id of ids) total += await handle(id);
  return total;
});
