// Methods and getters that call up a chain of mixins, and default derived constructors.
import { atTwoSizes, integers } from "../data.js";

class Widget {
  constructor(size) {
    this.size = size;
  }
  get margin() {
    return 1;
  }
  measure(scale) {
    return this.size * scale + this.margin;
  }
}

const Bordered = (Base) =>
  class extends Base {
    get margin() {
      return super.margin + 2;
    }
    measure(scale) {
      return super.measure(scale) + 4;
    }
  };

class Button extends Bordered(Widget) {
  measure(scale) {
    return super.measure(scale + 1);
  }
}

class Dialog extends Bordered(Button) {}

export const iterations = 270;
export const run = atTwoSizes(2000, integers, (sizes) => {
  let total = 0;
  for (const size of sizes) total += (size & 1 ? new Button(size) : new Dialog(size)).measure(2);
  return total;
});
