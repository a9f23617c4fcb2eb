// A compiled `catch` or `finally` sees each variable as it was at the throw, wherever that came from.
const show = v => Array.isArray(v) ? `[${v.map(show)}]` : Object.is(v, -0) ? "-0" : String(v);
// Makes `f` hot on small integers, and then gives it other values, and has it take its `late` paths.
function check(name, f) {
  const attempt = (x, late) => { try { return show(f(x, late)); } catch (error) { return error.name; } };
  for (let i = 0; i < 4000; i++) f(i & 3, false);
  const inputs = [[1, false], [2147483647, false], [2, true], [-0, false], [0.5, true], [-1, false], ["s", false]];
  console.log(name + ":", ...inputs.map(([x, late]) => attempt(x, late)));
}

function even(x) {
  if (x & 1) throw x;
  return x;
}
check("virtual object", (x, late) => {
  const o = { v: 1 };
  try {
    o.v = even(x) + 3;
    o.v += even(x >> 1);
  } catch (thrown) {
    o.v += thrown * 10;
    if (late) return Object.entries(o);
  }
  return o.v;
});
check("every way out of finally", (x, late) => {
  let path = "";
  for (let i = 0; i < 3; i++) {
    try {
      try {
        even(x + i);
        if (x === 0) continue;
        if (x === 3) break;
        if (late) return path + "r";
      } finally { path += "f"; }
    } catch { path += "c"; } finally { path += "g"; }
  }
  return path;
});
const accessors = { k: 0, get odd() { return even(this.k); }, set half(v) { even(v >> 1); } };
check("accessors", x => {
  let progress = 1;
  try {
    accessors.k = x;
    progress += accessors.odd;
    progress += accessors.half = x;
  } catch (thrown) { return [progress, thrown]; }
  return progress;
});
const settings = { bias: 1 };
function changeAndThrow(x, late) {
  // `with` keeps this from being inlined.
  with (settings) if (late) bias++;
  return even(late ? 1 : x);
}
check("deoptimized by the call that throws", (x, late) => {
  const o = { x };
  try { return changeAndThrow(x, late) + settings.bias; } catch (thrown) { return [thrown, o.x, settings.bias]; }
});
function* steps(x) {
  const total = { v: x };
  try {
    for (let i = 0; i < 2; i++) total.v += yield total.v;
  } catch (thrown) { yield thrown + total.v; } finally { yield "finally"; }
}
check("generator", (x, late) => {
  const it = steps(x);
  return [it.next(), it.next(x), late ? it.throw(1) : it.return(4), it.next()].map(result => result.value);
});
