// `super`, private names and polymorphic calls stay right when prototypes and receivers change under them.
const show = v => Array.isArray(v) ? `[${v.map(show)}]` : Object.is(v, -0) ? "-0" : String(v);
// Makes `f` hot on small integers, and then gives it other values, and has it take its `late` paths.
function check(name, f) {
  const attempt = (x, late) => { try { return show(f(x, late)); } catch (error) { return error.name; } };
  for (let i = 0; i < 4000; i++) f(i & 3, false);
  const inputs = [[1, false], [2147483647, false], [2, true], [-0, false], [0.5, true], [-1, false], ["s", false]];
  console.log(name + ":", ...inputs.map(([x, late]) => attempt(x, late)));
}

const mixin = Base => class extends Base { m(x) { return super.m(x) * 2 + 1; } get g() { return super.g + 1; } };
class Plain { k = 3; m(x) { return x; } get g() { return this.k; } }
class Negating { m(x) { return -x; } get g() { return 0.5; } }
const Inner = mixin(Plain), mixed = [new (mixin(mixin(Inner))), new (mixin(Negating))];
check("mixins", (x, late) => {
  if (late) Object.setPrototypeOf(Inner.prototype, Negating.prototype);
  return [mixed[x & 1].m(x), mixed[0].g];
});
class Cell { set v(x) { this.held = x + 1; return 5; } get v() { return this.held * 2; } }
class Probe extends Cell { test(x) { return [super.v = x, super.v, super.v += x]; } }
const probe = new Probe;
check("super setter", x => probe.test(x));
class Point { constructor(x) { this.x = x; } }
class ByArrow extends Point {
  y = 1;
  constructor(x, twice) {
    const start = () => super(x + 1);
    start();
    if (twice) start();
  }
}
class ByEval extends Point { #y = 2; constructor(x) { eval("super(x)"); this.y = this.#y; } }
check("super() in an arrow", (x, late) => Object.values(new ByArrow(x, late)));
check("super() in eval", (x, late) => Object.values(late ? new ByEval(x) : new Point(x)));
const branded = () => class {
  #x = 1;
  #double() { return this.#x * 2; }
  get #value() { return this.#x; }
  set #value(x) { this.#x = x; }
  static use(o, x) { o.#value = x; return o.#double() + o.#value; }
  static owns(o) { return [#x in o, #double in o, #value in o]; }
};
const First = branded(), Second = branded(), first = new First, second = new Second;
check("brand checks", (x, late) => [First.owns(x & 1 ? first : second), Second.owns(late ? new Proxy(second, {}) : second)]);
check("the brand of a twin class", (x, late) => [First.use(first, x), Second.use(late ? first : second, x)]);
class Adder { a = 1; m(v) { return this.a + v; } }
class Scaler { b = 0; a = 2; m(v) { return this.a * v; } }
check("an argument reshapes the receiver", (x, late) => {
  const o = x & 1 ? new Adder : new Scaler;
  const y = late ? { valueOf() { delete o.a; o.z = 5; o.a = 0.5; return 1; } } : x;
  return o.m(y + 1);
});
check("an argument replaces the receiver", x => {
  let o = x & 1 ? new Adder : new Scaler;
  return [o.m(o = x), o];
});
