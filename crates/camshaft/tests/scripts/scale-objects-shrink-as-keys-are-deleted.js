// Listing the keys of an object costs what it holds, not what it once held.
const recent = {};
let listed = 0;
for (let id = 0; id < 40000; id++) {
  recent[id] = { id };
  delete recent[id - 3];
  if (id % 10 === 0) listed += Object.keys(recent).length;
}
console.log(listed, JSON.stringify(recent));

for (const keyOf of [(i) => "k" + i, (i) => i * 5000]) {
  const table = {};
  const heir = Object.create({});
  for (let i = 0; i < 3000; i++) table[keyOf(i)] = Object.getPrototypeOf(heir)[keyOf(i)] = i;
  for (const key in table) {
    if (heir[key] % 1000 !== 7) delete table[key], delete Object.getPrototypeOf(heir)[key];
  }
  let sum = 0;
  for (let i = 0; i < 3000; i++) for (const key in table) sum += heir[key];
  console.log(sum, JSON.stringify(table), heir[keyOf(8)]);
}
