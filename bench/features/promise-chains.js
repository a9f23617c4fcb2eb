// `new Promise`, and chains of `then`, `catch` and `finally`.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 140;
export const run = atTwoSizes(500, integers, (numbers) => {
  let chain = Promise.resolve(0);
  for (const number of numbers) {
    chain = chain
      .then((total) => total + number)
      .then((total) => new Promise((resolve, reject) => (number % 16 ? resolve(total) : reject(total))))
      .catch((total) => total - 1);
    if (number % 8 === 0) chain = chain.finally(() => {});
  }
  return chain;
});
