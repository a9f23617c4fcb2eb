// `Map` with string, integer and object keys, and as a cache that evicts.
import { atTwoSizes, words } from "../data.js";

export const iterations = 190;
export const run = atTwoSizes(1000, words, (list) => {
  const counts = new Map();
  const cache = new Map();
  const owners = new Map();
  list.forEach((item, index) => {
    counts.set(item, (counts.get(item) ?? 0) + 1);
    cache.set(index, item);
    if (cache.has(index - 100)) cache.delete(index - 100);
    if (index % 4 === 0) owners.set({ index }, item);
  });
  let total = cache.size + owners.size;
  for (const [key, count] of counts) total += key.length * count;
  return total;
});
