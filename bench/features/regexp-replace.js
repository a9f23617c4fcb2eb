// Escaping, filling templates and changing the case of names, on short strings.
import { random, sentence, word } from "../data.js";

const next = random(2);
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const rows = Array.from({ length: 2000 }, (_, index) => ({
  name: `${word(next)}-${word(next)}-${word(next)}`,
  text: `  ${sentence(next, 4)} ${index % 3 ? "and" : '<b>"&"</b>'}   ${sentence(next, 3)} `,
  date: `20${10 + (index % 15)}-0${1 + (index % 9)}-${10 + (index % 18)}`,
}));

export const iterations = 60;
export function run() {
  let length = 0;
  for (const row of rows) {
    const fields = {
      name: row.name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()),
      text: row.text.replace(/^\s+|\s+$/g, "").replace(/\s+/g, " ").replace(/[&<>"]/g, (unsafe) => ENTITIES[unsafe]),
      date: row.date.replace(/(\d{4})-(\d\d)-(\d\d)/, "$3/$2/$1"),
    };
    length += "<li id={{name}}>{{ text }} ({{date}})</li>".replace(/\{\{\s*(\w+)\s*\}\}/g, (_, key) => fields[key]).length;
  }
  return length;
}
