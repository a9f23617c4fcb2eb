// Traps are reached directly and through prototype chains, and cannot break the target's invariants.
const log = [];
const spy = new Proxy({}, { get: (_, trap) => (...rest) => (log.push(trap), Reflect[trap](...rest)) });
const child = Object.create(new Proxy({ a: 1 }, spy));
child.a, "b" in child, (child.c = 2);
console.log(log.join(), Object.keys(child).join());
const list = new Proxy([1, 2], {});
console.log(Array.isArray(list), JSON.stringify(list), [0].concat(list).join());
console.log(new (new Proxy(Date, { construct: (_, [time]) => ({ time }) }))(7).time);
const { proxy, revoke } = Proxy.revocable(() => {}, {});
revoke();
for (const attempt of [proxy, () => new Proxy(Object.freeze({ x: 1 }), { get: () => 2 }).x]) {
  try { attempt(); } catch (error) { console.log(error.name); }
}
