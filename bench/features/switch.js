// `switch` on small integers and on strings.
import { atTwoSizes, integers } from "../data.js";

const TYPES = ["Literal", "Identifier", "Call", "Member", "Binary", "Unary", "Block", "Return"];

function step(opcode, value) {
  switch (opcode) {
    case 0:
      return value + 1;
    case 1:
      return value ^ 0x55;
    case 2:
      return value >> 1;
    case 3:
    case 4:
      return (value * 3) & 0xffff;
    case 5:
      return value | 8;
    case 6:
      return value - 7;
    case 7:
      return ~value;
    default:
      return value;
  }
}

function cost(type) {
  switch (type) {
    case "Literal":
    case "Identifier":
      return 1;
    case "Call":
      return 9;
    case "Member":
      return 3;
    case "Binary":
    case "Unary":
      return 2;
    default:
      return 0;
  }
}

export const iterations = 210;
export const run = atTwoSizes(5000, integers, (program) => {
  let value = 0;
  for (const word of program) value = step(word % 10, value) + cost(TYPES[word & 7]);
  return value;
});
