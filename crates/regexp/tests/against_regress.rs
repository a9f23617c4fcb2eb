//! Random patterns on random text give the captures that `regress` gives.

use std::ops::Range;

use camshaft_regexp::{Flags, Input, Regexp, Scratch};

type Captures = Option<Vec<Option<Range<usize>>>>;

/// A xorshift generator, so that a failure repeats.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % limit
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn disjunction(&mut self, depth: u32, in_loop: bool) -> String {
        let count = [1, 1, 1, 2, 2, 5][self.below(6)];
        let alternatives: Vec<String> =
            (0..count).map(|_| (0..self.below(4)).map(|_| self.term(depth, in_loop)).collect()).collect();
        alternatives.join("|")
    }

    fn term(&mut self, depth: u32, in_loop: bool) -> String {
        let repeated = self.below(2) == 0;
        let atom = match self.below(if depth == 0 { 7 } else { 10 }) {
            0..=3 => self.pick(&["a", "a", "b", "c", "ab", "A", " ", "é", "π", "\\n"]).to_owned(),
            4 | 5 => self.pick(&[".", "[ab]", "[^a]", "\\w", "\\W", "\\s", "\\d", "[a-cé]", "[^]", "[]"]).to_owned(),
            6 => return self.pick(&["^", "$", "\\b", "\\B"]).to_owned(),
            7 => {
                return format!(
                    "{}{})",
                    self.pick(&["(?=", "(?!", "(?<=", "(?<!"]),
                    self.disjunction(depth - 1, in_loop || repeated)
                );
            }
            _ => format!("{}{})", self.pick(&["(", "(", "(?:"]), self.disjunction(depth - 1, in_loop || repeated)),
        };
        // `regress` miscounts, or never finishes, when one repeated group is inside another.
        if !repeated || in_loop && atom.starts_with('(') {
            return atom;
        }
        atom + self.pick(&["*", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}"]) + self.pick(&["", "", "?"])
    }

    fn text(&mut self) -> Vec<u16> {
        let pieces = ["a", "a", "a", "b", "b", "c", "A", " ", "\n", "1", "é", "É", "π", "Π", "😀"];
        let usable = [6, 12, 15][self.below(3)];
        (0..self.below(9)).flat_map(|_| self.pick(&pieces[..usable]).encode_utf16()).collect()
    }
}

fn ours(regexp: &Regexp, input: Input<'_>, start: usize, scratch: &mut Scratch) -> Captures {
    let found = regexp.exec(input, start, scratch, &|| false).unwrap();
    found.then(|| (0..regexp.capture_count()).map(|index| scratch.capture(index)).collect())
}

#[test]
fn random_patterns_agree() {
    let mut random = Random(0x9E37_79B9_7F4A_7C15);
    let mut scratch = Scratch::new();
    for _ in 0..10_000 {
        let mut pattern = random.disjunction(2, false);
        if random.below(8) == 0 {
            pattern = format!("({pattern})\\1");
        }
        let letters = random.pick(&["", "", "i", "m", "s", "u", "iu", "v"]);
        let flags = Flags::parse(letters.chars()).unwrap();
        let source: Vec<u16> = pattern.encode_utf16().collect();
        let (search, sticky) =
            (Regexp::new(&source, flags).unwrap(), Regexp::new(&source, flags | Flags::STICKY).unwrap());
        let oracle = regress::Regex::with_flags(&pattern, letters).unwrap();
        for _ in 0..6 {
            let text = random.text();
            let start = usize::from(text.first().is_some_and(|&unit| unit < 0xD800)) * random.below(2);
            let found = if flags.either_unicode() {
                oracle.find_from_utf16(&text, start).next()
            } else {
                oracle.find_from_ucs2(&text, start).next()
            };
            let expected: Captures = found.as_ref().map(|found| found.groups().collect());
            let expected_sticky = expected.clone().filter(|_| found.is_some_and(|found| found.start() == start));
            let latin1: Option<Vec<u8>> = text.iter().map(|&unit| u8::try_from(unit).ok()).collect();
            for input in latin1.as_deref().map(Input::Latin1).into_iter().chain([Input::Utf16(&text)]) {
                assert_eq!(
                    ours(&search, input, start, &mut scratch),
                    expected,
                    "/{pattern}/{letters} {input:?} {start}"
                );
                assert_eq!(
                    ours(&sticky, input, start, &mut scratch),
                    expected_sticky,
                    "/{pattern}/{letters}y {input:?}"
                );
            }
        }
    }
}
