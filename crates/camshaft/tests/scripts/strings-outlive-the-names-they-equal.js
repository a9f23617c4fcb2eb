// A string that was used as a key shares the characters of the name, which must outlive the property.
const keys = [
  ["a long name", "for a property"],
  ["→ and a wider", "one than that"],
].map((words) => words.join(" "));
const before = keys.map((key) => key.slice(2));
keys.forEach((key) => ({ [[...key].join("")]: 0 })[key]);
const after = keys.map((key) => key.slice(3));
for (let i = 0; i < 300; i++) [..."garbage".repeat(9)].join();
console.log(keys.join(), before.join(), after.join(), keys[0] in { [keys[0].toLowerCase()]: 1 });
