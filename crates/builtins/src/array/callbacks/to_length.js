// https://tc39.es/ecma262/#sec-tolength
"use strict";
({
  toLength(length) {
    return typeof length === "number" && (length | 0) === length && length >= 0 ? length | 0 : convertToLength(length);
  },
});
