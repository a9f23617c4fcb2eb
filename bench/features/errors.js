// Making errors and their subclasses a few calls deep, and seldom reading the stack.
import { atTwoSizes, integers } from "../data.js";

class ValidationError extends Error {
  constructor(field, options) {
    super(`${field} is out of range`, options);
    this.name = "ValidationError";
    this.field = field;
  }
}

function validate(number, depth) {
  if (depth > 0) return validate(number, depth - 1);
  return number & 1 ? new TypeError("not even") : new ValidationError("size", { cause: number });
}

export const iterations = 37;
export const run = atTwoSizes(200, integers, (numbers) => {
  let total = 0;
  for (const number of numbers) {
    const error = validate(number, number % 6);
    total += error.message.length + (error instanceof ValidationError ? String(error).length : 0);
    if (number % 64 === 0) total += typeof error.stack === "string" ? 1 : 0;
  }
  return total;
});
