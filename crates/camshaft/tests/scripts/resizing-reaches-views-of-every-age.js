const buffer = new ArrayBuffer(0, { maxByteLength: 1 << 20 });
const kept = [];
for (let i = 0; i < 2000; i++) {
  buffer.resize(i + 1);
  const view = new Uint8Array(buffer);
  view[i] = i;
  if (i % 111 === 0) kept.push(view);
}
const describe = () => [...new Set(kept.map((view) => `${view.length}:${view.at(-1)}`))].join();
console.log(describe());
buffer.resize(10);
console.log(describe());
buffer.transfer();
console.log(kept.every((view) => view.length === 0));
