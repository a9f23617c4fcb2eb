// Code is invalidated in the middle of each kind of call, and its frames go on with the right values.
for (const wrap of [
  (inner) => (x) => 1 + inner(x),
  (inner) => { function C(x) { this.v = inner(x); } return (x) => new C(x).v; },
  (inner) => { function C(x) { inner(x); return { v: 5 }; } return (x) => new C(x).v; },
  (inner) => { const o = { __proto__: { get g() { return inner(this.x); } }, x: 0 }; return (x) => ((o.x = x), o.g); },
  (inner) => { const o = { __proto__: { set s(x) { inner(x); return 9; } } }; return (x) => (o.s = x); },
  (inner) => (x) => ({ valueOf: () => inner(x) } < 3 ? "less" : "more"),
  (inner) => { const forward = function () { return inner.apply(this, arguments); }; return (x) => forward(x, 1, 2, 3, 4); },
  (inner) => (x) => { let seen = "none"; try { seen = "before"; inner(x); if (x) throw x; } catch (e) { return seen + e; } finally { seen = 0; } },
  (inner) => (x) => { let kept = x + 0.5; try { inner(x); null.y; } catch { return kept; } },
]) {
  const make = new Function("wrap", `
    const settings = { factor: 2 };
    const change = (x) => { if (x) settings.factor = 10; };
    const inner = (x, a, b, c, d) => settings.factor + (Reflect.apply(change, null, [x]), settings.factor);
    return (${wrap})(inner)`);
  const f = make();
  for (let i = 0; i < 6000; i++) Reflect.apply(f, null, [0]);
  console.log(f(0), f(1), f(0));
}
