const resource = (name, fails) => ({ [Symbol.dispose]() { print("dispose", name); if (fails) throw name; } });

try {
  using a = resource("a", true), nothing = null;
  using b = resource("b");
  throw "body";
} catch (error) {
  print(error.name, error.error, error.suppressed);
}

for (using each of [resource("first"), resource("second"), resource("never")]) if (each) continue;

(async () => {
  await using stack = new AsyncDisposableStack();
  stack.defer(async () => print("deferred"));
  stack.use(resource("used"));
  return "result";
})().then(print);
