//! The REPL, typed at as a user types.

mod terminal;

use std::path::Path;

use terminal::Terminal;

const CTRL_A: &str = "\x01";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";

fn start() -> Terminal {
    Terminal::start(&[], &[])
}

/// Enters each line, and checks the reply.
#[track_caller]
fn converse(terminal: &mut Terminal, exchanges: &[(&str, &str)]) {
    for (line, reply) in exchanges {
        assert_eq!(terminal.enter(line), *reply, "{line}");
    }
}

#[test]
fn values_are_shown_and_variables_kept() {
    let mut terminal = start();
    converse(
        &mut terminal,
        &[
            ("const list = [1, 'é']", "undefined"),
            ("", ""),
            ("new Map([[list, class A {}]])", "Map(1) { [ 1, 'é' ] => [class A] }"),
            (&format!("2{CTRL_A}1 + "), "3"),
            ("Promise.resolve(1)", "Promise { 1 }"),
        ],
    );
    terminal.press(CTRL_D);
    assert_eq!(terminal.exit_code(), Some(0));
}

#[test]
fn a_brace_starts_an_object_if_it_can() {
    converse(
        &mut start(),
        &[
            ("{a: 1}", "{ a: 1 }"),
            ("{a: 1};", "1"),
            ("{ let a = 2; a }", "2"),
            ("{a: 1, b: 2,", ""),
            ("c: 3} // comment", "{ a: 1, b: 2, c: 3 }"),
            ("{a: print('once') + (() => { throw 1 })()}", "once\nUncaught 1"),
            ("/* first */ {a: 1}.a", "1"),
        ],
    );
    let reply = start().enter("{a: 1}); print(6 * 7); ({}");
    assert!(reply.contains(":1:7: SyntaxError") && !reply.contains("42"), "{reply}");
}

#[test]
fn an_input_goes_on_until_it_is_complete() {
    let mut terminal = start();
    converse(&mut terminal, &[("function f() { // }", ""), ("return `a", ""), ("", ""), ("}` }", "undefined")]);
    converse(&mut terminal, &[("f() +", ""), ("/[(]/.source", "'a\\n\\n}[(]'"), ("[1,", "")]);
    terminal.press(CTRL_C);
    terminal.prompt();
    assert_eq!(terminal.enter("2"), "2");
    assert!(terminal.enter("f('open").contains("SyntaxError"));
}

#[test]
fn lines_that_are_typed_ahead_all_run() {
    let mut terminal = start();
    terminal.press("let n = 20\rn++\rn * 2\r");
    terminal.wait_for("42\r\n");
}

#[test]
fn errors_do_not_end_the_session() {
    converse(
        &mut start(),
        &[
            ("null.x", "Uncaught TypeError: Cannot read properties of null (reading 'x')\n    at <input 1>:1:6"),
            ("1 +* 2", "<input 2>:1:4: SyntaxError: Unexpected token '*'\n1 +* 2\n   ^"),
            ("throw { code: 1 }", "Uncaught { code: 1 }"),
            ("void Promise.reject(2)", "undefined\nUncaught 2"),
            ("let x = await Promise.reject(3)", "Uncaught 3"),
            ("let x = 4; x", "4"),
        ],
    );
}

#[test]
fn await_runs_timers() {
    converse(
        &mut start(),
        &[
            ("const x = await new Promise(resolve => setTimeout(resolve, 1, 5))", "undefined"),
            ("{x: await x}", "{ x: 5 }"),
            ("await new Promise(() => {})", "the input is suspended at an await that no timer is left to settle"),
        ],
    );
}

#[test]
fn timers_fire_at_the_prompt() {
    let mut terminal = start();
    terminal.submit("setTimeout(() => { setTimeout(print, 1, 6 * 7); throw 'up' }, 1)");
    terminal.wait_for("Uncaught \"up\"");
    terminal.wait_for("42");
}

#[test]
fn ctrl_c_stops_what_is_running_and_keeps_the_state() {
    let mut terminal = start();
    terminal.enter("let n = 0; const started = () => print(++n + ' started')");
    for (count, runaway) in (1..).zip([
        "started(); for (;;) try { for (;;); } catch {} finally {}",
        "started(); for (;;) await 0",
        "started(); for (;;) try { readline() } catch {}",
        "started(); await new Promise(resolve => setTimeout(resolve, 1e9))",
    ]) {
        terminal.submit(runaway);
        terminal.wait_for(" started");
        terminal.press(CTRL_C);
        assert!(terminal.prompt().contains("interrupted"), "{runaway}");
        assert_eq!(terminal.enter("n"), count.to_string());
    }
}

#[test]
fn ctrl_c_stops_a_timer_and_is_harmless_with_nothing_to_stop() {
    let mut terminal = start();
    terminal.press(CTRL_C);
    terminal.prompt();
    assert_eq!(terminal.enter("(() => 1)()"), "1");
    terminal.submit("setTimeout(() => { print('started'); for (;;); })");
    terminal.wait_for("started");
    terminal.press(CTRL_C);
    terminal.wait_for("interrupted");
}

#[test]
fn quit_ends_the_session_from_an_input_or_a_timer() {
    for line in [
        "quit(7)",
        "setTimeout(quit, 0, 7)",
        "setTimeout(quit, 50, 7)",
        "await new Promise(() => setTimeout(quit, 0, 7))",
    ] {
        let mut terminal = start();
        terminal.submit(line);
        assert_eq!(terminal.exit_code(), Some(7), "{line}");
    }
}

#[test]
fn a_script_can_read_the_terminal() {
    let mut terminal = start();
    terminal.submit("write('name' + '?'); readline()");
    terminal.wait_for("name?");
    terminal.press("Ada\r");
    assert_eq!(terminal.prompt(), "Ada\n'Ada'");
}

#[test]
fn tab_completes_without_running_anything() {
    let mut terminal = start();
    terminal.enter("let runs = 0; const lexical = { inner: { text: 'abc' }, get getter() { runs++; return Math } }");
    terminal.enter("const proxy = new Proxy({}, new Proxy({}, { get() { runs++ } })), call = () => (runs++, Math)");
    converse(
        &mut terminal,
        &[("lexi\t.inn\t?.te\t.toUpp\t()", "'ABC'"), ("1 + parseFl\t(lexical.inner.text.len\t)", "4")],
    );
    for line in ["// lexical.getter.ab\t", "// proxy.a\t", "// proxy.a.b\t", "// call().ab\t"] {
        terminal.enter(line);
    }
    assert_eq!(terminal.enter("runs"), "0");
    terminal.press("Math.log\t\t");
    terminal.wait_for("log1p");
}

#[test]
fn history_outlasts_the_session() {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("repl-history");
    _ = std::fs::remove_file(&file);
    let environment = [("CAMSHAFT_HISTORY", file.to_str().unwrap())];
    converse(&mut Terminal::start(&[], &environment), &[("[1,", ""), ("2]", "[ 1, 2 ]")]);
    assert_eq!(Terminal::start(&[], &environment).enter(UP), "[ 1, 2 ]");
    assert_eq!(start().enter(UP), "");

    let mut terminal = Terminal::start(&[], &[("CAMSHAFT_HISTORY", file.join("below a file").to_str().unwrap())]);
    assert!(terminal.enter("1").contains("cannot keep history"));
    assert_eq!(terminal.enter("2"), "2");
}

#[test]
fn values_have_colours_unless_refused() {
    let mut terminal = Terminal::start(&[], &[("NO_COLOR", "")]);
    assert_eq!(terminal.enter("[1, 'a', null]"), "[ \x1b[33m1\x1b[39m, \x1b[32m'a'\x1b[39m, \x1b[1mnull\x1b[22m ]");
    assert_eq!(terminal.enter("Array(7).fill(0)").lines().count(), start().enter("Array(7).fill(0)").lines().count());
}

#[test]
fn bytecode_is_listed_when_a_function_is_first_called() {
    let mut terminal = Terminal::start(&["-d"], &[]);
    assert!(!terminal.enter("function foo(x,y) { return x+y; }").contains("function: foo"));
    let reply = terminal.enter("foo(2,3)");
    assert!(reply.contains("[generated bytecode for function: foo") && reply.ends_with("\n5"), "{reply}");
    assert!(!reply.contains("Async") && !reply.contains("CreateArray"), "{reply}");
}

#[test]
fn a_module_can_be_imported_shown_and_completed() {
    converse(
        &mut start(),
        &[
            (
                "const m = await import('./tests/files/exports.mjs'); m",
                "[Module: null prototype] { answer: { value: 42 } }",
            ),
            ("m.ans\t.val\t", "42"),
        ],
    );
}

#[test]
fn natives_can_be_called_at_the_prompt() {
    let mut terminal = Terminal::start(&["--allow_natives_syntax"], &[]);
    let reply = terminal.enter("const array = [1, 2, 3]; %DebugPrint(array);");
    assert!(reply.contains("[PACKED_SMI_ELEMENTS (COW)]"), "{reply}");
    converse(&mut terminal, &[("%IsSmi(", ""), ("array[0])", "true"), ("%IsS\t(5 %arra\t[1])", "true")]);
}

#[test]
fn a_binding_can_be_declared_again() {
    converse(
        &mut Terminal::start(&["--allow-natives-syntax"], &[]),
        &[
            ("const k = 1; let n = 0; class C {}; function f() { n++; return k }", "undefined"),
            ("f(); f(); %OptimizeFunctionOnNextCall(f); [f(), %GetOptimizationStatus(f)]", "[ 1, 41 ]"),
            ("const k = 2; const n = 7; class C { x = k }; new C()", "C { x: 2 }"),
            ("try { f() } catch (e) { e.message }", "'Assignment to constant variable.'"),
            ("let n = 0; f()", "2"),
            ("let failed = (() => { throw 1 })()", "Uncaught 1"),
            ("var failed = 3; failed", "3"),
        ],
    );
    let mut terminal = start();
    terminal.enter("const k = 1");
    assert!(terminal.enter("var k").contains("already been declared"));
}

#[test]
fn a_suspended_input_initializes_only_its_own_bindings() {
    let mut terminal = start();
    terminal.enter("let go; const [kept, replaced] = await new Promise(resolve => go = resolve)");
    converse(
        &mut terminal,
        &[
            ("const replaced = 'new'", "undefined"),
            ("go([1, 'old'])", "undefined"),
            ("[kept, replaced, 'kept' in globalThis]", "[ 1, 'new', false ]"),
        ],
    );
}

#[test]
fn every_form_of_await_suspends() {
    converse(
        &mut start(),
        &[
            ("for await (const x of [Promise.resolve(1)]) x", "1"),
            ("{ await using r = { async [Symbol.asyncDispose]() { print('gone') } } }", "gone\nundefined"),
            ("class C extends (await Object) { [await 'k'] = 1 }; new C().k", "1"),
            ("(async () => await 1)()", "Promise { 1 }"),
        ],
    );
}

#[test]
fn the_last_value_is_kept_until_its_name_is_taken() {
    converse(&mut start(), &[("20", "20"), ("_ + 1", "21"), ("throw 0", "Uncaught 0"), ("_ * 2", "42")]);
    converse(&mut start(), &[("1", "1"), ("_ = 'mine'; 2", "2"), ("3", "3"), ("_", "'mine'")]);
}

#[test]
fn scripts_can_come_before_the_prompt() {
    let mut terminal = Terminal::start(&["--shell", "-e", "const x = 1; throw x"], &[]);
    assert_eq!(terminal.enter("x"), "1");
    terminal.submit(".exit");
    assert_eq!(terminal.exit_code(), Some(0));
}
