//! The shell, run as a user runs it.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The exit code, the standard output and the standard error of a run among these files.
fn run(test: &str, files: &[(&str, &[u8])], arguments: &[&str]) -> (i32, String, String) {
    let folder: PathBuf = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    std::fs::create_dir_all(&folder).unwrap();
    files.iter().for_each(|(name, contents)| std::fs::write(folder.join(name), contents).unwrap());
    let output = Command::new(env!("CARGO_BIN_EXE_camshaft")).args(arguments).current_dir(folder).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn scripts_share_one_scope_and_run_in_order() {
    let files: &[(&str, &[u8])] = &[("a.js", b"let log = ['a']"), ("b.js", b"print(log.join(), arguments.join('+'))")];
    let result = run("order", files, &["a.js", "-e", "log.push('e')", "b.js", "--", "1", "--two"]);
    assert_eq!(result, (0, "a,e 1+--two\n".into(), String::new()));
}

#[test]
fn an_uncaught_exception_shows_its_line_and_stack() {
    let files: &[(&str, &[u8])] =
        &[("app.js", b"print('before');\r\nfunction id(user) {\r\n\treturn user.id;\r\n}\r\nid();\r\n")];
    let report = "app.js:3:14: TypeError: Cannot read properties of undefined (reading 'id')\n\treturn user.id;\n\t            ^\n    at id (app.js:3:14)\n    at app.js:5:1\n";
    assert_eq!(run("uncaught", files, &["app.js"]), (1, "before\n".into(), report.into()));
}

#[test]
fn a_syntax_error_stops_its_script_before_any_of_it_runs() {
    let files: &[(&str, &[u8])] = &[("bad.js", "\u{FEFF}print('é'); function never() { let x = ; }".as_bytes())];
    let report = format!(
        "bad.js:1:40: SyntaxError: Unexpected token ';'\nprint('é'); function never() {{ let x = ; }}\n{}^\n",
        " ".repeat(39)
    );
    assert_eq!(run("syntax", files, &["bad.js"]), (1, String::new(), report));
}

#[test]
fn bad_usage_gets_one_line_before_anything_runs() {
    let files: &[(&str, &[u8])] = &[("ok.js", b"print(1)"), ("latin1.js", b"\nprint('\xE9')")];
    for (argument, cause) in [
        ("missing.js", "missing.js"),
        ("--no-such-flag", "--no-such-flag"),
        ("--gc-interval=0", "--gc-interval"),
        ("latin1.js", "0xE9 at line 2, column 8 is not valid UTF-8"),
    ] {
        let (code, output, complaint) = run("usage", files, &["ok.js", argument]);
        assert_eq!((code, output.as_str(), complaint.lines().count()), (2, "", 1), "{complaint}");
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[test]
fn runaway_recursion_is_catchable_under_every_switch() {
    let script = "function f() { return f() + 1 } try { f() } catch (e) { print(e.name) }";
    let switches = [
        "--jitless",
        "--no-opt",
        "--always-baseline",
        "--always-opt",
        "--deopt-every-n-times=7",
        "--gc-interval=3",
        "--verify-heap",
        "--no-lazy",
    ];
    for switch in switches {
        assert_eq!(
            run("recursion", &[], &[switch, "-e", script]),
            (0, "RangeError\n".into(), String::new()),
            "{switch}"
        );
    }
}

#[test]
fn no_memory_is_both_writable_and_executable() {
    use std::io::{BufRead, BufReader};
    // Once it has filled the pipe the shell waits, with its code in place.
    let script = "function f(i) { return i + 1 } for (var i = 0; i < 1e6; i = f(i)); for (;;) print('.'.repeat(1000))";
    for (switch, has_code) in [("--always-opt", true), ("--jitless", false)] {
        let mut shell = Command::new(env!("CARGO_BIN_EXE_camshaft"))
            .args([switch, "-e", script])
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(shell.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let maps = std::fs::read_to_string(format!("/proc/{}/maps", shell.id())).unwrap();
        shell.kill().unwrap();
        shell.wait().unwrap();
        assert!(!maps.contains(" rwx"), "{maps}");
        assert_eq!(maps.contains(" r-xs"), has_code, "{maps}");
    }
}

#[test]
fn modules_see_each_others_variables_change() {
    let files: &[(&str, &[u8])] = &[
        ("counter.js", b"import { step } from './main.mjs'; export let count = step(); export const bump = () => count += step();"),
        ("data.json", b"{\"answer\": 42}"),
        (
            "main.mjs",
            b"import { count, bump } from './counter.js';
              const { default: data } = await import('./data.json', { with: { type: 'json' } });
              export function step() { return 2; }
              let sum = 0;
              for (let i = 0; i < 100000; i++) { bump(); sum += count; }
              import * as counter from './counter.js';
              print(greeting, sum, counter.count, Object.keys(counter), data.answer, import.meta.url.endsWith('/main.mjs'));",
        ),
    ];
    for mode in ["--jitless", "--no-opt", "--always-opt", "--no-concurrent-recompilation"] {
        let result = run("modules", files, &[mode, "-e", "var greeting = 'hi'", "main.mjs"]);
        assert_eq!(result, (0, "hi 10000300000 200002 bump,count 42 true\n".into(), String::new()), "{mode}");
    }
}

#[test]
fn a_module_that_cannot_finish_is_an_error() {
    for (source, complaint) in [
        ("import './absent.js'", "Cannot find module './absent.js'"),
        ("import { absent } from './main.js'", "does not provide an export named 'absent'"),
        ("await new Promise(() => {})", "never settled"),
        ("await null; null.property", "main.js:1:18: TypeError"),
        ("Promise.reject(new RangeError('ignored'))", "main.js:1:16: RangeError: ignored"),
    ] {
        let (code, _, report) = run("bad-modules", &[("main.js", source.as_bytes())], &["-m", "main.js"]);
        assert!(code == 1 && report.contains(complaint), "{source}: {report}");
    }
}

#[test]
fn a_closed_pipe_ends_the_shell_quietly() {
    use std::process::Stdio;
    for arguments in [&["-e", "for (;;) print(1)"][..], &["-d", "-e", "for (var i = 0; ; i++) eval('1 + ' + i)"]] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_camshaft"));
        let mut shell = command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(shell.stdout.take());
        assert_eq!(shell.wait_with_output().unwrap().stderr, b"");
    }
}

#[test]
fn failures_name_their_cause() {
    let files: &[(&str, &[u8])] = &[("bad.json", b"{\"a\":1,}"), ("good.json", b"{}")];
    for (code, cause) in [
        ("throw 'up'", "-e:1:1: Uncaught \"up\""),
        ("Promise.reject()", "Uncaught undefined"),
        ("import('./bad.json', { with: { type: 'json' } })", "bad.json: "),
        ("import('./good.json')", "with { type: \"json\" }"),
        ("import('fs')", "packages are not supported"),
        ("new Array(2 ** 32 - 1).join('ab')", "Invalid string length"),
    ] {
        let (status, _, report) = run("causes", files, &["-e", code]);
        assert!(status == 1 && report.lines().next().unwrap().contains(cause), "{code}: {report}");
    }
}

#[test]
fn an_object_without_a_prototype_can_be_logged() {
    assert_eq!(run("bare", &[], &["-e", "console.log(Object.create(null))"]).1, "[object Object]\n");
}

#[test]
fn a_full_stream_changes_no_exit_code() {
    let full = || std::fs::File::create("/dev/full").unwrap();
    for (arguments, code) in [
        (&["-e", "throw 1"][..], 1),
        (&["-e", "print(1)"], 1),
        (&["-e", "printErr(1)"], 1),
        (&["-d", "-e", "1"], 1),
        (&["--no-such-flag"], 2),
        (&["--help"], 0),
    ] {
        let status =
            Command::new(env!("CARGO_BIN_EXE_camshaft")).args(arguments).stdout(full()).stderr(full()).status();
        assert_eq!(status.unwrap().code(), Some(code), "{arguments:?}");
    }
}

#[test]
fn flags_can_be_repeated_and_undone() {
    for (flags, lists) in [
        ("-d -d --print_bytecode --nolazy --no_lazy --noopt", true),
        ("-d --nolazy --lazy", false),
        ("-d --no-lazy --noprint-bytecode", false),
        ("--no-print-bytecode -d --no-lazy --jitless --nojitless --always-opt", true),
        ("--no-lazy --print-bytecode-filter=other --print-bytecode-filter never", true),
    ] {
        let arguments = Vec::from_iter(flags.split(' ').chain(["-e", "function never() {}"]));
        let (code, output, complaint) = run("flags", &[], &arguments);
        assert_eq!((code, output.contains("function: never")), (0, lists), "{flags}: {complaint}");
    }
    let arguments = ["--module", "a.js", "-e", "print(1)", "-e", "print(arguments)", "--", "--nolazy"];
    assert_eq!(run("flags", &[("a.js", b"print(this)")], &arguments).1, "undefined\n1\n--nolazy\n");
}
