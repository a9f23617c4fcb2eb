// Small objects and arrays that die at once.
import { atTwoSizes, integers } from "../data.js";

class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  plus(other) {
    return new Vector(this.x + other.x, this.y + other.y);
  }
  scaled(factor) {
    return new Vector(this.x * factor, this.y * factor);
  }
}

export const iterations = 280;
export const run = atTwoSizes(5000, integers, (numbers) => {
  const trail = new Array(16).fill(null);
  let position = new Vector(0.5, 0.5);
  for (const number of numbers) {
    position = position.plus(new Vector(number & 7, 1.5)).scaled(0.5);
    trail[number & 15] = { position, tags: [number, 1] };
  }
  return trail;
});
