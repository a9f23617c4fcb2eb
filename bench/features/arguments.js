// The `arguments` object: indexed, sliced and forwarded.
import { atTwoSizes, integers } from "../data.js";

function largest() {
  var best = 0;
  for (var i = 0; i < arguments.length; i++) if (arguments[i] > best) best = arguments[i];
  return best;
}

function forward() {
  return largest.apply(this, arguments);
}

function tail() {
  return Array.prototype.slice.call(arguments, 1);
}

export const iterations = 310;
export const run = atTwoSizes(2000, integers, (numbers) => {
  let total = 0;
  for (const number of numbers) total += largest(number, 500) + forward(7, number & 15, 3) + tail(1, number, 2)[0];
  return total;
});
