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

// The passes.
graphs! {
    an_object_that_does_not_escape_is_virtual: "function f(x, y) { const p = { x, y }; const sum = p.x + p.y; return sum * p.x }", "1, 2";
    a_closure_and_its_scope_are_virtual: "function f(x) { const bump = () => ++x; bump(); return bump() }", "1";
    objects_that_merge_are_sunk: "function f(x) { const p = x & 1 ? { v: x } : { v: 2 }; return p.v }", "n";
    ranges_remove_overflow_checks: "function f(x) { return ((x & 255) * 3 + 1) % 8 }", "n";
    ranges_remove_a_bounds_check: "function f(a, i) { return i >= 0 && i < a.length ? a[i] : 0 }", "[1, 2], n % 4 - 1";
    a_predicate_is_threaded: "function isDigit(c) { if (c < 48) return false; if (c > 57) return false; return true } function f(c) { return isDigit(c) ? 1 : 2 }", "n & 63";
    allocations_are_folded_and_need_no_barriers: "function f(x) { return { inner: { x } } }", "'s'";
    an_invariant_product_is_hoisted: "function f(p, k) { let s = 0; for (let i = 0; i < 4; i++) s ^= p.x * k; return s }", "{ x: 2 }, 3";
    a_store_is_forwarded_to_a_load: "function f(p, x) { p.x = x * x; return p.x + x * x }", "{ x: 1 }, 3";
    a_phi_of_an_integer_and_a_double_is_unboxed: "function f(x) { return (x & 1 ? x & 7 : 0.5) * 1.5 }", "n";
    constants_are_folded: "function f(x) { const k = 6, mask = k * 7 + 1; return mask > 40 ? x & mask : x }", "n";
    unused_values_are_removed: "function f(x, y) { const unused = (x ^ y) << 2; return x & y }", "1, 2";
}

// Inlining.
graphs! {
    a_polymorphic_call_is_split: "class A { m(x) { return x & 1 } } class B { m(x) { return x | 2 } } function f(o, x) { return o.m(x) }", "n & 1 ? new A : new B, 3";
    a_bound_function_is_inlined: "const g = function (a, b) { return a - b }.bind(null, 7); function f(x) { return g(x) }", "1";
    a_spread_of_rest_arguments_is_inlined: "function g(a, b, c) { return a - b - c } function relay(...all) { return g(7, ...all) } function f(x, y) { return relay(x, y) }", "1, 2";
    an_array_method_is_inlined_with_its_callback: "function f(a, k) { return a.some(x => x > k) }", "[1, 2], n & 3";
    a_getter_is_inlined: "class P { x = 2; get twice() { return this.x * 2 } } function f(p) { return p.twice }", "new P";
    a_super_call_is_inlined: "class A { m(x) { return x & 1 } } class B extends A { m(x) { return super.m(x) | 2 } } function f(o, x) { return o.m(x) }", "new B, 3";
    has_and_get_share_one_look_up: "const map = new Map([[1, 2]]); function f(m, k) { return m.has(k) ? m.get(k) : 0 }", "map, n & 1";
    a_catch_block_that_has_run_is_compiled: "function g(x) { if (x & 1) throw x; return x } function f(x) { try { return g(x) } catch (e) { return e | 2 } }", "n";
}
