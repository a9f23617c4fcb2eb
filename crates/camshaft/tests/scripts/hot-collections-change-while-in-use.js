// Loops, iterators and inlined built-ins see what happens to their object meanwhile.
const show = v => Array.isArray(v) ? `[${v.map(show)}]` : Object.is(v, -0) ? "-0" : String(v);
// Makes `f` hot on small integers, and then gives it other values, and has it take its `late` paths.
function check(name, f) {
  const attempt = (x, late) => { try { return show(f(x, late)); } catch (error) { return error.name; } };
  for (let i = 0; i < 4000; i++) f(i & 3, false);
  const inputs = [[1, false], [2147483647, false], [2, true], [-0, false], [0.5, true], [-1, false], ["s", false]];
  console.log(name + ":", ...inputs.map(([x, late]) => attempt(x, late)));
}

check("for-in", (x, late) => {
  const o = { a: 1, b: 2, c: 3 };
  let seen = "";
  for (const key in o) {
    seen += key + o[key];
    if (x === 2) o.d = 1;
    if (late) delete o.b;
  }
  return seen;
});
check("map iterator", (x, late) => {
  const map = new Map([[1, 1], [2, 2], [3, 3]]), seen = [];
  for (const [key] of map) {
    seen.push(key);
    if (key === x) map.set(9, x).delete(key + 1);
    if (late) map.clear();
  }
  return seen;
});
check("exhausted array iterator", x => {
  const items = [x], it = items.values(), first = it.next(), second = it.next();
  items.push(1);
  return [first.value, second.done, it.next().done];
});
const keyed = new Map([[0, "zero"], [1, "one"], [NaN, "nan"], [2147483648, "big"]]);
check("numbers as keys", x => [keyed.get(x * 0.5 * 2), keyed.get(-x), keyed.get(x / x), keyed.get(x + 1)]);
check("repeated look-ups", x => {
  const set = new Set, answers = [set.has(x), set.size];
  answers.push(set.add(x).has(x), set.size);
  set.clear();
  return [answers, set.has(x), set.size];
});
check("hasOwnProperty", (x, late) => {
  const items = [1, , 3], answers = [items.hasOwnProperty(1), items.hasOwnProperty(2)];
  items[1] = items.pop();
  return [answers, items.hasOwnProperty(1), items.hasOwnProperty(2), (late ? "abc" : items).hasOwnProperty(x)];
});
const resizable = new ArrayBuffer(16, { maxByteLength: 16 }), tracking = new DataView(resizable);
check("resized view", (x, late) => {
  tracking.setFloat32(0, x + 0.1, x & 1);
  if (late) resizable.resize(6);
  return [tracking.byteLength, tracking.getUint32(0), tracking.getInt16(late ? 5 : 2, true)];
});
const detachable = new DataView(new ArrayBuffer(4));
check("detached view", (x, late) => {
  let sum = 0;
  for (let i = 0; i < 3; i++) {
    sum += detachable.getUint8(0);
    if (late) detachable.buffer.transfer();
  }
  return sum;
});
function grow(read, written) {
  const before = read[0];
  for (let i = 0; i < 9; i++) written.push(i);
  written[0] = 7;
  return [before, read[0], read.length];
}
check("grown through an alias", (x, late) => {
  const items = [x];
  return grow(items, late ? items : [1]);
});
check("shortened by a callback", (x, late) => {
  const items = [1, 2, 3, 4];
  const mapped = items.map((item, i) => {
    if (late && i === 1) items.length = 2;
    return item * x;
  });
  return [mapped, 3 in mapped, items.reduce((sum, item) => sum + item + x)];
});
