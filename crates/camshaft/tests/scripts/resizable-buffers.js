// Hot code sees every view follow its buffer as that grows, shrinks and is detached.
const buffer = new ArrayBuffer(8, { maxByteLength: 4096 });
const views = [new Uint8Array(buffer), new Uint8Array(buffer, 4, 4), new Uint8Array(buffer, 6)];
function sum(view) {
  let total = 0;
  for (let i = 0; i < view.length; i++) total += view[i];
  return total;
}
for (const change of [() => views[0].fill(1), () => buffer.resize(4000), () => buffer.resize(7), () => buffer.transfer()]) {
  change();
  for (let i = 0; i < 300; i++) views.forEach(sum);
  console.log(views.map((view) => view.length + ":" + sum(view)).join(" "));
}
const shared = new SharedArrayBuffer(8, { maxByteLength: 16 }), words = new BigInt64Array(shared);
shared.grow(16);
console.log(Atomics.sub(words, 1, 5n) + " " + words.toSorted().join(), Atomics.wait(words, 0, 0n, 1), Float16Array.of(0.1)[0]);
Atomics.waitAsync(words, 0, 0n).value.then(console.log);
Atomics.notify(words, 0);
