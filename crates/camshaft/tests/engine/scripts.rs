//! Runs each `scripts/NAME.js` in every mode, and compares what it prints with `NAME.out`.

use std::path::Path;

use camshaft::inspect::Options;

use crate::modes::{self, output_of};

fn check_all(options: Options) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scripts");
    let mut scripts: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    scripts.retain(|path| path.extension().is_some_and(|extension| extension == "js"));
    assert!(!scripts.is_empty());
    let mut failures = String::new();
    for script in scripts {
        let name = script.file_name().unwrap().to_str().unwrap();
        let (source, expected) =
            (std::fs::read_to_string(&script).unwrap(), std::fs::read_to_string(script.with_extension("out")).unwrap());
        let actual = output_of(name, &source, options.clone());
        if actual != expected {
            let (wanted, got) = expected
                .lines()
                .chain(["(the end)"])
                .zip(actual.lines().chain(["(the end)"]))
                .find(|(a, b)| a != b)
                .unwrap_or_default();
            failures += &format!("{name}\n  expected: {wanted}\n  got:      {got}\n");
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

macro_rules! in_modes {
    ($($name:ident: $options:expr,)*) => {$(
        #[test]
        fn $name() {
            check_all($options);
        }
    )*};
}

in_modes! {
    by_default: Options::default(),
    jitless: modes::jitless(),
    no_opt: modes::no_opt(),
    always_baseline: modes::always_baseline(),
    always_opt: modes::always_opt(),
    with_forced_deopts: modes::forced_deopts(),
    no_lazy: modes::no_lazy(),
    with_frequent_collections: modes::frequent_collections(50_000),
}
