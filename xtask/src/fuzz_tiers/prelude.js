// What every generated program starts with: things to use, values to use them on, and ways to break what was assumed.
var log = "", g0 = 1, g1 = 2.5, ticks = 0, sabotage = null, kept = null;
let l0 = 7;
function note(v) {
  var type = typeof v;
  if (type === "object" && v !== null) log += Array.isArray(v) ? "array" + v.length : v instanceof Error ? v.name : type;
  else log += type === "function" ? type : Object.is(v, -0) ? "-0" : type === "string" ? escape(v.slice(0, 20)) : v;
  log += ";";
  return v;
}
function tick() { if (++ticks % 5 == 0 && sabotage) { var s = sabotage; sabotage = null; s(); } return 1; }
function P(x, y) { this.x = x; this.y = y; }
P.prototype.m = function (k) { return this.x - k; };
P.prototype.shared = 3;
P.prototype.plus = function (k) { return new P(this.x - k, this.y); };
Object.defineProperty(P.prototype, "z", { get() { return this.y; }, set(v) { this.y = v; }, configurable: true });
function Q(x) { this.w = 0; P.call(this, x, 2); }
Q.prototype = Object.create(P.prototype);
Q.prototype.m = function (k, unused1, unused2, unused3) { return k * 2; };
function R(x) { this.x = x; if (x === 3) return { x: 9, y: 9, m: Math.abs }; }
R.prototype.m = function () { return arguments.length + (arguments[0] | 0); };
function S() { this.initialize.apply(this, arguments); }
S.prototype.initialize = function (x, y) { this.x = x; this.y = y; };
class A { #p; y = 1; constructor(x) { this.#p = this.x = x; } #half() { return this.#p / 2; } m(k) { return this.#half() - k; } get z() { return this.#p; } set z(v) { this.#p = v; } static has(o) { return #p in Object(o); } }
class B extends A { m(k) { return super.m(k) * 2; } get w() { return super.z; } }
class C extends B { #q = 0.5; constructor(...all) { super(...all); this.y = this.#q; } }
var mix = Base => class extends Base { m(k) { return super.m(k) - 1; } get z() { return super.z; } set z(v) { super.z = v; } static make(x) { return new this(x); } };
class D extends mix(A) { #r = 2; static #made = 0; get #s() { return this.#r; } set #s(v) { this.#r = v - 1; } swap(v) { var old = this.#s; this.#s = v; return old; } static peek(o) { return o.#s; } static owns(o) { return #s in o; } static make(x) { D.#made++; return super.make(x); } }
class E extends mix(mix(P)) { constructor(x, y) { var start = () => super(x, y); if (x !== 7) start(); if (x === 100) start(); } }
class Stamp extends function (o) { return o; } { #mark = 1; static read(o) { return #mark in o ? o.#mark++ : 0; } }
var heir = { __proto__: new P(4, 5), x: 1, m(k) { return super.m(k) - super.shared; }, get w() { return super.z; } };
var shapes = [new P(1, 2), new Q(0.5), new B(2), heir];
var K = { c: 5, inner: { d: 1.5 }, f: function (a, b) { return a < b; }, get own() { return this.c; } };
var bound = K.f.bind(K), partial = function (a, b) { return this.c - a * b; }.bind(K, 2);
var boundTwice = sum.bind(null, 1).bind(K, 0.5), boundRest = rest.bind(null, 1, 2), BoundP = P.bind(null, 6), boundMax = Math.max.bind(null, 2);
function lead(...all) { return rest(1, ...all); }
function build(Class, ...all) { return new Class(2, ...all); }
function alias(x, y) { arguments[0] = y; y = 2; return x - arguments[1]; }
function nth(i) { "use strict"; return arguments[i]; }
function attempt(x) { var box = { x: x }; try { box.x = check(x) - 1; return box.x; } catch (e) { return box.x; } finally { g1 = box.x; } }
function ring(x, y) { var first = { x: x, next: null }; first.next = { x: y, next: first }; return first; }
function* steps(x) { try { yield x; yield tick(); } finally { l0 = x; } }
function forward() { return K.f.apply(K, arguments); }
function rest(first, ...others) { return others.length ? others[others.length - 1] : first; }
function relay(...all) { return K.f(...all); }
function sum() { var total = 0; for (var i = 0; i < arguments.length; i++) total -= arguments[i]; return total; }
function pair(x, y) { return [x, y]; }
function either(x, y) { if (x < y) return { x: x, y: 0 }; return { x: y, y: 1 }; }
function isSmall(x) { return typeof x === "number" && x < 4; }
function check(x) { if (x === 3 || x !== x) throw x; return x; }
function counter(start) { return () => start++; }
function range(n) { var i = 0; return { [Symbol.iterator]() { return this; }, next() { return i < n ? { value: i++, done: false } : { value: undefined, done: true }; }, return() { note("closed"); return {}; } }; }
var module = (function () { var once, count = 0; once = 4; return { read() { return once + count; }, bump() { return count = (count + 1) & 7; }, reset(v) { once = v; } }; })();
var ta = [new Int32Array(8), new Float64Array(8), new Uint8Array(8), new Uint32Array(8), new Float32Array(8), new Uint8ClampedArray(8), new Int16Array(8)];
var i32 = ta[0], f64 = ta[1], u32 = ta[3], view = new DataView(new Uint8Array([1, 2, 3, 4, 200, 6, 7, 8, 9, 10, 11, 12]).buffer);
var buffer = new ArrayBuffer(16, { maxByteLength: 32 }), elastic = new DataView(buffer), tracking = new Int16Array(buffer);
var map = new Map([[1, 2], ["abc", 0.5], [2.5, K], [K, 1], [NaN, 3]]), set = new Set([0, 3, "1"]);
var numbers = [[0, 1, 2, 3, 5, 7, 100], [0.5, 1, -2.25, 3, 1e3], [0, -1, 1, -7, 2147483647, -2147483648, 1073741824], [-0, NaN, Infinity, -Infinity, 4294967295, 1e21, -0.5, 2.5, 0, 3], [1, 2, undefined, null, true, false], ["1", "", "abc", 2, "a long string of text", "\u1234x", { valueOf: tick }]];
var objects = [
  [v => new P(v, 1)],
  [v => new P(v, 1), v => new Q(v)],
  [v => new A(v), v => new B(v), v => new C(v)],
  [v => new D(v), v => new E(1, v), v => new B(v), v => ({ __proto__: heir, y: v })],
  [v => ({ x: v, y: 2, m: Math.abs }), v => new R(v), v => new P(1, v)],
  [v => ({ y: 1, x: v, m: tick }), v => new Q(v), v => new R(v), v => Object.freeze(new P(v, v)), v => Object.create(new P(v, 0)), v => { var o = new P(v, 1); o.a = o.b = o.c = 1; delete o.a; return o; }, v => "text", v => 5, v => new Proxy(new P(v, 1), {})],
];
var arrays = [
  [v => [1, 2, 3, 4]],
  [v => [1.5, v * 1, 3, 4]],
  [v => [v, 2, v, 4], v => [0, 1, 2, 3, 4]],
  [v => [1, , 3], v => new Array(4), v => [], v => [{}, "s", v]],
  [v => ta[0]],
  [v => ta[1], v => ta[2], v => ta[3]],
  [v => ta[4], v => ta[5], v => ta[6], v => ({ 0: v, 1: 2, length: 2 }), v => "abcd", v => [0.5]],
];
var sabotages = [
  () => { P.prototype.m = function (k) { return k + 0.5; }; },
  () => { g0 = "g"; },
  () => { l0 = -0; },
  () => { K.c = 6.5; },
  () => { K.inner = { e: 1, d: 2 }; },
  () => { Array.prototype[5] = 55; },
  () => { Object.prototype[1] = 11; },
  () => { module.reset(0.25); },
  () => { delete P.prototype.shared; },
  () => { Q.prototype.shared = 4; },
  () => { Object.setPrototypeOf(Q.prototype, R.prototype); },
  () => { Object.defineProperty(P.prototype, "z", { value: 8 }); },
  () => { P.prototype = { m: tick }; },
  () => { Math.abs = Math.ceil; },
  () => { Object.defineProperty(Object.prototype, "w", { set: note, get: tick }); },
  () => { K.f = function (a) { throw a; }; },
  () => { Object.prototype.missing = 1; },
  () => { Object.defineProperty(P, Symbol.hasInstance, { value: tick }); },
  () => { Array.prototype[Symbol.iterator] = function* () { yield 1; yield this[0]; }; },
  () => { Object.getPrototypeOf([].values()).return = () => note({}); },
  () => { Object.setPrototypeOf(B, P); },
  () => { A.prototype.m = function (k) { kept = this; return k; }; },
  () => { S.prototype.initialize = function (x) { kept = this; this.y = x; }; },
  () => { Object.defineProperty(Array, Symbol.species, { value: Q }); },
  () => { Map.prototype.get = tick; },
  () => { map.delete(1); map.set(0, 7); set.clear(); },
  () => { view = new DataView(new ArrayBuffer(6)); },
  () => { Object.defineProperty(K, "own", { get: tick }); },
  () => { Object.setPrototypeOf(Object.getPrototypeOf(D.prototype), P.prototype); },
  () => { Object.setPrototypeOf(Object.getPrototypeOf(D), R); },
  () => { Object.setPrototypeOf(heir, R.prototype); },
  () => { Object.defineProperty(A.prototype, "z", { get: tick, set: note }); },
  () => { Object.defineProperty(D.prototype, "m", { get() { tick(); return isSmall; } }); },
  () => { shapes[0].m = isSmall; shapes[1] = new D(3); },
  () => { Function.prototype.apply = function (self, all) { return all.length; }; },
  () => { Object.getPrototypeOf([].values()).next = () => ({ done: true }); },
  () => { Object.prototype.hasOwnProperty = isSmall; },
  () => { P.prototype.extra = 1; },
  () => { buffer.resize(6); },
  () => { buffer.transfer(); },
];
function hosted(Host, name) { var host = new Host(2, 3); return host[name].bind(host); }
function probe(f, a, b) { for (var i = 0; i < 150; i++) Reflect.apply(f, null, [4, 2]); note(f(a, b)); note(f(b, a)); }
function phase(f, calls, n, o, a, s) {
  for (var i = 0; i < calls; i++) {
    var pool = numbers[n], x = pool[i % pool.length], y = pool[(i * 3 + (i >> 3)) % pool.length];
    if (i == calls - 9) sabotage = sabotages[s];
    try { note(f(x, y, objects[o][i % objects[o].length](x), arrays[a][i % arrays[a].length](y))); } catch (e) { note(e); }
    if (kept) { note(kept.x); note(kept.y); note(kept[1]); kept = null; }
  }
  print(log);
  log = "";
}
