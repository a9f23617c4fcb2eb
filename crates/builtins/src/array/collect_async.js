// The body of `Array.fromAsync`, which cannot itself be an async function: it inherits from `Function.prototype`.
(async function collectAsync(constructor, items, mapper, thisArgument) {
  "use strict";
  if (mapper !== void 0 && typeof mapper !== "function") throwNotCallable(mapper);
  const asyncMethod = getMethod(items, asyncIteratorSymbol);
  const method = asyncMethod ?? getMethod(items, iteratorSymbol);
  let index = 0;
  let result;
  if (method !== void 0) {
    result = isConstructor(constructor) ? new constructor() : [];
    const key = asyncMethod === void 0 ? iteratorSymbol : asyncIteratorSymbol;
    for await (const item of { __proto__: null, [key]: () => %Call(method, items) }) {
      %DefineElement(result, index, mapper === void 0 ? item : await %Call(mapper, thisArgument, item, index));
      index++;
    }
  } else {
    const source = %ToObject(items);
    const length = toLength(source.length);
    result = isConstructor(constructor) ? new constructor(length) : new Array(length);
    for (; index < length; index++) {
      const item = await source[index];
      %DefineElement(result, index, mapper === void 0 ? item : await %Call(mapper, thisArgument, item, index));
    }
  }
  result.length = index;
  return result;
});
