//! Which patterns are accepted, and what is said of the rest.

use camshaft_regexp_syntax::{Error, Flags, MAX_NESTING, validate};

fn check(pattern: &str, flags: &str) -> Result<(), Error> {
    validate(&pattern.encode_utf16().collect::<Vec<_>>(), Flags::parse(flags.chars()).unwrap())
}

#[test]
fn annex_b_is_only_for_patterns_without_u() {
    for pattern in [r"\-", r"[\w-a]", "a{", "]", r"\1", r"\c", r"\k", "(?=a)*", r"\u12", r"\p{Nope}", r"[\01]"] {
        assert_eq!(check(pattern, ""), Ok(()), "{pattern}");
        assert!(check(pattern, "u").is_err(), "{pattern}");
    }
}

#[test]
fn accepts_the_newer_syntax() {
    for pattern in [
        r"(?<a>x)|(?<a>y)\k<a>",
        r"(?i-ms:a)(?-i:b)(?:^)*",
        r"[\p{L}--[a-z]--\q{ab|c}][\w&&\d]",
        r"\p{RGI_Emoji}\P{scx=Grek}\p{Lu}\p{space}\p{digit}",
        r"\2(a)(?<\u{1d5a5}>b)",
    ] {
        assert_eq!(check(pattern, "v"), Ok(()), "{pattern}");
    }
}

#[test]
fn names_each_error() {
    for (pattern, flags, error) in [
        ("(", "", Error::UnterminatedGroup),
        (")", "", Error::UnmatchedParenthesis),
        ("[a-", "", Error::UnterminatedClass),
        ("\\", "", Error::EscapeAtEnd),
        ("a**", "", Error::NothingToRepeat),
        ("^{1}", "", Error::NothingToRepeat),
        ("a{2,1}", "", Error::QuantifierOutOfOrder),
        ("[b-a]", "", Error::RangeOutOfOrder),
        ("(?<=a)+", "", Error::InvalidQuantifier),
        ("(?:(?<a>x)|y)(?<a>z)", "", Error::DuplicateGroupName),
        (r"\k<b>(?<a>x)", "", Error::UnknownGroupName),
        ("(?i-i:a)", "", Error::RepeatedFlag),
        ("(?-:a)", "", Error::InvalidFlagGroup),
        (r"\p{RGI_Emoji}", "u", Error::InvalidPropertyName),
        (r"[^\q{ab}]", "v", Error::NegatedClassWithStrings),
        ("[a&&b--c]", "v", Error::InvalidSetOperation),
        ("[a-z&&b]", "v", Error::InvalidSetOperation),
        ("[(]", "v", Error::InvalidCharacterInClass),
    ] {
        assert_eq!(check(pattern, flags), Err(error), "{pattern}");
    }
}

#[test]
fn limits_nesting() {
    let nest = |depth: u32| "(".repeat(depth as usize) + &")".repeat(depth as usize);
    assert_eq!(check(&nest(MAX_NESTING), ""), Ok(()));
    assert_eq!(check(&nest(100_000), ""), Err(Error::TooLarge));
    assert_eq!(check(&"[".repeat(100_000), "v"), Err(Error::TooLarge));
}

#[test]
fn flags_are_checked_and_sorted() {
    assert_eq!(Flags::parse("ysgd".chars()).unwrap().to_string(), "dgsy");
    for letters in ["gg", "uv", "x"] {
        assert_eq!(Flags::parse(letters.bytes()), None);
    }
}
