// Spread and `Array.from` take the values that a built-in iterator has left, and leave it finished.
const show = (value) => console.log(JSON.stringify(value));

const set = new Set([1, 2.5, 3, 4]);
const values = set.values();
values.next();
set.delete(3);
show([0, ...values]);
set.add(5);
show([[...values], values.next().done, Array.from(set)]);

// The table is replaced under the iterator, by growing, shrinking and clearing.
const map = new Map([["a", 1], ["b", 2]]);
const [keys, entries, cleared] = [map.keys(), map.entries(), map.values()];
keys.next();
for (let i = 0; i < 200; i++) map.set(i, { i });
show(Array.from(entries).map(([, value]) => value.i ?? 0).reduce((a, b) => a + b));
for (let i = 2; i < 200; i++) map.delete(i);
show([...keys]);
cleared.next();
map.clear();
map.set("c", 3);
show([...cleared]);

// `next` of one kind refuses an iterator of another.
const borrower = set.values();
borrower.next = map.keys().next;
try {
  [...borrower];
} catch (error) {
  show(error.name);
}

for (const text of ["", "abé", "a😀b"]) {
  const characters = text[Symbol.iterator]();
  characters.next();
  show([[...text], [...characters], characters.next().done, text.split(""), text.split("", 2), text.split("", 0)]);
}

// Numbers keep their values in a literal of any kind, and holes are read as `undefined`.
show([[0.5, ...new Set([1, 2])], [1, ...new Set([0.5])], [, ...new Set("ab")], Object.keys([...[1, , 2]])]);
const many = [0, ...new Set(Array.from({ length: 100 }, (_, i) => i))];
many.push("x");
show([many.length, many[100], many[101]]);
