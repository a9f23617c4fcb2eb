// A tokenizer over `charCodeAt`, indexing, `slice` and `fromCharCode`.
import { atTwoSizes, prose } from "../data.js";

export const iterations = 440;
export const run = atTwoSizes(1000, prose, (text) => {
  let total = 0;
  let start = 0;
  for (let i = 0; i < text.length; i++) {
    if (text.charCodeAt(i) !== 32) continue;
    const token = text.slice(start, i);
    if (token === "ren" || token[0] === "k" || token.substring(1, 3) === "us") total++;
    total += (String.fromCharCode(token.codePointAt(0) - 32) + token.charAt(1)).length;
    start = i + 1;
  }
  return total;
});
