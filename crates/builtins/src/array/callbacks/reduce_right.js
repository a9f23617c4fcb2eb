// https://tc39.es/ecma262/#sec-array.prototype.reduceright
"use strict";
({
  reduceRight(callback, initial = void 0) {
    const object = %ToObject(this);
    const length = toLength(object.length);
    if (typeof callback !== "function") throwNotCallable(callback);
    let total = initial;
    let hasTotal = arguments.length > 1;
    for (let index = length - 1; index >= 0; index--) {
      if (!(index in object)) continue;
      total = hasTotal ? callback(total, object[index], index, object) : object[index];
      hasTotal = true;
    }
    if (!hasTotal) throwEmptyReduce();
    return total;
  },
});
