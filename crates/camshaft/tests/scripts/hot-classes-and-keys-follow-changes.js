// Hot code that has folded `super`, private names and computed keys still sees every later change.
const tag = Symbol("tag");
class Base {
  #count = 0;
  constructor(x) { this.x = x; this[tag] = 1; }
  bump() { return ++this.#count; }
  size() { return this.x; }
}
class Derived extends Base {
  y = 2;
  constructor(x) { super(x); }
  size() { return super.size() + this.y; }
}
const use = (x, key) => { const d = new Derived(x); d.bump(); return d.size() + d.bump() + d[key]; };
const run = (label, key = tag) => {
  let sum = 0;
  for (let i = 0; i < 30000; i++) sum += use(i & 3, key);
  console.log(label, sum);
};
run("warm");
run("another key", "y");
Base.prototype.size = function () { return 100; };
run("method replaced");
Object.setPrototypeOf(Derived.prototype, { size: () => 7, bump: () => 0 });
run("prototype replaced");
Object.setPrototypeOf(Derived, function () { this[tag] = 50; });
run("parent constructor replaced");
try { Base.prototype.bump.call({}); } catch (error) { console.log(error.name); }

const total = (items) => { let sum = 0; for (const item of items) sum += item; return sum; };
for (let i = 0; i < 30000; i++) total([1, 2, 3]);
Object.getPrototypeOf([].values()).next = () => ({ done: true });
console.log(total([1, 2, 3]));

function Plain() {}
const isPlain = (value) => value instanceof Plain;
for (let i = 0; i < 30000; i++) isPlain(i & 1 ? new Plain() : {});
const claims = new Proxy({}, { getPrototypeOf: () => Plain.prototype });
console.log(isPlain(claims), isPlain(Object.create(claims)));
