// A search tree that grows, and stays alive while the next few are built.
import { atTwoSizes, integers } from "../data.js";

const kept = [];

function insert(root, key) {
  const leaf = { key, left: null, right: null, payload: [key, { seen: false }] };
  let depth = 0;
  for (let node = root; ; depth++) {
    const side = key < node.key ? node.left : node.right;
    if (side !== null) {
      node = side;
      continue;
    }
    if (key < node.key) node.left = leaf;
    else node.right = leaf;
    return depth;
  }
}

export const iterations = 2;
export const run = atTwoSizes(10000, integers, (keys) => {
  const root = { key: keys.length >> 1, left: null, right: null, payload: [] };
  if (kept.push(root) > 22) kept.shift();
  let total = 0;
  for (const key of keys) total += insert(root, key);
  return total;
});
