// Short numbers and BigInts have paths of their own. The digests cover both sides of each limit.
let seed = 1;
const random = (limit) => (
  (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0),
  Math.floor((seed / 2 ** 32) * limit)
);
function digest(name, count, make) {
  let hash = 0;
  for (let i = 0; i < count; i++)
    for (const character of make().join()) hash = (Math.imul(hash, 31) + character.charCodeAt(0)) | 0;
  console.log(name, hash);
}

const digits = (count) => Array.from({ length: count }, () => random(10)).join("");
const decimal = () => `${random(2) ? "-" : ""}${digits(random(18))}${random(4) ? "." : ""}${digits(random(7))}`;
digest("text", 800, () => {
  const text = decimal();
  const number = Number(text);
  return [
    number,
    1 / number,
    parseFloat(text + "e"),
    parseInt(text),
    number.toFixed(random(22)),
    number.toPrecision(1 + random(20)),
  ];
});
digest("radix", 200, () => [
  (random(2 ** 32) * (random(2 ** 21) - 2 ** 20)).toString(2 + random(35)),
  parseInt(digits(9), 10 + random(27)),
]);
digest("remainder", 800, () => [
  (random(2 ** 32) * 2 ** random(24)) % (1 + random(2 ** random(33))),
  1 / (random(9) % 3),
]);
console.log(
  [0.5, 2.5, 1.005, 9.995, -0.001, 99.5, 1e-7].map((n) => `${n.toFixed(0)} ${n.toFixed(2)} ${n.toPrecision(2)}`).join(),
);

const WORDS = [0n, 1n, 2n ** 63n, 2n ** 63n - 1n, 2n ** 64n - 1n, 2n ** 64n - 2n];
function bigint() {
  let value = 0n;
  for (let i = random(random(2) ? 3 : 14); i > 0; i--)
    value = (value << 64n) | (WORDS[random(9)] ?? BigInt(digits(19)));
  return random(2) ? value : -value;
}
digest("bigint", 500, () => {
  let [a, b, count] = [bigint(), bigint(), BigInt(random(random(2) ? 130 : 1500))];
  const results = [
    a + b,
    a - b,
    a * b,
    b && a / b,
    b && a % b,
    a & b,
    a | b,
    a ^ b,
    a << count,
    a >> count,
    -a,
    ~a,
    ++a,
    --b,
  ];
  return [...results.map((each) => each.toString(36)), Number(a), a - a === 0n, a * 0n === 0n];
});
console.log([2 ** 63, -(2 ** 63), 2 ** 53, -0].map(BigInt).join());
digest("date", 500, () => {
  const date = new Date((random(2e8) - 1e8) * (random(2) ? 864e5 : 864e2) - random(2));
  return [date.toISOString(), date.getUTCDay(), date.setUTCMonth(random(30) - 9.5)];
});

const KINDS = [
  Int8Array,
  Uint8ClampedArray,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float16Array,
  Float32Array,
  Float64Array,
];
digest("typed", 100, () => {
  const numbers = Array.from({ length: random(80) }, () => (random(600) - 200) * [1, 0.5, 2 ** 24, NaN][random(4)]);
  if (random(2)) numbers[random(numbers.length)] = "7";
  const [first, wanted] = [KINDS[random(8)].from(numbers), Math.abs(numbers[random(numbers.length)])];
  const second = new KINDS[random(8)](first);
  return [first, second, second.indexOf(wanted), second.lastIndexOf(wanted), second.reverse()[0]];
});
digest("integer", 500, () => [random(10 ** random(10)), 10 ** random(10) - random(2)]);
