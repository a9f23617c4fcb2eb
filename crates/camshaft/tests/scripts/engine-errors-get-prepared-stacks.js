Error.prepareStackTrace = (error, sites) => `${error.name} in ${sites[0].getFunctionName()}`;
function readsNull(value) {
  return value.missing;
}
const seen = new Set();
for (let i = 0; i < 3000; i++) {
  try {
    readsNull(i % 100 ? {} : null);
  } catch (error) {
    seen.add(error.stack);
  }
}
console.log([...seen].join());
Promise.resolve(null).then(readsNull).catch((error) => console.log(error.stack));
(async () => readsNull())().catch((error) => console.log(error.stack));
try {
  (function recurse() {
    recurse();
  })();
} catch (error) {
  console.log(error.name, typeof error.stack);
}
