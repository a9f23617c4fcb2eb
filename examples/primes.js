// Counts primes with a sieve. Add --trace-opt to see its loops enter optimized code.
function countPrimes(limit) {
  const isComposite = new Uint8Array(limit + 1);
  let count = 0;
  for (let n = 2; n <= limit; n++) {
    if (isComposite[n]) continue;
    count++;
    for (let multiple = n * 2; multiple <= limit; multiple += n) isComposite[multiple] = 1;
  }
  return count;
}

console.log(`There are ${countPrimes(10_000_000)} primes below ten million.`);
