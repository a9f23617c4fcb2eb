// Getters and setters on prototypes, on literals and from `defineProperty`.
import { atTwoSizes, integers } from "../data.js";

class Temperature {
  celsius = 0;
  get fahrenheit() {
    return this.celsius * 1.8 + 32;
  }
  set fahrenheit(value) {
    this.celsius = (value - 32) / 1.8;
  }
}

function observable(value) {
  const state = { changes: 0 };
  return Object.defineProperty(state, "value", {
    get: () => value,
    set(next) {
      if (next !== value) state.changes++;
      value = next;
    },
  });
}

export const iterations = 64;
export const run = atTwoSizes(2000, integers, (readings) => {
  const temperature = new Temperature();
  const warm = observable(false);
  const mean = {
    sum: 0,
    count: 0,
    get value() {
      return this.sum / this.count;
    },
  };
  for (const reading of readings) {
    temperature.fahrenheit = reading % 120;
    mean.sum += temperature.fahrenheit;
    mean.count++;
    warm.value = temperature.fahrenheit > mean.value;
  }
  return warm.changes;
});
