// Recursive calls that build and evaluate an expression tree.
import { atTwoSizes, integers } from "../data.js";

function build(leaves, from, to) {
  if (to - from === 1) return { operator: null, left: null, right: null, value: leaves[from] };
  const middle = (from + to) >> 1;
  return {
    operator: middle & 1 ? "+" : "^",
    left: build(leaves, from, middle),
    right: build(leaves, middle, to),
    value: 0,
  };
}

function evaluate(node) {
  if (node.operator === null) return node.value;
  return node.operator === "+"
    ? (evaluate(node.left) + evaluate(node.right)) | 0
    : evaluate(node.left) ^ evaluate(node.right);
}

const depth = (node) => (node === null ? 0 : 1 + Math.max(depth(node.left), depth(node.right)));

export const iterations = 220;
export const run = atTwoSizes(2000, integers, (leaves) => {
  const tree = build(leaves, 0, leaves.length);
  return evaluate(tree) + depth(tree);
});
