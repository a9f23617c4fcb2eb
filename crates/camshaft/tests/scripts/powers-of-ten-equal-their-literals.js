const misses = [];
for (let exponent = -330; exponent <= 310; exponent++) {
  if (10 ** exponent !== Number("1e" + exponent)) misses.push(exponent);
}
console.log(misses.length, 10 ** -5, 2 ** -3, 5 ** -4, 1 ** -(2 ** 31), 10 ** -(2 ** 31), 10 ** (2 ** 31 - 1));
