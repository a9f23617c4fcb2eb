// The first load sees arrays of every kind, and the second, of the same element, only arrays of doubles.
function successor(values, index) {
  if (typeof values[index] === "bigint") return Number(values[index] + 1n);
  return values[index] + 1;
}
const arrays = [[1n, 2n], [0.5, 1.5]];
let sum = 0;
for (let i = 0; i < 20000; i++) sum += successor(arrays[i & 1], (i >> 1) & 1);
console.log(sum, successor(["a"], 0), successor([{}], 0), successor([], 0));
