// Changing case, comparing, and replacing plain text.
import { atTwoSizes, words } from "../data.js";

export const iterations = 110;
export const run = atTwoSizes(1000, words, (list) => {
  let total = 0;
  let previous = "";
  for (const item of list) {
    const title = item[0].toUpperCase() + item.slice(1);
    if (title.toLowerCase() === item && title < previous) total++;
    previous = title.replace("a", "_");
  }
  return total + list.join(" ").toUpperCase().replaceAll(" ", "--").length;
});
