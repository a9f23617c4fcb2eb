function getX(point) {
  return point.x;
}
getX({ x: 1, y: 2 });
getX({ x: 3, y: 4 });
getX({ y: 5, x: 6 });
print(%HaveSameMap({ x: 1, y: 2 }, { y: 2, x: 1 }));
