// https://tc39.es/ecma262/#sec-array.fromasync
"use strict";
({
  fromAsync(items, mapper = void 0, thisArgument = void 0) {
    return collectAsync(this, items, mapper, thisArgument);
  },
});
