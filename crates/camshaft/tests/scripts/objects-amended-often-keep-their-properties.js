const [left, right] = [{ side: "left" }, { side: "right" }];
for (const o of [{ a: 1, b: 2 }, Object.assign([1.5], { a: 1 }), Object.assign(function () {}, { a: 1 })]) {
  let sides = "";
  for (let i = 0; i < 200; i++) {
    Object.defineProperty(o, "a", { enumerable: i % 2 === 1 });
    Object.setPrototypeOf(o, i % 2 ? left : right);
    sides += o.side[0] + Object.keys(o).length;
  }
  for (let i = 0; i < 200; i++) Object.freeze(o);
  o.a = o.c = 3;
  console.log(sides.slice(-8), JSON.stringify(Object.entries(o)), Object.isFrozen(o), o.side);
}
