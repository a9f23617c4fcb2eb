// BigInts of a word or two: a 64-bit hash, and sums of money.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 390;
export const run = atTwoSizes(1000, integers, (numbers) => {
  let hash = 0xcbf29ce484222325n;
  let cents = 0n;
  for (const number of numbers) {
    const amount = BigInt(number);
    hash = BigInt.asUintN(64, (hash ^ amount) * 0x100000001b3n);
    cents += (amount * 119n) / 100n + ((hash >> 60n) & 3n);
    if (cents > 1000000n) cents %= 9973n;
  }
  return `${hash} ${Number(cents)}`;
});
