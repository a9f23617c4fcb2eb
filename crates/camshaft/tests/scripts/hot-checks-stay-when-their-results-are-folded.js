// Each function's answer follows from the type or range of an integer operation, which holds only while it is checked.
const cases = [
  [(a, b) => a + b > 0x7fffffff, 0x7fffffff, 1],
  [(a, b) => a + b + 1 - 1 > 0x7fffffff, 0x7fffffff, 1],
  [(a, b) => { const sum = a + b, low = sum | 0; return sum > 0x7fffffff ? -low : low; }, 0x7fffffff, 2],
  [(a, b) => (a > 9 ? a + b : 0) > 0x7fffffff, 0x7fffffff, 1],
  [(a, b) => (a + b) | 0, 0x7fffffff, 1],
  [(a) => Number.isInteger(a / 2), 3],
  [(a, b) => (a & 0xffff) * (b & 0xffff) <= 0x7fffffff, 65535, 65535],
  [(a, b) => (a & 255) % b >= 0, 3, 0],
  [(a) => -a > 0x7fffffff, -0x80000000],
  [(a) => Math.abs(a) > 0x7fffffff, -0x80000000],
  [(a) => ++a > 0x7fffffff, 0x7fffffff],
];
for (let i = 0; i < 4000; i++) for (const [f] of cases) f(i & 1 ? 4 : 12, 3);
for (const [f, a, b] of cases) console.log(f(a, b));
