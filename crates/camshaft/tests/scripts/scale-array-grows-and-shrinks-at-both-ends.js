const COUNT = 100000;
for (const make of [(i) => i, (i) => i + 0.5, (i) => (i < 500 ? i : { valueOf: () => i })]) {
  const deque = [];
  for (let i = 0; i < COUNT / 2; i++) {
    deque.unshift(make(i));
    if (i % 3 === 0) deque.push(make(i));
    if (i % 5 === 0) deque.shift();
    if (i % 1000 === 0) deque.unshift(make(1), make(2), make(3));
    if (i % 700 === 699) deque.splice(0, i % 4, make(4), make(5));
  }
  console.log(
    deque.length,
    deque.reduce((hash, each) => (hash * 31 + each * 2) | 0, 0),
  );
}

const sparse = [];
sparse[2 ** 31] = "far";
for (let i = 0; i < COUNT / 4; i++) sparse[i] = i;
sparse.length = COUNT / 4;
Object.defineProperty(sparse, 10, { configurable: false });
while (Reflect.set(sparse, "length", sparse.length - 2));
console.log(sparse.length);
