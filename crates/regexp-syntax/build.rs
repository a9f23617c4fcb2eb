//! Writes the RGI emoji sequences, which ICU4X lacks, as one text: a table of strings would cost thousands of
//! relocations at start-up.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let mut text = String::new();
    for emoji in emojis::iter() {
        let variants: Vec<_> = emoji.skin_tones().map_or_else(|| vec![emoji], Iterator::collect);
        for variant in variants {
            text.push_str(variant.as_str());
            text.push('\n');
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
    let directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(directory.join("emoji.txt"), text)
}
