// A generator that resumes passes through the heads of its loops before it has its scopes and enumerators back.
function* firstLongKey(object) {
  for (const key in object) {
    if (key.length > 1) return yield key;
  }
}
function* firstAbove(values, limit) {
  const raise = () => limit++;
  for (let i = 0; i < values.length; i++) {
    if (limit < values[i]) return yield raise;
  }
}
let seen = 0;
for (let i = 0; i < 4000; i++) {
  seen += [...firstLongKey({ a: 1, b: 2, cd: 3 })].length;
  seen += [...firstAbove([1, 2, 3, 4], 3)].length;
}
console.log(seen);
