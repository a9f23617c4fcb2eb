const log = [];
(async () => { log.push("start"); await null; log.push("await"); return Promise.resolve(); })().then(() => log.push("returned"));
Promise.resolve().then(() => log.push(1)).then(() => log.push(2)).then(() => log.push(3)).then(() => log.push(4)).then(() => log.push(5));
log.push("script");

async function* numbers(limit) {
  for (let i = 0; i < limit; i++) yield i % 2 ? i : Promise.resolve(i);
}

(async () => {
  let sum = 0;
  for await (const number of numbers(3000)) sum += number;
  print(log.join(), sum);
  print(await Array.fromAsync(numbers(4), async (x) => x * x));
  print(JSON.stringify(await Promise.allSettled([1, Promise.reject(2), { then: (resolve) => resolve(3) }])));
  print(await Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => error.errors));
  const queued = numbers(2);
  print(JSON.stringify(await Promise.all([queued.next(), queued.return("end"), queued.next()])));
})();
