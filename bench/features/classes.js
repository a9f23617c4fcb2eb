// Constructors, fields, inheritance, polymorphic methods and `instanceof`.
import { atTwoSizes, integers } from "../data.js";

class Shape {
  static made = 0;
  visible = true;
  constructor(id) {
    this.id = id;
    Shape.made++;
  }
  weight() {
    return this.visible ? this.area() : 0;
  }
}

class Circle extends Shape {
  constructor(id, radius) {
    super(id);
    this.radius = radius;
  }
  area() {
    return 3 * this.radius ** 2;
  }
}

class Rectangle extends Shape {
  constructor(id, width, height) {
    super(id);
    this.width = width;
    this.height = height;
  }
  area() {
    return this.width * this.height;
  }
}

class Square extends Rectangle {
  constructor(id, side) {
    super(id, side, side);
  }
}

export const iterations = 150;
export const run = atTwoSizes(2000, integers, (sizes) => {
  const shapes = [];
  for (const size of sizes) {
    if (size % 3 === 0) shapes.push(new Circle(size, size % 50));
    else shapes.push(size % 3 === 1 ? new Rectangle(size, size % 7, 9) : new Square(size, size % 11));
  }
  let total = 0;
  for (const shape of shapes) total += shape.weight() + (shape instanceof Rectangle ? 1 : 0);
  return total;
});
