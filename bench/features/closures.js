// Making and calling closures: counters, composition and a binding for each iteration.
import { atTwoSizes, integers } from "../data.js";

const compose = (f, g) => (x) => g(f(x));
const add = (a) => (b) => a + b;

function counter(count) {
  return { step: (by) => (count += by), read: () => count };
}

export const iterations = 130;
export const run = atTwoSizes(2000, integers, (numbers) => {
  const tally = counter(0);
  const tasks = [];
  for (let i = 0; i < numbers.length; i++) {
    const adjust = compose(add(numbers[i]), (x) => x % 97);
    tasks.push(() => tally.step(adjust(i)));
  }
  for (const task of tasks) task();
  return tally.read();
});
