// Objects, arrays, scopes and closures that optimized code never allocated are whole when it deoptimizes.
const show = v => Array.isArray(v) ? `[${v.map(show)}]` : Object.is(v, -0) ? "-0" : String(v);
// Makes `f` hot on small integers, and then gives it other values, and has it take its `late` paths.
function check(name, f) {
  const attempt = (x, late) => { try { return show(f(x, late)); } catch (error) { return error.name; } };
  for (let i = 0; i < 4000; i++) f(i & 3, false);
  const inputs = [[1, false], [2147483647, false], [2, true], [-0, false], [0.5, true], [-1, false], ["s", false]];
  console.log(name + ":", ...inputs.map(([x, late]) => attempt(x, late)));
}

check("cycle", (x, late) => {
  const a = { next: null, x }, b = { next: a, y: x * 2 };
  a.next = b;
  return late ? [a.next.next === a, a.x, b.y] : a.next.next.x + 1;
});
check("array", (x, late) => {
  const shared = [1, 2, 3], pair = [x, 0.5];
  shared[1] = x;
  pair[0] = shared[1] + 1;
  return late ? [shared, pair] : pair[0] + shared.length;
});
check("closures share a scope", (x, late) => {
  let count = x;
  const bump = () => ++count, read = () => count;
  const sum = bump() + x;
  return late ? [bump(), read(), count] : sum + read();
});
check("uninitialized variable", (x, late) => {
  const read = () => y;
  if (late) return read();
  const y = x + 1;
  return read();
});
const add = (o, x) => (o.v += x), addAndCompare = (o, p, x) => add(o, x) + p.v + (o === p);
check("one object in three frames", x => {
  const o = { v: 1 };
  return addAndCompare(o, o, x) + o.v;
});
class Base { constructor(x) { this.a = 1; this.b = x + 1; } }
class Derived extends Base { c = 3; constructor(x) { super(x); this.d = x * 2; } }
check("half constructed", (x, late) => {
  const made = new Derived(x);
  return late ? Object.entries(made) : made.b + made.d;
});
check("replaced in a loop", (x, late) => {
  let current = { v: x }, previous;
  for (let i = 0; i < 3; i++) {
    previous = current;
    current = { v: previous.v * 2 };
    previous.v = 9;
  }
  return late ? [current.v, previous.v] : current.v + previous.v;
});
check("the same object on each later iteration", x => {
  let current = { v: x }, sum = 0;
  const other = { v: 10 };
  for (let i = 0; i < 4; i++, current = other) sum += ++current.v;
  return sum;
});
check("truncated fields keep their exact values", (x, late) => {
  const y = x | 0, o = { sum: y + 2147483647, unsigned: y - 5 >>> 0, negated: -y };
  return late ? Object.values(o) : o.sum ^ o.unsigned ^ o.negated;
});
const old = [];
check("allocated together and stored in an old array", x => {
  const a = { x, all: null }, b = { a, items: [a, x + 0.5] };
  a.all = [b, a];
  b.a = { text: "k" + x };
  old[x & 31] = a;
  return [old[0].all[0].a.text, a.all[0].items[1]];
});
