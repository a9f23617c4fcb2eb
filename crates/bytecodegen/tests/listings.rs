//! Snapshots of the code for the constructs whose quality decides the engine's speed.

use std::fmt::Write;

use camshaft_bytecode::{Constant, FunctionLiteral, Listing};
use camshaft_bytecodegen::{Options, ParserOptions, compile_function, compile_script};

/// Lists the functions inside `literal`, depth first.
fn list_inner(source: &[u8], literal: &FunctionLiteral, options: Options, out: &mut String) {
    for constant in &compile_function(source, literal, options).unwrap().constants {
        if let Constant::Function(inner) = constant {
            let bytecode = compile_function(source, inner, options).unwrap();
            writeln!(out, "[{}]\n{}", inner.name, Listing(&bytecode)).unwrap();
            list_inner(source, inner, options, out);
        }
    }
}

/// The listing of a script's functions, which must not depend on whether they were compiled lazily.
fn listing(source: &str) -> String {
    let [eager, lazy] = [false, true].map(|lazy| {
        let (options, mut out) = (
            Options { parser: ParserOptions { lazy, ..Default::default() }, ..Default::default() },
            format!("{source}\n\n"),
        );
        list_inner(source.as_bytes(), &compile_script(source.as_bytes(), options).unwrap(), options, &mut out);
        out
    });
    assert_eq!(eager, lazy);
    eager
}

macro_rules! listings {
    ($($name:ident: $source:literal,)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(listing($source)) });
        }
    )*};
}

listings! {
    counted_loop: "function sum(a) { var s = 0; for (var i = 0; i < a.length; i++) s += 2 * a[i]; return s }",
    operands_are_copied_only_before_assignment: "function f(a, b) { a = a + b; b = a + (a = 1); a = a++; return g(a, b++) }",
    conditions: "function f(x) { return typeof x == 'string' && x !== 'a' || !(x == null || 0 < x) ? 1 << 4 : -1 }",
    switch_table: "function f(x) { switch (x) { case 1: case 2: return 1; case 4: break; case 5: case 1e6: x++ } }",
    closures: "function f(a) { let n = a; return [() => n++, function () { return late }]; const late = 0 }",
    arguments_stay_in_the_frame: "function f(a) { return arguments.length ? g.apply(this, arguments) : arguments[a] }",
    finally_block: "function f() { while (true) try { if (a()) break; return b() } finally { c() } }",
    literals: "function f(x) { return { a: [1, 'b'], x, m() {}, [x]: [x, ...x] } }",
    generator_resumes_through_the_loop_head: "function* f(n) { while (n) n = yield n }",
    class_with_fields: "function f(B) { return class extends B { #p = 1; constructor() { super(); this.#p++ } } }",
}
