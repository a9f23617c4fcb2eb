// Each string that was read on the way keeps its text while later ones grow in the same memory.
const hash = (text) => [...text].reduce((hash, each) => (hash * 31 + each.charCodeAt(0)) | 0, 0);
let text = "";
let total = 0;
const kept = [];
for (let i = 0; i < 60000; i++) {
  text += i === 50000 ? "→" : i % 10;
  if (i % 3 === 0) text += text.slice(-2) + ",";
  total += text.charCodeAt(text.length - 1);
  if (i % 12000 === 999) {
    const [fork, tail] = [text + "fork", text.slice(100) + "tail"];
    kept.push(text, fork, tail);
    total += (i % 24000 === 999 ? [fork, tail] : [tail, fork]).reduce((sum, each) => sum + each.charCodeAt(0), 0);
  }
}
console.log(
  text.length,
  total,
  hash(kept.map((each) => each.length + each.slice(0, 9) + each.slice(-9)).join()),
  hash(text),
);
