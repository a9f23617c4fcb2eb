// Run by Node. In cases.txt, it replaces the text under each line that starts with "> " by what its REPL shows.

const fs = require("node:fs");
const { inspect } = require("node:util");
const { runInThisContext } = require("node:vm");

const path = `${__dirname}/cases.txt`;
runInThisContext(fs.readFileSync(`${__dirname}/prelude.js`, "utf8"));
const cases = fs.readFileSync(path, "utf8").split("\n").filter((line) => line.startsWith("> "));
const shown = (line) => inspect(runInThisContext(`(${line.slice(2)})`), { showProxy: true });
fs.writeFileSync(path, cases.map((line) => `${line}\n${shown(line)}\n`).join(""));
