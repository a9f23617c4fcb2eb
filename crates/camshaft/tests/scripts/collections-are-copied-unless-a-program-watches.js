const show = (value) => console.log(JSON.stringify([...value]));
const set = new Set([1, "a", 2, 3]);
set.delete(2);
const [copy, map] = [new Set(set), new Map(new Map(set.entries()))];
set.add(4);
for (const each of [copy, map]) each.delete(1), each.add?.(5), each.set?.("a", 6), show(each);
show(set);
show(new Set(map));

// A getter of the adder sees the new set before it is filled.
let early;
class Watched extends Set {
  get add() {
    early = this.values();
    if (Watched.fills) Set.prototype.add.call(this, 0);
    return Set.prototype.add;
  }
}
for (Watched.fills of [false, true]) show(new Watched(set)), show(early);

Object.getPrototypeOf(set.values()).next = () => ({ done: true });
console.log(new Set(set).size);

show(Object.freeze([1, , 3]));
show(Object.values([1.5, , 3]));

// A queue that drains moves to smaller stores on the way.
for (const take of [(queue) => queue.shift(), (queue) => queue.splice(0, 2, queue[1])[0]]) {
  const queue = Array.from({ length: 5000 }, (_, i) => ({ i }));
  let sum = 0;
  while (queue.length > 2) sum += take(queue).i;
  show([sum, ...queue]);
}
