// https://tc39.es/ecma262/#sec-lengthofarraylike
"use strict";
({
  lengthOfArrayLike(object) {
    const length = object.length;
    return typeof length === "number" && (length | 0) === length && length >= 0 ? length | 0 : toLength(length);
  },
});
