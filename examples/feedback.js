function add(x, y) {
  return x + y;
}
add(1, 2);
%DebugPrint(add);
add(1.1, 2.2);
%DebugPrint(add);
