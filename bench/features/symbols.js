// Symbols as keys, the registry, and the well-known symbols that customize operators.
import { atTwoSizes, integers } from "../data.js";

const SIZE = Symbol("size");

class Length {
  constructor(size) {
    this[SIZE] = size;
  }
  get [Symbol.toStringTag]() {
    return "Length";
  }
  [Symbol.toPrimitive]() {
    return this[SIZE];
  }
}

const Even = { [Symbol.hasInstance]: (number) => number % 2 === 0 };

export const iterations = 380;
export const run = atTwoSizes(1000, integers, (numbers) => {
  let total = 0;
  for (const number of numbers) {
    const length = new Length(number);
    const element = { type: Symbol.for("element"), [SIZE]: length * 2 };
    if (number instanceof Even && element.type === Symbol.for("element")) total += element[SIZE];
    if (number % 8 === 0) total += Object.prototype.toString.call(length).length + Symbol("id").description.length;
  }
  return total;
});
