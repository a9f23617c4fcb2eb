const attempt = (f) => { try { return f(); } catch (error) { return `${error.name}: ${error.message}`; } };

class Shape {
  static count = 0;
  sides = 0;
  constructor(name) { this.name = name; new.target.last = name; Shape.count++; }
  describe() { return `${this.name} with ${this.sides} sides`; }
}
class Square extends Shape {
  sides = 4;
  describe() { return `${super.describe()}, all equal`; }
}
let text;
for (let i = 0; i < 3000; i++) text = new Square("square " + i).describe();
print(text, Shape.count, Square.last, Shape.last);

class Stack extends Array { get top() { return this[this.length - 1]; } }
print(Stack.of(1, 2, 3).map((x) => x * 2).top);
print(attempt(() => Shape("x")));
print(attempt(() => class extends 1 {}));
print(attempt(() => class extends (undeclared = Shape) {}));
print(attempt(() => class { [(Object.freeze({}).key = "k")]() {} }));
