function at(array, index) {
  return array[index];
}
at([1, 2, 3], 0);
%OptimizeFunctionOnNextCall(at);
at([1, 2, 3], 1);
at([1, 2, 3], 3);
%DebugPrint(at);
