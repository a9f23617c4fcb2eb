// Each object here is held only by the job queue, the registry of symbols or the running job.
let sum = 0;
let garbage;
const work = (item) => {
  garbage = new Array(300).fill(item);
  sum += item.i;
  if (item.i % 3 === 1) Promise.resolve({ i: item.i + 1 }).then(work);
};
const refs = [];
for (let i = 0; i < 3000; i++) {
  Promise.resolve({ i }).then(work);
  refs.push(new WeakRef({ i }));
  Symbol.for("name" + i);
  garbage = new Array(300).fill(i);
}
console.log(refs.every((ref, i) => ref.deref().i === i && Symbol.for("name" + i).description === "name" + i));
Promise.resolve().then().then().then(() => console.log(sum));
