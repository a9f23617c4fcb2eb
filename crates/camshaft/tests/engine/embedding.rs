//! What an embedder relies on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use camshaft::Runtime;
use camshaft::inspect::runtime_with;

use crate::modes;

#[test]
fn an_error_says_what_and_where() {
    let error =
        Runtime::new().eval_named::<()>("app.js", "function save(user) {\n  user.save();\n}\nsave({})").unwrap_err();
    assert_eq!(
        error.to_string(),
        "TypeError: user.save is not a function\n    at save (app.js:2:8)\n    at app.js:4:1"
    );
    assert_eq!(error.source_line(), Some(("  user.", "save();")));
}

#[test]
fn a_value_of_the_wrong_type_is_an_error() {
    assert_eq!(Runtime::new().eval::<f64>("'1'").unwrap_err().message(), "TypeError: Expected a number, but got \"1\"");
}

#[test]
fn a_host_error_is_catchable() {
    let mut js = Runtime::new();
    js.set_function("parse", |text: String| text.parse::<i32>()).unwrap();
    assert_eq!(
        js.eval::<String>("try { parse('x') } catch (e) { parse('4') + e.message }").unwrap(),
        "4invalid digit found in string"
    );
}

#[test]
fn a_host_panic_passes_every_handler_and_leaves_the_runtime_usable() {
    let mut js = Runtime::new();
    js.set_function("fail", || -> () { panic!("from the host") }).unwrap();
    let script =
        "var caught = false; [1].forEach(() => { try { fail() } catch { caught = true } finally { caught = true } })";
    assert!(catch_unwind(AssertUnwindSafe(|| js.eval::<()>(script))).is_err());
    assert!(!js.eval::<bool>("caught").unwrap());
}

#[test]
fn an_interrupt_stops_a_loop_in_every_tier() {
    for options in [modes::jitless(), modes::no_opt(), modes::deterministic()] {
        let mut js = runtime_with(options);
        let handle = js.interrupt_handle();
        let (started, wait) = std::sync::mpsc::channel();
        js.set_function("started", move || started.send(()).is_ok()).unwrap();
        let stopper = std::thread::spawn(move || wait.recv().map(|()| handle.interrupt()));
        assert!(js.eval::<()>("var seen = false; try { for (let i = 0; ; i = i + 1 | 0) if (i == 1e5) started() } finally { seen = true }").is_err());
        stopper.join().unwrap().unwrap();
        assert!(!js.eval::<bool>("seen").unwrap());
    }
}

#[test]
fn a_runtime_moves_to_a_thread_with_a_small_stack() {
    let mut js = Runtime::new();
    js.eval::<()>("function deep() { return deep() + 1 }").unwrap();
    let recurse = move || js.eval::<String>("try { deep() } catch (e) { e.name }");
    assert_eq!(
        std::thread::Builder::new().stack_size(256 << 10).spawn(recurse).unwrap().join().unwrap().unwrap(),
        "RangeError"
    );
}
