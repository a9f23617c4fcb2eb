const array = [1, 2, 3];
%DebugPrint(array);
array.push(4.56);
array.push("x");
array[9] = 1;
