// A lexer that tries sticky patterns in turn.
import source from "text:lodash/lodash.js";

const RULES = Object.entries({
  space: /\s+/y,
  name: /[A-Za-z_$][\w$]*/y,
  comment: /\/\/.*|\/\*[\s\S]*?\*\//y,
  string: /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/y,
  number: /0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?/iy,
  operator: /[=!]==?|&&|\|\||\+\+|--|[<>]=?|[^]/y,
});

export const iterations = 80;
export function run() {
  const lengths = RULES.map(() => 0);
  for (let at = 0; at < source.length; ) {
    for (let rule = 0; rule < RULES.length; rule++) {
      const pattern = RULES[rule][1];
      pattern.lastIndex = at;
      const match = pattern.exec(source);
      if (match === null) continue;
      lengths[rule] += match[0].length;
      at = pattern.lastIndex;
      break;
    }
  }
  return RULES.map(([name], rule) => `${name} ${lengths[rule]}`).join();
}
