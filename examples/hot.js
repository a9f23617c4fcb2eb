function square(x) {
  return x * x;
}
function sum(limit) {
  let total = 0;
  for (let i = 0; i < limit; i++) total += square(i & 15);
  return total;
}
print(sum(100000));
