// https://tc39.es/ecma262/#sec-array.prototype.findindex
"use strict";
({
  findIndex(callback, receiver = void 0) {
    const object = %ToObject(this);
    const length = toLength(object.length);
    if (typeof callback !== "function") throwNotCallable(callback);
    for (let index = 0; index < length; index++) {
      if (%Call(callback, receiver, object[index], index, object)) return index;
    }
    return -1;
  },
});
