function* count(limit) {
  try {
    for (let i = 0; i < limit; i++) if ((yield i * 0.5) === "skip") i++;
  } finally {
    yield "cleanup";
  }
}
let sum = 0;
for (const value of count(20000)) if (value !== "cleanup") sum += value;
print(sum);

const generator = count(10);
print(JSON.stringify([generator.next(), generator.next("skip"), generator.return(7), generator.next(), generator.next()]));

function* tree(depth) {
  if (depth === 0) return yield "leaf";
  yield* tree(depth - 1);
  yield* tree(depth - 1);
}
const [first, ...rest] = tree(10);
print(first, rest.length);

const reentrant = (function* () { reentrant.next(); })();
try { reentrant.next(); } catch (error) { print(error.message); }
