// Building text with `+=`, `repeat` and padding, then reading it.
import { atTwoSizes, words } from "../data.js";

export const iterations = 470;
export const run = atTwoSizes(1000, words, (list) => {
  let text = "";
  let line = "";
  for (const item of list) {
    if (line.length + item.length > 60) {
      text += " ".repeat(line.length & 3) + line.padEnd(64, ".") + "\n";
      line = "";
    }
    line += item + " ";
  }
  return text.length + text.charCodeAt(text.length >> 1);
});
