//! Features that random patterns do not reach, and the limits on time and memory.

use std::cell::Cell;

use camshaft_regexp::{Abort, Flags, Regexp, Scratch};

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn compile(pattern: &str, flags: &str) -> Regexp {
    Regexp::new(&utf16(pattern), Flags::parse(flags.chars()).unwrap()).unwrap()
}

/// The captures joined by commas, with `-` for each that is unset.
fn captures(pattern: &str, flags: &str, text: &str) -> Option<String> {
    let (regexp, text, mut scratch) = (compile(pattern, flags), utf16(text), Scratch::new());
    regexp.exec(&text[..], 0, &mut scratch, &|| false).unwrap().then(|| {
        let capture = |index| scratch.capture(index).map_or("-".into(), |range| String::from_utf16_lossy(&text[range]));
        (0..regexp.capture_count()).map(capture).collect::<Vec<_>>().join(",")
    })
}

#[test]
fn features() {
    for (pattern, flags, text, expected) in [
        (r"(z)((a+)?(b+)?(c))*", "", "zaacbbbcac", Some("zaacbbbcac,z,ac,a,-,c")),
        (r"((?:(x??|).){0,2}){2}\b", "", "-cacbba", Some("-,,-")),
        (r"(?:(a?)*b?)*c", "", "aabbac", Some("aabbac,a")),
        (r"((a|ab){2}c?){2,}?$", "", "aabcaba", Some("aabcaba,aba,a")),
        (r"(?:(a*)+){2}b", "", "aab", Some("aab,")),
        (r"(?:(?=(a))|b)*\1a", "", "ba", Some("ba,-")),
        (r"(?<=(\d+)(\d+))px", "", "2048px", Some("px,2,048")),
        (r"(?<=\1(a))b", "", "ab aab", Some("b,a")),
        (r"(?:(?<n>a)|(?<n>b))\k<n>", "", "abb", Some("bb,-,b")),
        (r"(?i:a)b(?-i:c)", "", "ABc Abc", Some("Abc")),
        (r"\u212a", "iu", "k", Some("k")),
        (r"\u212a", "i", "k", None),
        (r"\u0390", "iu", "\u{1fd3}", Some("\u{1fd3}")),
        (r"\W", "iu", "s\u{17f}", None),
        (r"(𐐀)\1", "iu", "𐐨𐐀", Some("𐐨𐐀,𐐨")),
        (r"\ude00", "u", "😀", None),
        (r"^😀{2}.$", "u", "😀😀😀", Some("😀😀😀")),
        (r"\P{Lu}", "iu", "A", Some("A")),
        (r"\P{Lu}", "iv", "A", None),
        (r"[\p{L}--[a-z]]+", "v", "abπDe", Some("πD")),
        (r"[\q{ab|abc|}a]", "iv", "ABC", Some("ABC")),
        (r"\p{RGI_Emoji}+", "v", "a👍🏽🇫🇷👨‍👩‍👧1️⃣⌚", Some("👍🏽🇫🇷👨‍👩‍👧1️⃣⌚")),
        (r"\101\8\c[\c1]", "", "A8\\c\x11", Some("A8\\c\x11")),
    ] {
        assert_eq!(captures(pattern, flags, text).as_deref(), expected, "/{pattern}/{flags}");
    }
}

#[test]
fn simple_loops_need_no_stack_and_linear_time() {
    let body = "some words\\n and more ".repeat(20_000);
    for (pattern, text, expected) in [
        (r#"^"((?:[^"\\]|\\.)*)"$"#, format!("\"{body}\""), true),
        (r"^head: ((?:.|\n)+?) :tail$", format!("head: {body}\n :tail"), true),
        (r"^(?:[A-Za-z0-9+/]{4})*$", "QUJD".repeat(100_000), true),
        (r"(.*)@", body.clone(), false),
        (r"\w+@", "a".repeat(500_000), false),
    ] {
        let polls = Cell::new(0);
        let too_slow = || polls.replace(polls.get() + 1) > 100;
        let result = compile(pattern, "").exec(text.as_bytes(), 0, &mut Scratch::with_stack_limit(1024), &too_slow);
        assert_eq!(result, Ok(expected), "{pattern}");
    }
}

#[test]
fn runaway_matches_can_be_stopped() {
    let text = "a".repeat(10_000);
    let mut scratch = Scratch::with_stack_limit(4096);
    assert_eq!(compile("(a+)+b", "").exec(text.as_bytes(), 0, &mut scratch, &|| true), Err(Abort::Interrupted));
    assert_eq!(compile("(a|aa)*", "").exec(text.as_bytes(), 0, &mut scratch, &|| false), Err(Abort::StackOverflow));
}

#[test]
fn a_start_past_the_end_finds_nothing() {
    assert_eq!(compile("", "y").exec(&b"a"[..], 2, &mut Scratch::new(), &|| false), Ok(false));
}

#[test]
fn the_deepest_pattern_compiles() {
    let depth = camshaft_regexp_syntax::MAX_NESTING as usize;
    assert!(captures(&("(b|c".repeat(depth) + &")*".repeat(depth)), "", "ccb").is_some());
}
