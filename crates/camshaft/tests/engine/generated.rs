//! Generated programs give the same output in every tier as in the interpreter.
//!
//! `SEEDS=1000..2000 cargo test -p camshaft generated` tries other programs than the usual ones.

use camshaft::inspect::Options;

use crate::generator::program;
use crate::modes::{self, output_of};

fn agree_with_interpreter(options: Options) {
    let seeds = std::env::var("SEEDS").unwrap_or("0..150".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let source = program(seed);
        let expected = output_of("generated.js", &source, modes::jitless());
        assert!(!expected.contains("uncaught"), "seed {seed}: {expected}");
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join(format!("generated-{}.js", std::thread::current().name().unwrap()));
        // Written first, so that it is there after a crash too.
        std::fs::write(&path, &source).unwrap();
        assert!(
            output_of("generated.js", &source, options.clone()) == expected,
            "seed {seed} differs: see {}",
            path.display()
        );
    }
}

#[test]
fn always_baseline() {
    agree_with_interpreter(modes::always_baseline());
}

#[test]
fn tiering_up() {
    agree_with_interpreter(modes::deterministic());
}

#[test]
fn always_opt() {
    agree_with_interpreter(modes::always_opt());
}

#[test]
fn under_stress() {
    agree_with_interpreter(Options { deopt_interval: Some(397), ..modes::frequent_collections(997) });
}
