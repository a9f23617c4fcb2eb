// https://tc39.es/ecma262/#sec-array.prototype.find
"use strict";
({
  find(callback, receiver = void 0) {
    const object = %ToObject(this);
    const length = toLength(object.length);
    if (typeof callback !== "function") throwNotCallable(callback);
    for (let index = 0; index < length; index++) {
      const value = object[index];
      if (%Call(callback, receiver, value, index, object)) return value;
    }
  },
});
