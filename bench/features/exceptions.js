// `try`, `catch` and `finally`, with one call in eight throwing through two frames.
import { atTwoSizes, integers } from "../data.js";

function check(number) {
  if (number % 8 === 0) throw { code: number & 63 };
  return number & 3;
}

function guarded(number, log) {
  try {
    return check(number);
  } finally {
    log.calls++;
  }
}

export const iterations = 250;
export const run = atTwoSizes(2000, integers, (numbers) => {
  const log = { calls: 0, total: 0 };
  for (const number of numbers) {
    try {
      log.total += guarded(number, log);
    } catch ({ code }) {
      log.total -= code;
    }
  }
  return log;
});
