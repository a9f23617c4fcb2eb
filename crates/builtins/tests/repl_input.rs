//! Inputs of a REPL share the global scope, and may `await`.

use camshaft_runtime::{Options, Promise, Source, Vm};

/// What each input of one session comes to.
fn session(inputs: &[&str]) -> Vec<String> {
    let mut vm = Vm::new(&camshaft_builtins::LIBRARY, Options::default());
    let run = |vm: &mut Vm, input: &str| {
        let Ok(promise) = vm.attempt(|vm| vm.run_repl_input(Source::new("repl", input.as_bytes()))).ok()? else {
            return Some("rejected at once".into());
        };
        vm.run_jobs().ok()?;
        let (Ok(outcome) | Err(outcome)) = promise.downcast::<Promise>()?.settlement()?;
        Some(outcome.to_string(vm).ok()?.chars(vm).to_string())
    };
    inputs.iter().map(|input| vm.enter(|vm| run(vm, input)).expect("the input settles")).collect()
}

#[test]
fn declarations_become_globals() {
    let inputs = [
        "let x = await 1; var y = await 2; function f() { return x + y }",
        "for (let i = 0; i < 2; i++) x += await f()",
        "class C {} [f(), globalThis.y, globalThis.x, this === globalThis, C.name]",
        "Promise.resolve(1)",
        "1 +",
    ];
    assert_eq!(session(&inputs), ["", "10", "12,2,,true,C", "[object Promise]", "rejected at once"]);
}

#[test]
fn a_failed_initializer_frees_its_name() {
    let inputs =
        ["function f() { return b } let a = 1, b = await Promise.reject('no')", "f()", "const b = 2", "a + f()"];
    assert_eq!(session(&inputs), ["no", "ReferenceError: Cannot access 'b' before initialization", "", "3"]);
}
