// `JSON.parse` of one document and of many small messages.
import { atTwoSizes, orders } from "../data.js";

function makeTexts(count) {
  const list = orders(count);
  return { document: JSON.stringify(list, null, 2), messages: list.map((order) => JSON.stringify(order)) };
}

export const iterations = 33;
export const run = atTwoSizes(200, makeTexts, ({ document, messages }) => {
  let total = JSON.parse(document).at(-1).lines[0].price;
  for (const message of messages) total += JSON.parse(message).lines.length;
  return total;
});
