// The uses of a variable in a loop must not be moved above the check that it has been initialized.
function make(isEarly) {
  const uses = [
    (n) => { let s; for (let i = 0; i < n; i++) s = !x; return s; },
    (n) => { let s; for (let i = 0; i < n; i++) s = typeof x; return s; },
    (n) => { let s; for (let i = 0; i < n; i++) { if (i & 1) x; else x; s = !x; } return s; },
  ];
  if (isEarly) return uses;
  let x = {};
  return uses;
}
class Derived extends Object {
  constructor(calls, n) {
    if (calls) super();
    let s;
    for (let i = 0; i < n; i++) s = typeof this;
    return { s };
  }
}
const [good, bad] = [false, true].map((isEarly) => [...make(isEarly), (n) => new Derived(!isEarly, n)]);
good.forEach((_, which) => {
  let thrown = 0;
  for (let i = 1; i <= 6000; i++) {
    try {
      Reflect.apply((i % 500 ? good : bad)[which], undefined, [3]);
    } catch (error) {
      thrown += error instanceof ReferenceError;
    }
  }
  console.log(thrown);
});
