// `bind`, `call` and `apply`.
import { atTwoSizes, integers } from "../data.js";

class Meter {
  total = 0;
  constructor() {
    this.onTick = this.add.bind(this, 1);
  }
  add(weight, amount) {
    return (this.total += weight * amount);
  }
}

export const iterations = 880;
export const run = atTwoSizes(2000, integers, (amounts) => {
  const meter = new Meter();
  for (const amount of amounts) {
    meter.onTick(amount);
    meter.add.call(meter, 2, amount & 7);
    meter.add.apply(meter, [3, amount & 3]);
    if (amount % 4 === 0) meter.add.bind(meter)(1, 1);
  }
  return meter.total;
});
