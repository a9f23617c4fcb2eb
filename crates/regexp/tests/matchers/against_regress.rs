//! Random patterns on random text: both matchers give the captures that `regress` gives, and agree with each other
//! where it cannot follow. `REGEXP_PATTERNS` sets how many patterns are tried.

use camshaft_regexp::Input;

use crate::generator::Random;
use crate::{Captures, Matcher, compile};

fn pattern_count() -> usize {
    std::env::var("REGEXP_PATTERNS").map_or(4_000, |count| count.parse().expect("the count is a number"))
}

/// Visits the text in each encoding that can hold it.
fn for_each_encoding(text: &[u16], visit: impl FnMut(Input)) {
    let latin1: Option<Vec<u8>> = text.iter().map(|&unit| u8::try_from(unit).ok()).collect();
    latin1.as_deref().map(Input::Latin1).into_iter().chain([Input::Utf16(text)]).for_each(visit);
}

/// Whether text that is several vectors long could take the pattern very long.
fn may_explode(pattern: &str) -> bool {
    [")*", ")+", "){"].iter().any(|repeat| pattern.contains(repeat)) || pattern.matches(['*', '+', ',']).count() > 4
}

#[test]
fn both_matchers_agree_with_regress() {
    let (mut random, mut matchers) = (Random::new(false), Matcher::both());
    for _ in 0..pattern_count() {
        let (pattern, flags) = random.pattern();
        let ours = [(); 2].map(|()| (compile(&pattern, flags), compile(&pattern, &format!("{flags}y"))));
        let oracle = regress::Regex::with_flags(&pattern, flags).unwrap();
        for round in 0..6 {
            let text = if round < 3 || may_explode(&pattern) { random.text(7, 1) } else { random.text(16, 20) };
            let start = usize::from(text.first().is_some_and(|&unit| unit < 0xD800)) * random.below(2);
            let found = if flags.contains(['u', 'v']) {
                oracle.find_from_utf16(&text, start).next()
            } else {
                oracle.find_from_ucs2(&text, start).next()
            };
            let expected: Captures = found.as_ref().map(|found| found.groups().collect());
            let expected_sticky = expected.clone().filter(|_| found.is_some_and(|found| found.start() == start));
            for_each_encoding(&text, |input| {
                for (matcher, (search, sticky)) in matchers.iter_mut().zip(&ours) {
                    let actual = [search, sticky].map(|regexp| matcher.find(regexp, input, start).unwrap());
                    let context = (matcher.host.tier_up, input, start);
                    assert_eq!(actual, [expected.clone(), expected_sticky.clone()], "/{pattern}/{flags} {context:?}");
                }
            });
        }
        assert!(!ours[0].0.has_machine_code() && ours[1].0.has_machine_code());
    }
}

#[test]
fn the_matchers_agree_with_each_other() {
    let (mut random, mut matchers) = (Random::new(true), Matcher::both());
    for _ in 0..pattern_count() {
        let (pattern, flags) = random.pattern();
        let flags = format!("{flags}{}", ["", "", "y"][random.below(3)]);
        let regexps = [(); 2].map(|()| compile(&pattern, &flags));
        for _ in 0..12 {
            let text = if may_explode(&pattern) { random.text(4, 1) } else { random.text(16, 20) };
            let start = random.below(text.len() + 1) * random.below(2);
            for_each_encoding(&text, |input| {
                let [interpreted, compiled] = [0, 1].map(|index| matchers[index].find(&regexps[index], input, start));
                assert_eq!(interpreted, compiled, "/{pattern}/{flags} {input:?} {start}");
            });
        }
    }
}
