//! Values are shown as Node shows them. `node record.js` writes what it prints for each case into `cases.txt`.

use camshaft::inspect::{Options, runtime_with};
use camshaft::shell::Shown;

#[test]
fn values_are_shown_as_node_shows_them() {
    let cases = std::fs::read_to_string("tests/show/cases.txt").unwrap();
    let mut differences = String::new();
    for options in [Options::default(), Options { gc_interval: Some(7), verify_heap: true, ..Options::default() }] {
        let mut runtime = runtime_with(options);
        runtime.eval::<()>(include_str!("prelude.js")).unwrap();
        for case in format!("\n{}", cases.trim_end()).split("\n> ").skip(1) {
            let (source, expected) = case.split_once('\n').unwrap();
            let shown = runtime.eval(&format!("({source})")).map_or_else(|error| error.to_string(), |Shown(text)| text);
            if shown != expected {
                differences += &format!("> {source}\n{shown}\n-- but Node shows --\n{expected}\n\n");
            }
        }
        assert!(differences.is_empty(), "\n{differences}");
    }
}

#[test]
fn showing_runs_no_getter_or_trap() {
    let source = "const fail = () => { throw 'ran' };
        const proxy = new Proxy({}, new Proxy({}, { get: fail }));
        [proxy, Object.create(proxy), Object.defineProperty([], 0, { get: fail }), { get x() { fail() } }]";
    camshaft::Runtime::new().eval::<Shown>(source).unwrap();
}
