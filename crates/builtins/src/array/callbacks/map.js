// https://tc39.es/ecma262/#sec-array.prototype.map
"use strict";
({
  map(callback, receiver = void 0) {
    const object = %ToObject(this);
    const length = toLength(object.length);
    if (typeof callback !== "function") throwNotCallable(callback);
    const literal = [];
    const result = arraySpeciesCreate(object, length, literal);
    for (let index = 0; index < length; index++) {
      if (index in object) %DefineElement(result, index, %Call(callback, receiver, object[index], index, object));
    }
    if (result === literal && result.length !== length) result.length = length;
    return result;
  },
});
