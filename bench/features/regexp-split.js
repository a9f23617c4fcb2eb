// Splitting text into lines, fields and words.
import { random, sentence, word } from "../data.js";

const next = random(4);
const table = Array.from({ length: 3000 }, (_, index) => `${index}, ${word(next)} ;${sentence(next, 8)},  ${word(next)}/${word(next)}`);
const text = table.join("\r\n");

export const iterations = 150;
export function run() {
  let words = 0, steps = 0;
  for (const line of text.split(/\r?\n/)) {
    const [, , description, path] = line.split(/\s*[,;]\s*/);
    words += description.split(/\s+/).length;
    steps += path.split(/([\\/])/).length + line.search(/[a-z]/);
  }
  return `${words} ${steps}`;
}
