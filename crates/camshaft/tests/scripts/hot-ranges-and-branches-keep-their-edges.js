// The checks and branches that ranges or earlier answers remove are only the needless ones.
const show = v => Array.isArray(v) ? `[${v.map(show)}]` : Object.is(v, -0) ? "-0" : String(v);
// Makes `f` hot on small integers, and then gives it other values, and has it take its `late` paths.
function check(name, f) {
  const attempt = (x, late) => { try { return show(f(x, late)); } catch (error) { return error.name; } };
  for (let i = 0; i < 4000; i++) f(i & 3, false);
  const inputs = [[1, false], [2147483647, false], [2, true], [-0, false], [0.5, true], [-1, false], ["s", false]];
  console.log(name + ":", ...inputs.map(([x, late]) => attempt(x, late)));
}

check("counter reaches 2 ** 31", (x, late) => {
  let i = 2147483640 + (x & 7);
  while (i <= (late ? 2147483647 : 2147483645)) i++;
  return i;
});
check("counter wraps", (x, late) => {
  let sum = 0;
  for (let i = late ? 2147483646 : 0, k = 0; k < 4; k++, i = i + 1 | 0) sum += (i >= 0 ? 10 : 100) + i % 4;
  return sum;
});
check("remainders", (x, late) => {
  const y = late ? -4 : x | 0;
  return [y % 4, y % -1, (y & 7) % (x & 3), (y >>> 0) % 8, (y - 1) % 2];
});
check("products", (x, late) => [(x & 3) * ((x & 1) - (late ? 1 : 0)), (x & 65535) * (x & 65535), (x >> 15) * (x >> 16)]);
check("shifts", (x, late) => [x >>> (late ? 32 : 1), (x >>> 1) + (x >>> 1), (x & 255) << 24 < 0, (x >>> 31) - 1 >>> 0]);
check("least integer", (x, late) => {
  const y = late ? -2147483648 : x | 0;
  return [Math.abs(y), Math.abs(y) >= 0, Math.min(y, 0) - 1, y / -1];
});
check("array shrinks under a descending loop", (x, late) => {
  const items = [1, 2, 3, x];
  let sum = 0;
  for (let i = items.length - 1; i >= 0; i--) {
    sum += items[i];
    if (late) items.length = 1;
  }
  return sum;
});
const table = new Int32Array([1, 2, 3, 4]);
check("invariant load behind its bounds test", (x, late) => {
  const index = late ? 1 << 28 : x | 0;
  let sum = 0;
  for (let i = 0; i < 3 && index >= 0 && index < table.length; i++) sum += table[index];
  return sum;
});
function falsy(x) {
  if (x === 0) return null;
  if (x === 1) return "";
  return x === 2 ? NaN : x;
}
check("branches on an inlined result", x => (falsy(x) ? 1 : 0) + (falsy(x) == null ? 2 : 0) + (falsy(x) === 3 ? 4 : 0));
