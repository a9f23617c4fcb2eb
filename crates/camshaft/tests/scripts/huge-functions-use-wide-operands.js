// Functions with more registers, constants, feedback and distance than narrow operands can name.
const list = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const heat = (f, ...args) => list(40, () => f(...args)).pop();
const locals = list(400, (i) => `v${i}`);
console.log(heat(new Function("x", `var ${locals.map((v, i) => `${v} = x + ${i}`)}; return ${locals.join("+")}`), 1));
console.log(heat(new Function(...locals, "return [v0, v399, arguments.length].join()"), 1, 2));
console.log(heat(new Function("f", `return f(${list(3000, String)})`), Math.max));
const body = list(17000, (i) => `s += o.p + ${i}.5;`).join("");
console.log(heat(new Function("o", `let s = 0; for (let i = 0; i < 3; i++) { if (i == 1) continue; ${body} } return s`), { p: 1 }));
const choose = new Function("x", `switch (x) { ${list(5000, (i) => `case ${i}: return ${i * 2};`).join("")} default: return -1 }`);
console.log(heat(choose, 4999), choose(2.0), choose("2"), choose(5000), choose(-0));
