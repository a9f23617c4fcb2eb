// `split`, `trim` and `join` on comma-separated text.
import { atTwoSizes, orders } from "../data.js";

const makeTable = (count) =>
  orders(count)
    .map(({ id, customer, region }) => `${id}, ${customer.name}, ${customer.email}, ${region}`)
    .join("\n");

export const iterations = 130;
export const run = atTwoSizes(200, makeTable, (table) => {
  const rows = table.split("\n").map((row) => row.split(",").map((cell) => cell.trim()));
  const text = rows
    .map((cells, index) => [index, cells[3], cells[1].split("").reverse().join("")].join("\t"))
    .join("\n");
  return text.length + text.charCodeAt(99);
});
