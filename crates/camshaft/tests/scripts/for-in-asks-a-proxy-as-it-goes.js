const log = [];
const trap = (name) => (target, key) => (log.push(key ? `${name}(${key})` : name), Reflect[name](target, key));
const target = Object.assign(Object.create({ inherited: 1, hidden: 2 }), { a: 1, b: 2, c: 3 });
Object.defineProperty(target, "hidden", { value: 1 });
for (const key in new Proxy(target, new Proxy({}, { get: (_, name) => trap(name) }))) {
  console.log(log.splice(0).join(" "), "->", key);
  delete target.b;
}
