let reads = 0;
let armed = false;
const constant = { value: 1 };
function Base() {}
class Derived extends Base {
  constructor() {
    constant.value;
    super();
  }
}
const target = new Proxy(function () {}, {
  get(target, key) {
    reads++;
    if (armed) constant.value = 2;
    return target[key];
  },
});
for (let i = 0; i < 10000; i++) Reflect.construct(Derived, [], target);
reads = 0;
armed = true;
Reflect.construct(Derived, [], target);
console.log(reads);
