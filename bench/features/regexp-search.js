// Finding rare things in a long text, in both encodings.
import source from "text:lodash/lodash.js";

const TEXTS = [source, `// ✓\n${source}`];
const PATTERNS = [
  /@deprecated|@since 4\.\d+/g,
  /https?:\/\/[^\s)]+/g,
  /\b(?:throw|switch|delete|instanceof)\b/g,
  /iteratee/gi,
  /^\s*function (\w+)\(/gm,
  /\b[A-Z]{2,}(?:_[A-Z]+)+\b/g,
  /(["'])use \w+\1/g,
  /\p{Lu}\p{Ll}+Error/gu,
];

export const iterations = 30;
export const run = () => TEXTS.flatMap((text) => PATTERNS.map((pattern) => text.match(pattern)?.length ?? 0)).join();
