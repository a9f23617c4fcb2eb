//! Features that random patterns do not reach, and the limits on time and memory.

use std::sync::atomic::Ordering;

use camshaft_regexp::{Abort, INTERRUPTED, Scratch, TierUp};

use crate::{Matcher, compile, utf16};

/// The captures joined by commas, with `-` for each that is unset. Both matchers must give them.
fn captures(pattern: &str, flags: &str, text: &str) -> Option<String> {
    let text = utf16(text);
    let [interpreted, compiled] =
        Matcher::both().map(|mut matcher| matcher.find(&compile(pattern, flags), &text[..], 0));
    assert_eq!(interpreted, compiled, "/{pattern}/{flags}");
    let ranges = compiled.unwrap()?.into_iter();
    let parts = ranges.map(|range| range.map_or("-".into(), |range| String::from_utf16_lossy(&text[range])));
    Some(parts.collect::<Vec<_>>().join(","))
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
        (r"(?:for|in|f|fore|[e-g]oo|foot)(.*)", "", "foot", Some("foot,oot")),
        (r"(?:fa|[e-g]oo|foot)(.*)", "", "foot", Some("foot,t")),
        (r"(?<=(ab|b|aab))c", "", "aabc", Some("c,ab")),
        (r"(?<=(ax|b|aab))c", "", "aabc", Some("c,b")),
        (r"😀a|[😀-😎]|😀b", "u", "😀b", Some("😀")),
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
        for mut matcher in Matcher::both() {
            matcher.scratch = Scratch::with_stack_limit(1024);
            let result = matcher.find(&compile(pattern, ""), text.as_bytes(), 0);
            assert_eq!(result.map(|captures| captures.is_some()), Ok(expected), "{pattern}");
        }
    }
}

#[test]
fn runaway_matches_can_be_stopped() {
    let (text, optional) = ("a".repeat(100_000), "a?".repeat(60) + "b");
    for pattern in ["(a+)+b", &optional, "^(?:(?=a*$)a)*$", "a{1,50000}[^a]"] {
        for mut matcher in [TierUp::Never, TierUp::WhenHot, TierUp::AtOnce].map(Matcher::new) {
            matcher.host.interrupt.store(INTERRUPTED, Ordering::Relaxed);
            assert_eq!(matcher.find(&compile(pattern, ""), text.as_bytes(), 0), Err(Abort::Interrupted), "{pattern}");
        }
    }
}

#[test]
fn the_stack_grows_up_to_its_limit() {
    let text = "b".to_owned() + &"a".repeat(100_000);
    for mut matcher in Matcher::both() {
        let (regexp, end) = (compile("(a|aa)+", ""), text.len());
        assert_eq!(matcher.find(&regexp, text.as_bytes(), 0), Ok(Some(vec![Some(1..end), Some(end - 1..end)])));
        matcher.scratch = Scratch::with_stack_limit(4096);
        assert_eq!(matcher.find(&regexp, text.as_bytes(), 0), Err(Abort::StackOverflow));
    }
}

#[test]
fn repeated_long_and_slow_searches_tier_up() {
    let tiers_up = |pattern: &str, text: &str, searches: usize| {
        let (regexp, mut matcher) = (compile(pattern, ""), Matcher::new(TierUp::WhenHot));
        (0..searches).for_each(|_| assert_eq!(matcher.find(&regexp, text.as_bytes(), 0), Ok(None)));
        regexp.has_machine_code()
    };
    assert!(!tiers_up("b+", "aaa", 2) && !tiers_up("^b+", &"a".repeat(10_000), 2));
    assert!(tiers_up("b+", "aaa", 100) && tiers_up("b+", &"a".repeat(100_000), 1));
    assert!(tiers_up("(a+)+b", &"a".repeat(20), 1));
    assert!(!tiers_up(&"[bc]".repeat(200_000), "aaa", 500_000), "a huge pattern stays with the interpreter");
}

#[test]
fn a_start_past_the_end_finds_nothing() {
    for mut matcher in Matcher::both() {
        assert_eq!(matcher.find(&compile("", "y"), &b"a"[..], 2), Ok(None));
    }
}

#[test]
fn the_deepest_pattern_compiles() {
    let depth = camshaft_regexp_syntax::MAX_NESTING as usize;
    assert!(captures(&("(b|c".repeat(depth) + &")*".repeat(depth)), "", "ccb").is_some());
}

#[test]
fn a_pattern_counts_the_memory_of_each_tier() {
    let regexp = compile(r"\p{L}+\d", "u");
    let mut size = regexp.memory_size();
    for mut matcher in Matcher::both() {
        matcher.find(&regexp, &utf16("é1")[..], 0).unwrap();
        assert!(regexp.memory_size() > std::mem::replace(&mut size, regexp.memory_size()));
    }
}
