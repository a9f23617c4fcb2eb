// `Set`: removing duplicates, a graph search and the set operations.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 160;
export const run = atTwoSizes(1000, integers, (edges) => {
  const distinct = new Set(edges);
  const seen = new Set([0, 1, 2]);
  for (const node of seen) seen.add(edges[node]).add((node * 2) % edges.length);
  let total = 0;
  for (const node of edges) if (seen.has(node + 1)) total++;
  return [total, distinct.intersection(seen).size, distinct.union(seen).size];
});
