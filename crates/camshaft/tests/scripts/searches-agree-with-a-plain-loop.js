let seed = 1;
const random = (limit) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0), (seed >>> 8) % limit);
const text = (alphabet, length) => Array.from({ length }, () => alphabet[random(alphabet.length)]).join("");

let mismatches = 0;
for (let i = 0; i < 500; i++) {
  const alphabet = ["ab", "aab\xe9", "a\u0161b", "aaaaaaa\u6161"][i % 4];
  const haystack = text(alphabet, random(110));
  const start = random(haystack.length + 1);
  const needle = i % 3 ? haystack.slice(start, start + random(22)) : text("ab\u0161", random(4));
  const matches = [];
  for (let at = 0; at <= haystack.length; at++) if (haystack.slice(at, at + needle.length) === needle) matches.push(at);
  const from = random(haystack.length + 1);
  if (haystack.indexOf(needle, from) !== (matches.find((at) => at >= from) ?? -1)) mismatches++;
  if (haystack.lastIndexOf(needle, from) !== (matches.findLast((at) => at <= from) ?? -1)) mismatches++;
}
// Far into the text, and after units whose bytes spell the needle out of step.
for (const [filler, needle] of [
  ["a", "ab"],
  ["\u6100", "a"],
  ["\u6100", "aa"],
  ["a", "b".repeat(20)],
]) {
  for (let at = 250; at < 262; at++) if ((filler.repeat(at) + needle + filler).indexOf(needle) !== at) mismatches++;
}
console.log(mismatches);

const latin1 = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code));
const changes = (convert) =>
  latin1
    .filter((each) => convert(each + "1") !== each + "1")
    .map(convert)
    .join("");
console.log(
  changes((each) => each.toLowerCase()),
  changes((each) => each.toUpperCase()),
);

for (const array of [
  [0, 1, 2, 1],
  [0.5, 1, NaN, -0],
  ["a", , 1, "a" + "b".repeat(20)],
  new Float32Array([-0, 1, NaN, 1]),
]) {
  const wanted = [0, -0, 1, NaN, undefined, "a" + "b".repeat(20)];
  console.log(
    wanted.map((each) => `${array.indexOf(each, 1)} ${array.lastIndexOf(each)} ${array.includes(each)}`).join(),
  );
}
console.log([...new Float64Array([NaN, 1, -0, 0, -Infinity, -NaN, -2]).sort()].map((each) => 1 / each).join());
console.log(
  ["b\u0100", "b\xff", "b\xffa", "b", "b\0", "abcdefghz", "abcdefgha", 10, 9, "10", undefined]
    .sort()
    .map(escape)
    .join(),
);
console.log(["b", "B", "ab", "Ab", "aB", "a", "a1", "a b", "áa", "Aá", ""].sort((a, b) => a.localeCompare(b)).join());
console.log(["Aß→ǅİ", "ΑΣ ΣΑ", "\u{10400}a"].map((each) => each.toLowerCase() + each.toUpperCase()).join());

const long = Array.from({ length: 70 }, (_, index) => index % 40);
console.log(
  [0, -0, 15, 16, 39, 40, 0.5].map((each) => `${long.indexOf(each, 1)} ${long.lastIndexOf(each, -2)}`).join(),
);
const holey = new Array(3).fill(1, 1);
console.log(
  [[...holey], Array.from(holey), holey.with(2, 2), holey.concat(), [...holey.fill(0.5)]].map(Object.keys).join(" "),
);
