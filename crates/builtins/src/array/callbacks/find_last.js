// https://tc39.es/ecma262/#sec-array.prototype.findlast
"use strict";
({
  findLast(callback, receiver = void 0) {
    const object = %ToObject(this);
    const length = toLength(object.length);
    if (typeof callback !== "function") throwNotCallable(callback);
    for (let index = length - 1; index >= 0; index--) {
      const value = object[index];
      if (%Call(callback, receiver, value, index, object)) return value;
    }
  },
});
