function successor(o, x) {
  o.limit = -1;
  return x >>> 0 < o.limit >>> 0 ? x + 1 : 0;
}
function order(a, b) {
  a >>>= 0;
  b >>>= 0;
  return (a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a === b);
}
const o = { limit: 0 };
for (let i = 0; i < 20000; i++) successor(o, i), successor(o, -1), order(i, -i);
console.log(successor(o, 2147483647));
const edges = [0, 1, 2147483647, -2147483648, -1];
for (const a of edges) console.log(edges.map((b) => order(a, b)).join());
