const heading = (error) => String(error.stack).split("\n")[0];

const changed = new TypeError("before");
changed.name = "Renamed";
changed.message = "after";
console.log(heading(changed), heading(Object.create(changed)));
Error.captureStackTrace(changed);
console.log(heading(changed));
changed.stack = 5;
console.log(changed.stack, Object.keys(changed).join(), Object.getOwnPropertyNames(changed).join());

const { get, set, ...attributes } = Object.getOwnPropertyDescriptor(new Error(), "stack");
console.log(
  JSON.stringify(attributes),
  get.call({}),
  set.call({}, 1),
  heading({ stack: get.call(new Error("other")) }),
);

const plain = { name: "Plain", message: "object" };
Error.captureStackTrace(plain);
console.log(heading(plain));
