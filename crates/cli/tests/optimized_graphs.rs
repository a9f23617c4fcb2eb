//! Source in, the optimizer's graph out.

use std::process::Command;

/// The last graph of the function `f`, once `call` has made it hot.
fn graph(source: &str, call: &str) -> String {
    let script = format!("{source}; for (let n = 0; n < 20000; n++) Reflect.apply(f, undefined, [{call}])");
    let arguments = ["--no-concurrent-recompilation", "--print-ir", "-e", &script];
    let output =
        String::from_utf8(Command::new(env!("CARGO_BIN_EXE_camshaft")).args(arguments).output().unwrap().stdout)
            .unwrap();
    let (_, last) = output.rsplit_once("[optimized graph for function: f]\n").expect("f is optimized");
    format!("{source}\n\n{}", last.split("\n\n").next().unwrap())
}

macro_rules! graphs {
    ($($name:ident: $source:literal, $call:literal;)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(graph($source, $call));
        }
    )*};
}

graphs! {
    small_integers_are_unboxed: "function f(x, y) { return x + y }", "1, 2";
    a_truncated_sum_wraps: "function f(x, y) { return (x + y + 1) | 0 }", "2e9, 2e9";
    checks_and_loads_are_shared: "function f(p) { return p.x * p.x + p.y * p.y }", "{ x: 0.5, y: 1.5 }";
    invariants_leave_a_loop: "function f(a) { let s = 0; for (let i = 0; i < a.length; i++) s += a[i]; return s }", "[0.5, 1.5]";
    a_method_is_inlined: "class P { constructor(x) { this.x = x } twice() { return this.x * 2 } } function f(x) { return new P(x).twice() }", "3";
    a_variable_written_once_is_a_constant: "var f = (() => { var scale; scale = 3; return function f(x) { return x * scale } })()", "2";
    code_that_never_ran_is_an_exit: "function f(x) { return x < 0 ? x.toString() : x }", "1";
}
