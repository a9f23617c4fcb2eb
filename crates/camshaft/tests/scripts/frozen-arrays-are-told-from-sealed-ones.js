const levels = (array) => console.log(Object.isExtensible(array), Object.isSealed(array), Object.isFrozen(array));
const array = Object.assign([1, 2], { name: "a" });
for (const restrict of [Object.preventExtensions, Object.seal, Object.freeze, Object.seal]) levels(restrict(array));
const fixed = Object.seal(Object.defineProperty([1], "length", { writable: false }));
levels(fixed);
levels(Object.defineProperty(fixed, 0, { writable: false }));
levels(Object.freeze([1]).slice());
