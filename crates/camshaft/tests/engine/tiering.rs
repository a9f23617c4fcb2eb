//! Functions move up through the tiers, and down again when what their code assumed stops being true.

use camshaft::Runtime;
use camshaft::inspect::{Event, Options, Tier, runtime_with, take_events};

use crate::modes;

fn runtime(options: Options) -> Runtime {
    let mut runtime = runtime_with(Options { record_events: true, ..options });
    // A built-in makes the calls, so that the function under test is not inlined into a caller.
    runtime
        .eval::<()>("function heat(f, ...args) { for (let i = 0; i < 3000; i++) Reflect.apply(f, undefined, args) }")
        .unwrap();
    runtime
}

/// What has happened to one function since the last look.
fn events_of(runtime: &mut Runtime, function: &str) -> Vec<Event> {
    let name = |event: &Event| match event {
        Event::Compiled(name, _)
        | Event::CompiledLoop(name)
        | Event::Deoptimized(name, _)
        | Event::Invalidated(name) => name.clone(),
    };
    take_events(runtime).into_iter().filter(|event| name(event) == function).collect()
}

#[test]
fn add_passes_through_every_tier_and_deoptimizes_for_each_new_type() {
    let mut js = runtime(modes::deterministic());
    let compiled = |tier| Event::Compiled("add".into(), tier);
    js.eval::<()>("function add(x, y) { return x + y }; heat(add, 1, 2)").unwrap();
    assert_eq!(events_of(&mut js, "add"), [Tier::Interpreter, Tier::Baseline, Tier::Optimized].map(compiled));
    assert_eq!(js.eval::<f64>("add(20, 22)").unwrap(), 42.0);
    assert_eq!(events_of(&mut js, "add"), []);

    assert_eq!(js.eval::<f64>("add(1.5, 2.25)").unwrap(), 3.75);
    assert_eq!(events_of(&mut js, "add"), [Event::Deoptimized("add".into(), "not a Smi")]);
    js.eval::<()>("heat(add, 0.5, 2)").unwrap();
    assert_eq!(js.eval::<f64>("add(0.25, 0.5) + add(1, 2)").unwrap(), 3.75);
    assert_eq!(events_of(&mut js, "add"), [compiled(Tier::Optimized)]);

    assert_eq!(js.eval::<String>("add(1, '2')").unwrap(), "12");
    assert_eq!(events_of(&mut js, "add"), [Event::Deoptimized("add".into(), "not a Number")]);
    js.eval::<()>("heat(add, 'a', 1)").unwrap();
    assert_eq!(
        js.eval::<String>("[add(1, 2), add(0.5, 1), add('a', 'b'), add(null, true)].join()").unwrap(),
        "3,1.5,ab,1"
    );
    assert_eq!(events_of(&mut js, "add"), [compiled(Tier::Optimized)]);
}

#[test]
fn the_background_thread_delivers_code() {
    let mut js = runtime(Options::default());
    js.eval::<()>("function square(x) { return x * x }").unwrap();
    while !events_of(&mut js, "square").contains(&Event::Compiled("square".into(), Tier::Optimized)) {
        js.eval::<()>("heat(square, 3)").unwrap();
    }
    assert_eq!(js.eval::<f64>("square(12)").unwrap(), 144.0);
}

#[test]
fn a_running_loop_enters_optimized_code() {
    let mut js = runtime(modes::deterministic());
    let source = "function sum() { let s = 0; for (let i = 0; i < 300; i++) for (let j = 0; j < 300; j++) s += i ^ j; return s } sum()";
    let expected: i32 = (0..300).flat_map(|i| (0..300).map(move |j| i ^ j)).sum();
    assert_eq!(js.eval::<i32>(source).unwrap(), expected);
    assert!(events_of(&mut js, "sum").contains(&Event::CompiledLoop("sum".into())));
}

#[test]
fn code_on_the_stack_is_left_when_its_assumption_breaks() {
    let mut js = runtime(modes::deterministic());
    let source = "
        function Shape() {}
        Shape.prototype.area = function () { return 1 };
        function twice(shape, between) { return shape.area() + (Reflect.apply(between, null, []), shape.area()) }
        heat(twice, new Shape, Function.prototype);";
    js.eval::<()>(source).unwrap();
    assert!(events_of(&mut js, "twice").contains(&Event::Compiled("twice".into(), Tier::Optimized)));
    js.eval::<()>("var shape = new Shape; heat(twice, shape, Function.prototype)").unwrap();
    events_of(&mut js, "twice");
    assert_eq!(js.eval::<f64>("twice(shape, () => { Shape.prototype.area = () => 10 })").unwrap(), 11.0);
    assert_eq!(events_of(&mut js, "twice"), [Event::Invalidated("twice".into())]);
}

#[test]
fn an_exit_from_inlined_calls_rebuilds_each_frame() {
    let mut js = runtime(modes::deterministic());
    let source = "
        function Box(value) { this.value = value + 1 }
        function inner(a, b) { return new Box(a).value * b }
        function outer(a) { return 100 + inner(a, 2) }
        heat(outer, 1); heat(outer, 2)";
    js.eval::<()>(source).unwrap();
    events_of(&mut js, "outer");
    assert_eq!(js.eval::<f64>("outer('4')").unwrap(), 182.0);
    assert_eq!(events_of(&mut js, "outer"), [Event::Deoptimized("outer".into(), "not a Smi")]);
}

#[test]
fn a_site_that_cannot_learn_stops_deoptimizing() {
    let mut js = runtime(modes::deterministic());
    js.eval::<()>(
        "function root(x) { return Math.sqrt(x) }; heat(root, 4); for (let i = 0; i < 10; i++) heat(root, '9')",
    )
    .unwrap();
    assert_eq!(events_of(&mut js, "root").iter().filter(|event| matches!(event, Event::Deoptimized(..))).count(), 1);
}

#[test]
fn a_function_is_compiled_only_when_it_is_called() {
    let mut js = runtime(modes::jitless());
    js.eval::<()>("function unused() {} function used() {} heat(used)").unwrap();
    let events = take_events(&mut js);
    assert!(events.contains(&Event::Compiled("used".into(), Tier::Interpreter)));
    assert!(events.iter().all(|event| matches!(event, Event::Compiled(name, Tier::Interpreter) if name != "unused")));
}

#[test]
fn a_handler_that_first_runs_late_is_compiled() {
    for (attempt, succeeds, throws) in
        [("JSON.parse(x)", "'1'", "'?'"), ("x()", "Object", "null"), ("new x", "Object", "isNaN")]
    {
        let mut js = runtime(modes::deterministic());
        let source =
            format!("function f(x) {{ try {{ return {attempt} }} catch {{ return 0 }} }}; heat(f, {succeeds})");
        js.eval::<()>(&source).unwrap();
        assert!(events_of(&mut js, "f").contains(&Event::Compiled("f".into(), Tier::Optimized)));
        js.eval::<()>(&format!("for (let n = 0; n < 3; n++) heat(f, {throws})")).unwrap();
        assert_eq!(events_of(&mut js, "f").last(), Some(&Event::Compiled("f".into(), Tier::Optimized)), "{attempt}");
        js.eval::<()>(&format!("heat(f, {throws})")).unwrap();
        assert_eq!(events_of(&mut js, "f"), [], "{attempt}");
    }
}
