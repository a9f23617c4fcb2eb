// `Promise.all`, `allSettled`, `race` and `any`.
import { atTwoSizes, integers } from "../data.js";

const fetchSize = async (id) => id & 31;

export const iterations = 130;
export const run = atTwoSizes(500, integers, async (ids) => {
  const sizes = await Promise.all(ids.map(fetchSize));
  const outcomes = await Promise.allSettled(ids.map(fetchSize));
  let total = sizes[3] + outcomes[5].value;
  for (let i = 0; i < ids.length; i += 8)
    total += (await Promise.race([fetchSize(i), sizes[i]])) + (await Promise.any([fetchSize(i), 1]));
  return total;
});
