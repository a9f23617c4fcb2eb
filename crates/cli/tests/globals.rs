//! The globals that scripts written for `d8` expect, and the ways in which the shell is given its scripts.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The exit code, the standard output and the standard error of a run in `tests/files`, with `input` piped in.
fn run(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_camshaft"));
    command.args(arguments).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"));
    let mut shell = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    shell.stdin.take().unwrap().write_all(input).unwrap();
    let output = shell.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// Checks what a script prints, also with a collection at every allocation.
#[track_caller]
fn prints(script: &str, expected: &str) {
    for flags in [&[][..], &["--gc-interval=1", "--verify-heap"]] {
        assert_eq!(run(&[flags, &["-e", script]].concat(), b""), (0, expected.into(), String::new()), "{flags:?}");
    }
}

#[test]
fn text_goes_to_its_stream() {
    let result = run(&["-e", "write('a', 1); write('b'); print(); printErr('c', 2); write(version())"], b"");
    assert_eq!(result, (0, format!("a 1b\n{}", env!("CARGO_PKG_VERSION")), "c 2\n".into()));
}

#[test]
fn files_are_read_as_text_or_bytes() {
    prints(
        "print(read('é.txt'), new Uint8Array(read('é.txt', 'binary')), new Uint8Array(readbuffer('latin1.txt')))",
        "é 195,169 233\n",
    );
}

#[test]
fn loaded_scripts_run_at_once_and_their_jobs_later() {
    prints(
        "var n = 0; (() => load('counts.js', 'counts.js'))(); print(n); try { load('é.txt') } catch (e) { print(e.stack) }",
        "2\nReferenceError: é is not defined\n    at é.txt:1:1\n    at -e:1:70\njob\njob\n",
    );
}

#[test]
fn lines_are_read_until_the_end() {
    let result = run(&["-e", "print(JSON.stringify([1, 2, 3, 4].map(() => readline())))"], b"a\r\n\nb");
    assert_eq!(result.1, "[\"a\",\"\",\"b\",null]\n");
}

#[test]
fn bad_arguments_throw() {
    for (script, message) in [
        ("read('absent')", "Error: Cannot read 'absent': No such file"),
        ("load('latin1.txt')", "valid UTF-8"),
        ("readbuffer()", "TypeError: Expected a string, but got undefined"),
        ("setTimeout('code')", "is not a function"),
        ("performance.measure('m', 'absent')", "no mark named 'absent'"),
        ("performance.measure('m', {})", "no startTime"),
        ("Realm.global(1)", "Invalid realm index: 1"),
        ("Realm.eval('0', '')", "Invalid realm index: \"0\""),
        ("Realm.dispose(0)", "can be disposed"),
        ("Realm.dispose(Realm.create()); Realm.eval(1, '')", "Invalid realm index: 1"),
        ("gc()", "gc is not defined"),
    ] {
        let (code, output, _) = run(&["-e", &format!("try {{ {script} }} catch (e) {{ print(e) }}")], b"");
        assert!(code == 0 && output.contains(message), "{script}: {output}");
    }
}

#[test]
fn nothing_runs_after_quit() {
    for quit in [
        "try { quit(3) } catch { print('caught') } finally { print('finally') }",
        "Promise.resolve().then(() => quit(3)).finally(print)",
        "new Promise(() => quit(3)); print('after')",
        "(async () => { await 0; quit(3) })().catch(print)",
        "setTimeout(quit, 0, 3)",
        "Realm.eval(Realm.create(), 'quit(3)')",
        "try { for (const _ of { [Symbol.iterator]: () => ({ next: () => ({}), return: () => quit(3) }) }) throw 0 } catch { print('caught') }",
    ] {
        let script = format!("write('kept'); setTimeout(print, 1e9, 'timer'); {quit}");
        assert_eq!(run(&["-e", &script], b""), (3, "kept".into(), String::new()), "{quit}");
    }
    assert_eq!(run(&["-e", "quit()", "-e", "throw 1"], b"").0, 0);
}

#[test]
fn timers_run_in_order_with_jobs_between_them() {
    prints(
        "setTimeout((...all) => print(JSON.stringify(all)), 0, { a: 1 }, 'b');
         setTimeout(() => { Promise.resolve('job').then(print); setTimeout(print, 0, 'nested'); clearTimeout(cleared) });
         const cleared = setTimeout(print, 0, 'cleared');
         setTimeout(print, -5, 'negative');
         clearTimeout(); clearTimeout(99);
         print('script')",
        "script\n[{\"a\":1},\"b\"]\njob\nnegative\nnested\n",
    );
    prints("const far = setTimeout(print, 1e9); setTimeout(clearTimeout, 1, far)", "");
    prints("const start = performance.now(); setTimeout(() => print(performance.now() - start >= 20), 20)", "true\n");
}

#[test]
fn timers_wait_for_the_last_script_unless_a_module_awaits_one() {
    assert_eq!(run(&["-e", "setTimeout(print, 0, 2)", "-e", "print(1)"], b"").1, "1\n2\n");
    assert_eq!(run(&["sleeps.mjs", "-e", "print('next')"], b""), (0, "woken\nnext\n".into(), String::new()));
}

#[test]
fn a_failure_in_a_timer_ends_the_shell() {
    for failure in ["throw new Error('late')", "Promise.reject(new Error('late'))"] {
        let (code, output, report) =
            run(&["-e", &format!("setTimeout(() => {{ {failure} }}); setTimeout(print)")], b"");
        assert!(code == 1 && output.is_empty() && report.contains("Error: late"), "{report}");
    }
}

#[test]
fn measures_lie_between_marks() {
    prints(
        "const a = performance.mark('a'), b = performance.mark('b'), m = performance.measure('m', 'a', b);
         print(a.entryType, a.name, a.duration, m.entryType, m.name, m.duration === b.startTime - a.startTime);
         print(performance.measure('n', a).startTime === a.startTime, performance.measure('o').startTime)",
        "mark a 0 measure m true\ntrue 0\n",
    );
}

#[test]
fn gc_collects_on_request() {
    let script = "const refs = Array.from({ length: 100 }, () => new WeakRef({}));
        setTimeout(() => { gc({ type: 'minor' }); gc(); print(refs.some(ref => !ref.deref())) })";
    assert_eq!(run(&["--expose-gc", "-e", script], b"").1, "true\n");
}

#[test]
fn built_ins_make_their_results_in_their_own_realm() {
    prints(
        r#"const check = `[/a/.exec('a'), /a/d.exec('a').indices, 'a'.match(/a/g), 'a'.split(''), [...new Map([[1, 2]])][0],
               JSON.parse('{"a":1}'), Object.assign({}, { a: 1 }), Promise.withResolvers(), [].keys().next(),
               Object.getOwnPropertyDescriptor(Error(), 'stack').get].findIndex(made => !(made instanceof Object))`;
           print([0, Realm.create(), 0].map(realm => Realm.eval(realm, check)))"#,
        "-1,-1,-1\n",
    );
}

#[test]
fn realms_have_their_own_globals() {
    prints(
        "const one = Realm.create(), two = Realm.createAllowCrossRealmAccess(), other = Realm.global(one);
         Realm.shared = { from: 0 };
         Realm.eval(one, 'var x = 1; let y = 2; print(Realm.current(), Realm.shared.from)');
         print(two, Realm.current(), typeof x, other.x, Realm.eval(one, 'y'), Realm.eval(one, '[]') instanceof Array);
         print(other.load instanceof other.Function, other.performance.now instanceof other.Function, load instanceof Function);
         try { Realm.eval(two, '(') } catch (e) { print(e instanceof Realm.global(two).SyntaxError) }
         Realm.dispose(one);
         print(other.eval('y'), Realm.create())",
        "1 0\n2 0 undefined 1 2 false\ntrue true true\ntrue\n2 3\n",
    );
}

#[test]
fn scripts_can_take_the_names_of_the_globals() {
    prints(
        "let read = 1; const performance = 2; function load() { return 3 } print(read, performance, load())",
        "1 2 3\n",
    );
}

#[test]
fn only_the_names_of_flags_take_underscores() {
    let script = "print(typeof gc, arguments)";
    let arguments = ["--expose_gc", "--gc_interval", "9", "--no_concurrent-recompilation", "-e", script, "--", "--a_b"];
    assert_eq!(run(&arguments, b"").1, "function --a_b\n");
    assert_eq!(run(&["-e", "a_b = 2", "-e", "--a_b", "-e", "print(a_b)"], b"").1, "1\n");
    assert!(run(&["--gc_interval=1_0"], b"").2.contains("'1_0'"));
    assert!(run(&["no_such.js"], b"").2.contains("no_such.js"));
}

#[test]
fn piped_input_is_a_script() {
    assert_eq!(run(&[], b"1 + 1\nsetTimeout(print, 0, 'only this')"), (0, "only this\n".into(), String::new()));
    assert!(matches!(run(&[], b"\nnull.x"), (1, _, report) if report.starts_with("<stdin>:2:6: TypeError")));
    assert!(matches!(run(&[], b"'\xE9'"), (2, _, complaint) if complaint.contains("UTF-8")));
}

#[test]
fn only_the_first_line_loses_a_byte_order_mark() {
    assert_eq!(
        run(&["-e", "print(readline().length, readline().length)"], "\u{FEFF}a\n\u{FEFF}b".as_bytes()).1,
        "1 2\n"
    );
}

#[test]
fn with_shell_what_is_piped_in_runs_last() {
    assert_eq!(run(&["--shell", "-e", "let x = 1"], b"print(x)").1, "1\n");
}
