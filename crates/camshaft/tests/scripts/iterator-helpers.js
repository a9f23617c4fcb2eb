// Helpers are lazy, and close what they leave unfinished.
function* naturals() {
  try { for (let n = 0; ; n++) yield n; } finally { console.log("closed"); }
}
console.log(naturals().filter((n) => n % 2).flatMap((n) => [n, -n]).drop(1).take(4).toArray().join());
console.log(naturals().map((n) => n * n).find((n) => n > 50));
console.log([...Iterator.concat([1], new Set([2, 3]))].join());
