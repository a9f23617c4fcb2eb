// Rest parameters, `arguments`, spreads, `apply` and bound functions pass the same values once they are inlined.
const show = v => Array.isArray(v) ? `[${v.map(show)}]` : Object.is(v, -0) ? "-0" : String(v);
// Makes `f` hot on small integers, and then gives it other values, and has it take its `late` paths.
function check(name, f) {
  const attempt = (x, late) => { try { return show(f(x, late)); } catch (error) { return error.name; } };
  for (let i = 0; i < 4000; i++) f(i & 3, false);
  const inputs = [[1, false], [2147483647, false], [2, true], [-0, false], [0.5, true], [-1, false], ["s", false]];
  console.log(name + ":", ...inputs.map(([x, late]) => attempt(x, late)));
}

const list = (...all) => all;
function aliased(a, b) {
  a = 5;
  arguments[1] = 6;
  return [arguments[0], b, arguments.length];
}
check("aliased arguments", x => [aliased(), aliased(x), aliased(x, x)]);
function last(a) { return a + 1 + arguments[arguments.length - 1]; }
function forward() { return last.apply(this, arguments); }
check("forwarded arguments", x => forward(x, 1, x));
check("changed by another argument", x => {
  const items = [x, 2];
  return [list(items[0] = 5, ...items), list(...items, items.pop()), list(items.length = 0, ...items)];
});
check("changed through an alias", x => {
  const items = [x, 2];
  (x & 1 ? items : [0]).length = 1;
  return list.apply(null, items);
});
check("changed by an earlier iteration", x => {
  const items = [x, 2], seen = [];
  for (let i = 0; i < 2; items[0] = ++i) seen.push(list(...items));
  return seen;
});
check("own iterator", (x, late) => {
  const items = [x, 2];
  if (late) items[Symbol.iterator] = function* () { yield 9; };
  return list(1, ...items);
});
class Holder { constructor(...all) { this.all = all; } }
class Heir extends Holder {}
check("constructed", (x, late) => new Heir(x, ...(late ? "ab" : [x, , 1])).all);
function describe(a, b, c) { return [typeof this, a, b, c + 1, arguments.length]; }
const twice = describe.bind(5, 1).bind(null, 2), huge = last.bind(null, ...Array(300).fill(1));
check("bound", (x, late) => [twice(x), new twice(x, x), late ? huge(x) : 0]);
check("name and length as they were when bound", (x, late) => {
  function target(a, b, c) {}
  const bound = target.bind(null, x);
  if (late) Object.defineProperties(target, { name: { value: "other" }, length: { value: 9 } });
  return [bound.name, bound.length];
});
