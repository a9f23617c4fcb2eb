// https://tc39.es/ecma262/#sec-array.prototype.map
"use strict";
({
  map(callback, receiver = void 0) {
    const object = %ToObject(this);
    const length = lengthOfArrayLike(object);
    if (typeof callback !== "function") throwNotCallable(callback);
    const result = arraySpeciesCreate(object, length);
    for (let index = 0; index < length; index++) {
      if (index in object) %DefineElement(result, index, %Call(callback, receiver, object[index], index, object));
    }
    return result;
  },
});
