// Encoding and decoding query strings.
import { atTwoSizes, orders } from "../data.js";

export const iterations = 77;
export const run = atTwoSizes(200, orders, (list) => {
  let total = 0;
  for (const { customer, note } of list) {
    const query = `name=${encodeURIComponent(customer.name)}&note=${encodeURIComponent(note ?? customer.email)}`;
    for (const pair of query.split("&")) total += decodeURIComponent(pair).length;
    total += decodeURI(encodeURI(`https://example.org/${customer.name}`)).length;
  }
  return total;
});
