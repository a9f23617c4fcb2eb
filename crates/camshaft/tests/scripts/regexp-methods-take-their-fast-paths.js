// Results that cross the sizes and encodings at which `replace` changes how it builds them.
for (const filler of ["x", "é", "π"]) {
  for (const gap of [0, 1, 100, 255, 256, 257, 1000]) {
    const pieces = Array.from({ length: 7 }, (_, index) => filler.repeat(gap) + index);
    for (const joint of ["", "+", "Ω", "+".repeat(300)]) {
      const results = [joint, () => joint, "$1" + joint].map((replacer) => pieces.join("-").replace(/-()/g, replacer));
      if (results.some((result) => result !== pieces.join(joint))) console.log("wrong", filler, gap, joint);
    }
  }
}
console.log("abcdefgh".replace(/(a)(b)(c)(d)(e)(f)(?<g>g)(x)?/, (...all) => JSON.stringify(all)));
console.log("a-b".replace(/(?<left>\w)-(?<right>\w)/, "[$<right>|$<none>|$<left|$$|$3|$01]"), "ab".replace(/(?<n>a)/, "_"));

// Each match has groups of its own, in the order of the pattern.
const all = [..."k=1 =2".matchAll(/(?<key>\w)?=(?<__proto__>\d)/dg)];
all[0].groups.key = 5;
console.log(JSON.stringify(all.map(({ groups, index, indices }) => [groups, index, indices.groups])));
console.log(Object.getPrototypeOf(all[1].groups));

// `matchAll` starts from `lastIndex`, leaves it alone, and steps over empty matches by code point.
const empty = /(?:)/gu;
empty.lastIndex = 1;
console.log([..."a😀b".matchAll(empty)].map((match) => match.index).join(), empty.lastIndex);
empty.lastIndex = -1;
console.log([..."a".matchAll(empty)].length, empty.test("a"), empty.lastIndex);

const words = "a b".split(/ /);
words.push(1.5);
console.log(words.join(), "a b".match(/\w/g).concat("c").join(), RegExp.lastMatch);

// An iterator that has started notices a new `exec`.
const iterator = "aaa".matchAll(/a/g);
iterator.next();
RegExp.prototype.exec = () => null;
console.log(iterator.next().done);
