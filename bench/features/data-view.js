// Writing and reading binary records through a `DataView`.
import { atTwoSizes, integers } from "../data.js";

const RECORD = 15;

export const iterations = 1600;
export const run = atTwoSizes(2000, integers, (numbers) => {
  const view = new DataView(new ArrayBuffer(numbers.length * RECORD));
  for (let i = 0, at = 0; i < numbers.length; i++, at += RECORD) {
    view.setUint8(at, i);
    view.setInt16(at + 1, numbers[i]);
    view.setUint32(at + 3, numbers[i] * 977, true);
    view.setFloat64(at + 7, numbers[i] / 3, true);
  }
  let total = 0;
  for (let at = 0; at < view.byteLength; at += RECORD)
    total += view.getUint8(at) + view.getInt16(at + 1) + view.getUint32(at + 3, true) + view.getFloat64(at + 7, true);
  return total;
});
