// `indexOf`, `includes`, `startsWith` and `endsWith`, in Latin-1 and in wider text.
import { atTwoSizes, prose, words } from "../data.js";

const makeTexts = (count) => ({ texts: [prose(count), "→ " + prose(count)], list: words(count) });

export const iterations = 400;
export const run = atTwoSizes(1000, makeTexts, ({ texts, list }) => {
  let total = 0;
  for (const text of texts) {
    for (const needle of ["q", "ren tus", "monmonka"]) {
      for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) total++;
    }
    total += text.lastIndexOf("zelzelzel");
  }
  for (const item of list) if (item.startsWith("ka") || item.endsWith("mon") || item.includes("st")) total++;
  return total;
});
