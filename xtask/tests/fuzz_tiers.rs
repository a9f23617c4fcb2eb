//! A quick seeded run of the fuzzer.

use std::process::Command;

#[test]
fn generated_programs_agree_in_every_tier() {
    let mut fuzzer = Command::new(env!("CARGO_BIN_EXE_xtask"));
    fuzzer.args([
        "fuzz-tiers",
        "--count=200",
        "--every-switch",
        "--node-count=0",
        "--finds",
        env!("CARGO_TARGET_TMPDIR"),
    ]);
    let output = fuzzer.output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{report}");
    let counts: Vec<u32> = report.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert!(counts[1] >= 180 && counts[2] >= 100, "too few programs reach the optimizer: {report}");
}
