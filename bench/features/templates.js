// Template literals, plain and tagged.
import { atTwoSizes, orders } from "../data.js";

const html = (strings, ...values) =>
  values.reduce((text, value, i) => text + (value ?? "") + strings[i + 1], strings[0]);

export const iterations = 87;
export const run = atTwoSizes(300, orders, (list) => {
  let page = "";
  for (const { id, customer, note, lines } of list) {
    page += html`<h2 id="order-${id}">${customer.name}</h2>
      <p>${note}</p>`;
    for (const line of lines) page += `<li>${line.quantity} x ${line.sku} (${id}/${lines.length})</li>`;
  }
  return page.length + page.indexOf("<p></p>", page.length >> 1);
});
