// Times full collections of a live tree of 500 MB. Run it with --expose-gc, with and without --single-threaded-gc.
const NODE_BYTES = 32;
const tree = (count) => (count === 0 ? null : { left: tree(count >> 1), right: tree((count - 1) >> 1) });
globalThis.live = tree((500 * 2 ** 20) / NODE_BYTES);

const times = Array.from({ length: 9 }, () => {
  const start = performance.now();
  gc();
  return performance.now() - start;
});
console.log(`median ${times.sort((a, b) => a - b)[4].toFixed(1)} ms`);
