// Making, reading, changing, printing and parsing dates.
import { atTwoSizes, integers } from "../data.js";

export const iterations = 41;
export const run = atTwoSizes(300, integers, (offsets) => {
  let total = 0;
  for (const offset of offsets) {
    const date = new Date(Date.UTC(2020, 0, 1) + offset * 36e5 * 7);
    total += date.getUTCFullYear() + date.getUTCMonth() + date.getUTCDay();
    date.setUTCDate(date.getUTCDate() + 30);
    total += Date.parse(date.toISOString()) - date + new Date(2024, offset % 12, 15, 12).getDate();
    const local = new Date(2021, 5, 1 + (offset % 300), 12, 30);
    total += local.getMonth() + local.getHours() + local.getMinutes();
  }
  return total;
});
