const show = (array) => console.log(JSON.stringify(array), Object.keys(array).length);
function rest(array, change) {
  const [, second = change(array), ...others] = array;
  return others;
}
show(rest([1, 2, 3, 4.5]));
show(rest([1, 2]));
show(rest([1, 2, , 4]));
show(rest([1, undefined, 3], (array) => array.push("more")));
show(rest([1, undefined, 3], (array) => (array.length = 0)));
show(rest([1, undefined, 3, 4, 5], (array) => Object.defineProperty(array, 2, { get: () => array.pop() })));
show(rest(new Set([1, 2, 3])));
show([0.5, ...[1, 2], ...[], ...["a"], ...[, 3], ..."bc"]);
