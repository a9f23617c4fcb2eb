// `Array.from`, `Array.of`, `flat`, `flatMap` and `Object.groupBy`.
import { atTwoSizes, orders } from "../data.js";

export const iterations = 150;
export const run = atTwoSizes(300, orders, (list) => {
  const lines = list.flatMap((order) => order.lines);
  const grid = Array.from({ length: list.length }, (_, row) => Array.of(row, [row, 1]));
  const groups = Object.groupBy(list, (order) => order.region);
  return Array.from(lines).length + grid.flat(2).length + Array.from(list.keys()).length + groups.north.length;
});
