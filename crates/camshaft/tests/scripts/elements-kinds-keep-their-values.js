// Arrays keep their values through every change of kind, sharing, growth and shrinking, cold and hot.
const show = (a) => `${a.length}:${Object.keys(a).slice(0, 9).map((k) => `${k}=${Object.is(a[k], -0) ? "-0" : a[k]}`)}`;
const literal = () => [1, 2, 3];
const put = (a, i, v) => ((a[i] = v), a);
const steps = [
  (a) => a,
  (a) => put(a, 0, 4.5),
  (a) => put(a, 1, -0),
  (a) => put(a, 3, "x"),
  (a) => put(a, 6, 1),
  (a) => put(put(a, 0, 0.5), 5000, null),
  (a) => (delete a[1], a),
  (a) => ((a.length = 1), put(a, 2, NaN)),
  (a) => (a.shift(), a.push(2 ** 31), a.unshift({}), a),
  (a) => put(Object.freeze(a), 0, 9),
  (a) => put(a, -1, 7),
  (a) => put(a, 2 ** 32 - 2, 7),
];
for (const step of steps) {
  const first = show(step(literal()));
  for (let i = 0; i < 1500; i++) if (show(step(literal())) !== first) throw new Error(`${step} changed at ${i}`);
  console.log(first, show(literal()));
}

const read = (a, i) => a[i];
for (let i = 0; i < 20000; i++) read([1, , 3], i & 3);
Array.prototype[1] = "inherited";
Object.prototype[3] = "further up";
console.log(read([1, , 3], 1), read([1, , 3], 3));
