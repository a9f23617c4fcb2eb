const attempt = (f) => { try { return f(); } catch (error) { return error.name; } };

class Counter {
  #count = 0;
  get #double() { return this.#count * 2; }
  #bump() { this.#count++; }
  static tick(counter) { counter.#bump(); return counter.#double; }
  static owns(object) { return #count in object; }
}
const counter = new Counter();
let last;
for (let i = 0; i < 5000; i++) last = Counter.tick(counter);
print(last, Counter.owns(counter), Counter.owns({}));

// A warm site must not find the element on a prototype, or take a missing one for undefined.
print(attempt(() => Counter.tick(Object.create(counter))), attempt(() => Counter.tick({})));
print(Reflect.ownKeys(counter).length, Counter.owns({ ...counter }));
Object.freeze(counter);
print(Object.isFrozen(counter), Counter.tick(counter));
