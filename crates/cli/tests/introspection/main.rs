//! What the listings, the traces and the natives show.

mod natives;
mod talks;
mod tour;

use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// What the shell prints, when it is run from the root of the repository and succeeds.
fn shell<'a>(arguments: impl IntoIterator<Item = &'a str>) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_camshaft")).current_dir(ROOT).args(arguments).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

fn with_natives(flags: &str, source: &str) -> String {
    shell(flags.split_whitespace().chain(["--allow-natives-syntax", "--no-concurrent-recompilation", "-e", source]))
}

/// A snapshot of a script and its output, without what differs between runs or is of no interest.
fn pin(name: &str, flags: &str, source: &str) {
    let replacements = [
        (r"0x[0-9a-f]{9,}", "0x_"),
        (r"took [\d., ]+ ms", "took _ ms"),
        (r"\d+ bytes\b", "_ bytes"),
        (r" - (id|tier-up budget): -?\d+", " - $1: _"),
        (r"\[r14\+0x[0-9a-f]+\] *", "[r14+_] "),
    ];
    let replace = |text: String, (pattern, by)| regex_lite::Regex::new(pattern).unwrap().replace_all(&text, by).into();
    let output = replacements.into_iter().fold(with_natives(flags, source), replace);
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, format!("{flags}\n{source}\n\n{output}"));
    });
}

macro_rules! pinned {
    ($($name:ident: $flags:literal, $source:expr;)*) => {$(
        #[test]
        fn $name() {
            crate::pin(stringify!($name), $flags, $source);
        }
    )*};
}
use pinned;
