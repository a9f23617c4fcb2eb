//! The natives and traces that the talks do not show.

use crate::{pinned, shell, with_natives};

pinned! {
    objects: "", "class P { #secret = 1; x = 0.5; get y() {} } const p = new P(); new P().z = 1; %DebugPrint(p);
        const d = { a: 1, b: 2 }; delete d.a; %DebugPrint(d); %DebugPrint(new Uint8ClampedArray(2));";
    contents: "", "%DebugPrint(new Proxy([], {})); %DebugPrint(new Map([[1, 'a']])); %DebugPrint(new Set([0.5]));
        (function (a) { a = 3; %DebugPrint(arguments); })(1, 2);";
    caches_of_calls: "--trace-ic", "function C() {} function f() { C(); return new C() instanceof C; } f();";
    strings_and_primitives: "", "const s = 'a string that is long enough', rope = s + 'é\\u1234';
        [s, rope, s.slice(2), 1, -0, 2n, Symbol('s'), null].forEach(each => %DebugPrint(each));";
    every_kind_of_slot: "", "function f(o, k) { o.y = o.x < 1 ? [o[k]] : { k }; return o instanceof Object && String(k); }
        f({ x: 0 }, 'x'); f({ a: 1, x: 2 }, 'x'); %DebugPrint(f);";
    caches: "--trace-ic", "[{ x: 1 }, { a: 1, x: 1 }, { b: 1, x: 1 }, { c: 1, x: 1 }, {}].forEach(function get(o) { return o.x; });";
    loops_enter_optimized_code: "--trace-osr", "function f() { for (let i = 0; i < 5; i++) if (i == 2) %OptimizeOsr(); } f();";
    a_broken_assumption_deoptimizes_lazily: "--trace-deopt-verbose", "var k = 1; function g(n) { if (n) k = n; } %NeverOptimizeFunction(g);
        function inner(n) { g(n); return k + n; } function f(n) { return inner(n); } f(0); %OptimizeFunctionOnNextCall(f); f(0); print(f(2));";
}

#[test]
fn statuses() {
    let script = "function f(now) { if (now) %DeoptimizeNow(); return %GetOptimizationStatus(f); }
        const show = (...inside) => print(%GetOptimizationStatus(f), ...inside);
        show(); show(f()); %CompileBaseline(f); show(f()); %OptimizeFunctionOnNextCall(f); show(); show(f()); show(f(true));
        %OptimizeFunctionOnNextCall(f); f(); %DeoptimizeFunction(f); show();
        %NeverOptimizeFunction(f); %OptimizeFunctionOnNextCall(f); show(f()); print(%GetOptimizationStatus(Math.abs));";
    let expected = "131073\n65 33857\n16385 82945\n16513\n41 3113\n16385 50177\n16385\n16387 82947\n1\n";
    assert_eq!(with_natives("", script), expected);
}

#[test]
fn questions() {
    let script = "const d = { a: 1, b: 2 }; delete d.a; const written = [1, 2]; written[0] = 0;
        print(%HaveSameMap({ a: 1 }, { a: 2 }), %HasFastProperties({}), %IsSmi(1), %HasSmiElements([1]), %HasDoubleElements([0.5]),
            %HasObjectElements([d]), %HasHoleyElements([, 1]), %HasPackedElements([]), %HasCowElements([1]), %HasFixedInt8Elements(new Int8Array(1)));
        print(%HaveSameMap({ a: 1 }, { b: 2 }), %HasFastProperties(d), %IsSmi(-0), %HasSmiElements([0.5]), %HasDoubleElements([1]),
            %HasObjectElements([1]), %HasHoleyElements([1]), %HasDictionaryElements([]), %HasCowElements(written), %HasFixedInt8Elements([]));";
    assert_eq!(with_natives("", script), format!("{}\n{}\n", ["true"; 10].join(" "), ["false"; 10].join(" ")));
}

#[test]
fn cleared_feedback_starts_again() {
    let script = "function f(o) { const a = [1]; a[0] = o.x; return a; } const old = f({ x: 0.5 }); %OptimizeFunctionOnNextCall(f); f({ x: 0.5 });
        %ClearFunctionFeedback(f); %CollectGarbage(); old.push('s'); print(%HasSmiElements(f({ x: 1 })));";
    assert_eq!(with_natives("", script), "true\n");
}

#[test]
fn a_wrong_argument_throws() {
    let names = "EnsureFeedbackVectorForFunction PrepareFunctionForOptimization OptimizeFunctionOnNextCall OptimizeOsr CompileBaseline \
        NeverOptimizeFunction DeoptimizeFunction ClearFunctionFeedback HaveSameMap HasFastProperties HasSmiElements GetOptimizationStatus";
    for name in names.split_whitespace() {
        let attempt = |arguments| format!("try {{ %{name}({arguments}); }} catch (e) {{ print(e.name); }}");
        assert_eq!(
            with_natives("", &["-1", "null, 1", "1, 2, 3"].map(attempt).concat()),
            "TypeError\n".repeat(3),
            "{name}"
        );
    }
}

#[test]
fn a_malformed_call_is_an_early_error() {
    for (call, message) in [
        ("%DefineElement(1, 2, 3)", "%DefineElement is not defined"),
        ("%HasFixedElements([])", "%HasFixedElements is not defined"),
        ("%DebugPrint(...[1])", "The arguments of %DebugPrint cannot be spread"),
        ("%HaveSameMap({}, ...[{}])", "The arguments of %HaveSameMap cannot be spread"),
    ] {
        for source in [call.into(), format!("function never() {{ {call} }}")] {
            let script = format!("try {{ eval('print(1); {source}') }} catch (e) {{ print(e) }}");
            assert_eq!(with_natives("", &script), format!("SyntaxError: {message}\n"));
        }
    }
    assert_eq!(shell(["-e", "try { eval('%DebugPrint(1)') } catch (e) { print(e.name) }"]), "SyntaxError\n");
}

#[test]
fn each_failed_check_has_its_reason() {
    let cases = [
        ("a + b", "1, 2", "2 ** 30, 2 ** 30", "overflow"),
        ("a * b", "1, 2", "0, -1", "minus zero"),
        ("a.x", "{ x: 1 }", "{ y: 1 }", "wrong map"),
        ("a[b]", "[1], 0", "[1], 1", "out of bounds"),
        ("a[b]", "[1, , 2], 0", "[1, , 2], 1", "hole"),
    ];
    for (body, usual, other, reason) in cases {
        let script = format!(
            "function f(a, b) {{ return {body}; }} f({usual}); %OptimizeFunctionOnNextCall(f); f({usual}); f({other});"
        );
        let expected = format!("[bailout (kind: deopt-eager, reason: {reason}): begin. deoptimizing <JSFunction f> ");
        assert!(with_natives("--trace-deopt", &script).starts_with(&expected), "{script}");
    }
}

#[test]
fn baseline_code_is_listed_under_its_bytecode() {
    let script =
        "function f(x) { switch (x) { case 0: case 1: case 2: case 3: case 4: return x + 1; } } %CompileBaseline(f);";
    let printed = with_natives("--print-baseline-code --trace-baseline", script);
    for part in
        ["<JSFunction f> (target BASELINE)", "-- prologue", "AddSmi r0, a0, 1, [", "  case 0x", "; slow path of AddSmi"]
    {
        assert!(printed.contains(part), "{part}: {printed}");
    }
    assert!(!printed.contains("(bad)"), "{printed}");
}

#[test]
fn debug_print_shows_what_an_object_holds() {
    for (value, part) in [
        ("function (a, b = 1, ...c) {}", "formal_parameter_count: 2\n"),
        ("(f => (f(), f))(function* () {})", "formal_parameter_count: 0\n"),
        ("new Int16Array([-2, -2, 3])", "0-1: -2\n           2: 3\n"),
        ("new Float16Array([-0, 1.5])", "0: -0\n           1: 1.5\n"),
        ("new BigUint64Array([-1n])", "0: 18446744073709551615\n"),
        ("(a => (a.buffer.transfer(), a))(new Int8Array(2))", "values: {\n }"),
        ("new WeakMap([[Object, 1]])", "<JSFunction Object> => <Smi 1>"),
        ("(({ proxy, revoke }) => (revoke(), proxy))(Proxy.revocable(print, {}))", "revoked"),
        ("(function (a) { a = 2; return Object.seal(arguments); })(1)", "0: <Smi 2> (mapped to a parameter)"),
    ] {
        let printed = with_natives("", &format!("%DebugPrint({value})"));
        assert!(printed.contains(part), "{value}: {printed}");
    }
}

#[test]
fn an_inlined_call_counts_as_a_frame() {
    let script = "function probe(now) { if (now) { print(%GetOptimizationStatus(inner)); %OptimizeOsr(3); } }
        function inner(now) { probe(now); } function outer(now) { inner(now); } %NeverOptimizeFunction(probe);
        outer(); %OptimizeFunctionOnNextCall(outer, 'concurrent'); (function looping() { outer(true); })();";
    let printed = with_natives("--trace-opt", script);
    assert!(printed.contains("\n3137\n") && printed.contains("marking <JSFunction looping>"), "{printed}");
}
