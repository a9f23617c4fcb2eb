// Iteration survives deletion, rebuilding and clearing, and keys compare by SameValueZero.
const set = new Set(Array.from({ length: 1000 }, (_, i) => i));
let visits = 0;
for (const value of set) {
  visits++;
  if (value % 400) set.delete(value);
  if (value === 999) set.add("last").add(-0);
}
console.log(visits, [...set].join());

const map = new Map([[NaN, "nan"], [2n ** 70n, "big"], ["a".repeat(20) + "b", "rope"], [0.5 + 0.5, "one"]]);
console.log(map.get(0 / 0), map.get(1n << 70n), map.get("a".repeat(19) + "ab"), map.get(1));
const keys = map.keys();
keys.next();
map.clear();
map.set("fresh", 1);
console.log([...keys].join(), [...new Set([1, 2, 3]).symmetricDifference(new Set([3, 4]))].join());

// Each value is the only thing that keeps the next key alive.
const links = new WeakMap(), head = {};
for (let i = 0, key = head; i < 500; i++) links.set(key, key = {});
let length = 0;
for (let key = head; (key = links.get(key)); ) length++;
console.log(length);
