// Each line has the number of jobs that something took, without and then with a `then` of the program's own.
async function measure(name, make) {
  let [jobs, isDone] = [0, false];
  const finish = (result) => ((isDone = true), console.log(name, jobs, JSON.stringify(result?.errors ?? result)));
  make().then(finish, finish);
  while (!isDone) await jobs++;
}
async function measureAll() {
  const inputs = () => [Promise.reject(1), Promise.resolve(2).then((n) => n), 3];
  for (const name of ["all", "allSettled", "any", "race"]) await measure(name, () => Promise[name](inputs()));
  await measure("none", () => Promise.any([Promise.reject(1)]));
  await measure("follow", () => new Promise((resolve) => resolve(Promise.resolve(4))));
  await measure("finally", () =>
    Promise.reject(5)
      .finally(() => Promise.resolve())
      .catch((n) => n),
  );
  await measure("own then", () => {
    const leader = Object.assign(Promise.resolve(6), { then: (resolve) => resolve("own") });
    const follower = new Promise((resolve) => resolve(leader));
    delete leader.then;
    return follower;
  });
}
measureAll().then(async () => {
  const { then } = Promise.prototype;
  let calls = 0;
  Promise.prototype.then = function (...handlers) {
    calls++;
    return then.apply(this, handlers);
  };
  await measureAll();
  console.log(calls);
});
