// https://tc39.es/ecma262/#sec-array.prototype.filter
"use strict";
({
  filter(callback, receiver = void 0) {
    const object = %ToObject(this);
    const length = toLength(object.length);
    if (typeof callback !== "function") throwNotCallable(callback);
    const result = arraySpeciesCreate(object, 0, []);
    let count = 0;
    for (let index = 0; index < length; index++) {
      if (!(index in object)) continue;
      const value = object[index];
      if (%Call(callback, receiver, value, index, object)) %DefineElement(result, count++, value);
    }
    return result;
  },
});
