// Typed arrays made, copied, converted, searched and sorted.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 93;
export const run = atTwoSizes(2000, integers, (numbers) => {
  const source = new Int32Array(numbers);
  const packet = new Uint8Array(64);
  let total = 0;
  for (let i = 0; i + 32 < source.length; i += 16) {
    packet.fill(i).set(source.subarray(i, i + 32), 8);
    total += packet.copyWithin(0, 16, 32).slice(4, 20)[3] + packet.indexOf(7);
  }
  const sorted = new Float64Array(source).sort().reverse();
  return total + sorted[9] + source.map((n) => n & 3).reduce((sum, n) => sum + n);
});
