// Arithmetic on both sides of a word, and exact comparison with numbers and strings.
const results = [2n ** 64n - 1n, -7n / 2n, -7n % 2n, -(2n ** 80n) >> 79n, ~(1n << 64n), BigInt.asIntN(64, 2n ** 63n)];
console.log(results.join(), BigInt(1e21).toString(36), Number(2n ** 64n + 1n));
console.log(2n ** 53n + 1n > 2 ** 53, 1n == "0x1", 1n < 1.5, !0n, typeof 1n, [3n].includes(3n));
for (const attempt of [() => 1n + 1, () => 1n / 0n, () => 1n << 2n ** 40n, () => BigInt("1.5")]) {
  try { attempt(); } catch (error) { console.log(error.name); }
}
