const iterators = Object.getPrototypeOf([].values());
function close() {
  console.log("closed before", this.next().value);
  return {};
}
for (const value of [1, 2, 3]) {
  iterators.return = close;
  break;
}
delete iterators.return;
const [first = (iterators.return = close)] = [undefined, 5];
delete iterators.return;
try {
  for (const value of [7, 8]) {
    iterators.return = close;
    throw value;
  }
} catch (value) {
  console.log("caught", value);
}
