function add(x, y) {
  return x + y;
}
function unused() {
  return "never compiled";
}
print(add(1, 2));
