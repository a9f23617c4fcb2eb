const texts = [
  '{"a":1,"b":{"a":2,"b":[{"a":3}]}}',
  '{"a":1,"bb":2}',
  '{"a":1,"b\\"":2}',
  '{"a":1,"b"":2}',
  '{"a":1,"\\u0062":2}',
  '{"a":1,"a":2}',
  '{"a":1,"0":2}',
  '{"a":1,"":2}',
  '{"a":1,"b',
  '{"a":1,"b"',
  '{"a":"→","b":2}',
  '{"a":1,"→":2}',
  '{"a":1,"\\n":2}',
  '{"a":1,"\n":2}',
  '{"__proto__":1}',
  '{"a":1,}',
  "[1,]",
  "[[],{},[ ],{ }]",
  "[1 2]",
  "{} x",
  "[",
  "",
  "[-0,0.1,-12.5,1e3,123456789012345,1234567890123456789,0.30000000000000004]",
  "[01]",
  "[1.]",
  "[-]",
  "[tru]",
];
for (const text of texts) {
  const results = new Set();
  for (let i = 0; i < 3; i++) {
    try {
      results.add(JSON.stringify(JSON.parse(text), (_, value) => (Object.is(value, -0) ? "-0" : value)));
    } catch (error) {
      results.add(error.name);
    }
  }
  console.log([...results].join(" | "));
}

let depth = 0;
for (let value = JSON.parse('[{"a":'.repeat(20000) + "null" + "}]".repeat(20000)); value; value = value[0].a) depth++;
console.log(depth);

const sources = [];
JSON.parse('{"b":1.0,"1":2.0,"b":3.0,"c":[4.0,{"d":5.0},6.0],"e":{"f":7.0}}', function (key, value, { source }) {
  if (key === "b") this.e.g = this.c[2] = 7;
  sources.push(`${key}:${source}`);
  return value;
});
console.log(sources.join());

// A character that needs an escape is found at every position of a word.
let mismatches = 0;
for (const [special, escaped] of [
  ['"', '\\"'],
  ["\\", "\\\\"],
  ["\x1f", "\\u001f"],
  ["\xa2", "\xa2"],
  ["\ud800", "\\ud800"],
]) {
  for (let before = 0; before < 18; before++) {
    for (let after = 0; after < 10; after++) {
      const around = (middle) => "é".repeat(before) + middle + "!".repeat(after);
      const text = JSON.stringify(around(special));
      if (text !== `"${around(escaped)}"` || JSON.parse(text) !== around(special)) mismatches++;
    }
  }
}
console.log(mismatches);
console.log(
  JSON.stringify({
    a: {
      toJSON() {
        delete this.a;
      },
    },
    get b() {
      delete this.c;
      this.d = 5;
      return 1;
    },
    c: 2,
    d: 3,
  }),
);
