// Telling what kind of value each short string is, with anchored patterns.
import { random, sentence, word } from "../data.js";

const next = random(3);
const below = (limit) => Math.floor(next() * limit);
const hex = (length) => Array.from({ length }, () => below(16).toString(16)).join("");
const MAKERS = [
  () => `${word(next)}.${word(next)}@${word(next)}.org`,
  () => [8, 4, 4, 4, 12].map(hex).join("-"),
  () => [0, 0, 0, 0].map(() => below(300)).join("."),
  () => `https://${word(next)}.com/${word(next)}?page=${below(99)}`,
  () => `2024-0${1 + below(9)}-${10 + below(18)}T08:${10 + below(50)}:00Z`,
  () => `${below(1e4)}.${below(100)}`,
  () => sentence(next, 3),
];
const values = Array.from({ length: 5000 }, () => MAKERS[below(MAKERS.length)]());

function kindOf(value) {
  if (/^[\w.+-]+@(?:[a-z\d-]+\.)+[a-z]{2,}$/i.test(value)) return 0;
  if (/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)) return 1;
  if (/^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)$/.test(value)) return 2;
  if (/^https?:\/\/[^\s/?#]+[^\s?#]*(?:\?[^\s#]*)?$/.test(value)) return 3;
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)$/.test(value)) return 4;
  return /^[+-]?\d+(?:\.\d+)?$/.test(value) ? 5 : 6;
}

export const iterations = 600;
export function run() {
  const counts = MAKERS.map(() => 0);
  for (const value of values) counts[kindOf(value)]++;
  return counts.join();
}
