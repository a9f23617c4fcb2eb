// https://tc39.es/ecma262/#sec-array.prototype.foreach
"use strict";
({
  forEach(callback, receiver = void 0) {
    const object = %ToObject(this);
    const length = toLength(object.length);
    if (typeof callback !== "function") throwNotCallable(callback);
    for (let index = 0; index < length; index++) {
      if (index in object) %Call(callback, receiver, object[index], index, object);
    }
  },
});
