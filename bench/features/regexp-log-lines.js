// Taking the lines of an access log apart with named groups.
import { random, word } from "../data.js";

const next = random(1);
const below = (limit) => Math.floor(next() * limit);
const log = Array.from({ length: 5000 }, () => {
  const address = [below(256), below(256), below(256), below(256)].join(".");
  const request = `${below(4) ? "GET" : "POST"} /${word(next)}/${word(next)}?id=${below(1e5)}&q=${word(next)} HTTP/1.1`;
  return `${address} - - [${10 + below(18)}/Mar/2024:12:${10 + below(50)}:07 +0000] "${request}" ${below(9) ? 200 : 404} ${below(1e4)}`;
}).join("\n");

const LINE = /^(?<address>\S+) \S+ \S+ \[(?<time>[^\]]+)\] "(?<method>[A-Z]+) (?<url>\S+) [^"]*" (?<status>\d{3}) (?<size>\d+)$/gm;

export const iterations = 120;
export function run() {
  let sent = 0, parameters = 0;
  for (const { groups } of log.matchAll(LINE)) {
    if (groups.status === "200") sent += groups.size.length;
    for (const [, key, value] of groups.url.matchAll(/[?&]([^=&]+)=([^&]*)/g)) parameters += key.length + value.length;
  }
  return `${sent} ${parameters}`;
}
