// Spread, rest and `Object.assign` remember what they did for a pair of shapes.
const show = (object) =>
  Reflect.ownKeys(object)
    .map((key) => `${String(key)}=${object[key]}`)
    .join();
function hot(make) {
  const results = new Set();
  for (let i = 0; i < 300; i++) results.add(show(make(i)));
  console.log([...results].join(" | "));
}

const tag = Symbol("tag");
const source = Object.defineProperty({ [tag]: 0, a: 1, b: 2, c: 3, d: 4, e: 5 }, "hidden", { value: 6 });
hot(() => ({ b: 0, z: 9, ...source, a: 7 }));
hot((i) => ({ ...{ a: i < 200 ? 1 : i < 250 ? 0.5 : "text" } }));
hot((i) => {
  const { [i < 200 ? "a" : "b"]: _, c, ...rest } = source;
  return rest;
});
hot(() => ({
  get a() {
    return "getter";
  },
  ...source,
}));
hot(() => ({
  ...{
    get a() {
      delete this.b;
      this.d = 4;
      return 1;
    },
    b: 2,
    c: 3,
  },
}));
hot(() => ({
  ...{
    get a() {
      Object.defineProperty(this, "b", { enumerable: false });
      return 1;
    },
    b: 2,
  },
}));
hot(() => ({
  ...new (class {
    #secret = 1;
    open = 2;
  })(),
}));

const parent = {};
hot((i) => {
  if (i === 200)
    Object.defineProperty(parent, "c", {
      set(value) {
        this.viaSetter = value;
      },
    });
  return Object.assign(Object.create(parent), source);
});
hot((i) => {
  const target = { a: 0, b: 0 };
  try {
    return Object.assign(i < 200 ? target : i < 250 ? Object.seal(target) : Object.freeze(target), source);
  } catch (error) {
    return { ...target, error: error.name };
  }
});

// A field that optimized code took for a constant is overwritten by a copy.
const settings = { level: 1 };
const level = () => settings.level;
let total = 0;
for (let i = 0; i < 5000; i++) {
  total += level();
  if (i > 4000) Object.assign(settings, { level: i });
}
console.log(total);
console.log(
  JSON.stringify(
    Object.entries({
      get a() {
        delete this.b;
        return 1;
      },
      b: 2,
      [tag]: 3,
      c: 4,
    }),
  ),
);

const byId = { 1: "one", 4: 4.5 };
const copy = { name: "copy", ...byId, 2: "two" };
copy[1] = "changed";
console.log(show(byId), show(copy), show({ 1: 0, 3: 3, ...byId }), Object.values(byId).join());
hot((i) => ({
  own: Object.hasOwn(i < 200 ? source : Object.create(source), "a"),
  inherited: {}.hasOwnProperty("valueOf"),
}));
