function add(x, y) {
  return x + y;
}
add(1, 2);
%OptimizeFunctionOnNextCall(add);
add(1, 2);
add(1.1, 2.2);
