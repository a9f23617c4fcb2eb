// https://tc39.es/ecma262/#sec-array.prototype.findlastindex
"use strict";
({
  findLastIndex(callback, receiver = void 0) {
    const object = %ToObject(this);
    const length = toLength(object.length);
    if (typeof callback !== "function") throwNotCallable(callback);
    for (let index = length - 1; index >= 0; index--) {
      if (%Call(callback, receiver, object[index], index, object)) return index;
    }
    return -1;
  },
});
