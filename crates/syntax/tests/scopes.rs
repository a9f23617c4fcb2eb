//! Where variables live. Each case is resolved twice: parsed at once, and resumed from the pre-parser's summary.

use camshaft_syntax::ast::{Function, FunctionBody, Stmt};
use camshaft_syntax::scope::Location;
use camshaft_syntax::{Arena, Options, Tree, parse_function, parse_script};

/// The function's own variables: in brackets if in a slot, with `=` if assigned, with `?` if they start as the hole.
fn describe(function: &Function, tree: &Tree) -> String {
    let FunctionBody::Parsed(code) = function.body else { panic!("the function was skipped") };
    let describe = |id| {
        let variable: &camshaft_syntax::scope::Variable = &tree.scopes[id];
        let marks =
            [(variable.is_assigned, "="), (variable.needs_hole, "?")].map(|(set, mark)| if set { mark } else { "" });
        let text = format!("{}{}", tree.names.display(variable.name), marks.concat());
        if matches!(variable.location, Location::Slot(_)) { format!("[{text}]") } else { text }
    };
    tree.scopes.variables_of(code.scope).map(describe).collect::<Vec<_>>().join(" ")
}

fn variables(source: &str) -> String {
    let (arena, source) = (Arena::new(), source.as_bytes());
    let [eager, lazy] = [false, true].map(|lazy| {
        let options = Options { lazy, ..Options::default() };
        let (program, tree) = parse_script(&arena, source, options).unwrap();
        let Stmt::Function(_, function) = program.body.body[0] else { panic!("expected a function") };
        let FunctionBody::Skipped(id) = function.body else { return describe(function, &tree) };
        let handle = tree.lazy_function(function, id, program.body.scope);
        let (function, tree) = parse_function(&arena, source, &handle, options).unwrap();
        describe(function, &tree)
    });
    assert_eq!(eager, lazy);
    eager
}

#[test]
fn only_captured_variables_get_slots() {
    assert_eq!(variables("function f(a, b, c) { return function (a) { return () => a + b + c++ } }"), "a [b] [c=]");
    assert_eq!(variables("function f() { return () => this }"), "[this]");
    assert_eq!(variables("function f(a) { with (o) a }"), "a");
}

#[test]
fn holes_are_only_for_uses_that_may_come_early() {
    assert_eq!(variables("function f() { let a = 1; a; b; let b; const c = c }"), "a b? c?");
}

#[test]
fn eval_exposes_what_it_can_see() {
    assert_eq!(variables("function f(a) { function g() { eval('') } }"), "[a=] [g=]");
}

#[test]
fn block_functions_are_hoisted_unless_that_conflicts() {
    assert_eq!(
        variables("function f(a) { { function a() {} function b() {} } { let c; { function c() {} } } }"),
        "a b="
    );
}

#[test]
fn parameters_are_mapped_only_if_arguments_escapes() {
    assert_eq!(
        variables("function f(a) { return g.apply(a, arguments) + arguments[arguments.length] }"),
        "a arguments"
    );
    assert_eq!(variables("function f(a) { arguments[0] = 1 }"), "[a=] arguments");
    assert_eq!(variables("function f(a) { (() => a++)(); return arguments[0] }"), "[a=] arguments");
}
