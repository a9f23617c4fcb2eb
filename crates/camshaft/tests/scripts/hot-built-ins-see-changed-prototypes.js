// The built-ins cache what they look up, and skip the iterator of a plain array.
function hot(run, change) {
  const results = new Set();
  for (let i = 0; i < 1500; i++) results.add(run());
  change();
  console.log([...results.add(run())].join(" | "));
}

class Base {}
class Point extends Base {
  x = 1;
}
hot(
  () => JSON.stringify(new Point()),
  () => (Base.prototype.toJSON = () => "added"),
);
hot(
  () => JSON.stringify(new Point()),
  () => (Base.prototype.toJSON = () => "replaced"),
);
hot(
  () => JSON.stringify(new Point()),
  () => Object.setPrototypeOf(Point.prototype, null),
);

const handler = {};
const proxy = new Proxy({ key: "target" }, handler);
hot(
  () => proxy.key,
  () => (handler.get = () => "trap"),
);
hot(
  () => proxy.key,
  () => delete handler.get,
);

const bytes = new Uint8Array(2);
hot(
  () => bytes.slice().constructor.name,
  () => Object.defineProperty(Uint8Array, Symbol.species, { value: Int16Array }),
);

const growing = [["a", 1]];
Object.defineProperty(growing, 1, { get: () => (growing.push(["c", 3]), ["b", 2]) });
console.log(JSON.stringify(Object.fromEntries(growing)));

Object.getPrototypeOf([].values()).return = function () {
  console.log("closed before", this.next().value);
};
try {
  Object.fromEntries([["a", 1], "not an entry", "last"]);
} catch (error) {
  console.log(error.name);
}
