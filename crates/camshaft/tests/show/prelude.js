// What the cases build their values with.

const list = (length, make = (index) => index) => Array.from({ length }, (_, index) => make(index));
const having = Object.assign;
const bare = (object) => Object.setPrototypeOf(object, null);
const after = (value, change) => (change(value), value);
const deep = (value) => ({ a: { b: { c: value } } });

// Gives an error the same stack in every engine.
const framed = (error) =>
  Object.defineProperty(error, "stack", { value: `${error.stack.split("\n    at ")[0]}\n    at f (a.js:1:2)` });
