// New objects that only old ones point to survive, whichever kind of slot holds them.
const churn = () => { for (let i = 0; i < 150000; i++) churn.last = { i }; };
const fresh = (i) => ({ text: "value " + i });
const large = new Array(20000).fill(null), queue = new Array(5000).fill(0).map((_, i) => fresh(i)), record = { a: 0 }, table = {};
let captured;
var global;
for (let i = 0; i < 40; i++) record["p" + i] = table["k" + i] = 0;
delete table.k0;
const fill = (round) => {
  for (let i = round; i < large.length; i += 7) large[i] = fresh(i);
  for (let i = 0; i < 1000; i++) queue.push(fresh(5000 + round * 1000 + i)), queue.shift();
  record.a = fresh(1), record.p20 = fresh(2), table.k5 = fresh(3), captured = fresh(4), global = fresh(5);
};
churn();
for (let round = 0; round < 7; round++) fill(round), churn();
console.log(large.every((each, i) => each.text === "value " + i), queue.every((each, i) => each.text === "value " + (7000 + i)));
console.log([record.a, record.p20, table.k5, captured, global].map((each) => each.text).join());
