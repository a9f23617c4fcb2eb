// Arrays as stacks and queues: `push`, `pop`, `shift`, `unshift` and `splice`.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 280;
export const run = atTwoSizes(1000, integers, (numbers) => {
  const queue = [];
  const recent = [];
  let total = 0;
  for (const number of numbers) {
    queue.push(number, number + 1);
    total += number & 1 ? queue.shift() : queue.pop();
    if (recent.unshift(number) > 40) recent.splice(number % 30, 8, total & 255);
  }
  return total + queue.length + recent[20];
});
