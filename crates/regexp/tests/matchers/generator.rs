//! Random patterns and text.

/// A xorshift generator, so that a failure repeats.
pub struct Random {
    state: u64,
    /// Whether to make what `regress` gets wrong or never finishes: a repeated group inside another, back references
    /// anywhere, and lone surrogates.
    is_unrestricted: bool,
}

const LITERALS: &[&str] = &["a", "a", "a", "b", "b", "c", "ab", "A", " ", "é", "π", "\\n", "aab", "abcab", "aaaaaaaaa"];
const CLASSES: &[&str] = &[
    ".",
    ".",
    "[ab]",
    "[^a]",
    "\\w",
    "\\W",
    "\\s",
    "\\S",
    "\\d",
    "[a-cé]",
    "[^]",
    "[]",
    "[^\\n c]",
    "[ac1Éπ ]",
    "[^bπ]",
];
const UNICODE: &[&str] = &["😀", "[😀-😎a]", "[^😀]", "\\p{L}", "\\P{Ll}", "\\ud83d", "\\ude00"];
const QUANTIFIERS: &[&str] = &["*", "*", "+", "+", "?", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{9}"];

impl Random {
    pub fn new(is_unrestricted: bool) -> Random {
        Random { state: 0x9E37_79B9_7F4A_7C15, is_unrestricted }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state >> 16) as usize % limit
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    /// A pattern and its flags.
    pub fn pattern(&mut self) -> (String, &'static str) {
        let flags = self.pick(&["", "", "i", "m", "s", "u", "iu", "v"]);
        let depth = 1 + self.below(2) as u32;
        let pattern = self.disjunction(depth, false, flags.contains(['u', 'v']));
        let needs_group = pattern.contains("\\1") || self.below(8) == 0;
        (if needs_group { format!("({pattern})\\1") } else { pattern }, flags)
    }

    fn disjunction(&mut self, depth: u32, in_loop: bool, unicode: bool) -> String {
        let count = [1, 1, 1, 2, 2, 5][self.below(6)];
        let mut alternative = || {
            let length = [0, 1, 1, 2, 2, 3, 3, 4][self.below(8)];
            (0..length).map(|_| self.term(depth, in_loop, unicode)).collect()
        };
        (0..count).map(|_| alternative()).collect::<Vec<String>>().join("|")
    }

    fn term(&mut self, depth: u32, in_loop: bool, unicode: bool) -> String {
        let repeated = self.below(2) == 0;
        let group = |random: &mut Self, openers: &[&str]| {
            format!("{}{})", random.pick(openers), random.disjunction(depth - 1, in_loop || repeated, unicode))
        };
        let atom = match self.below(if depth == 0 { 8 } else { 12 }) {
            0 if unicode => self.pick(&UNICODE[..if self.is_unrestricted { 7 } else { 3 }]).to_owned(),
            1 if self.is_unrestricted && self.below(4) == 0 => "\\1".to_owned(),
            0..=3 => self.pick(LITERALS).to_owned(),
            4..=6 => self.pick(CLASSES).to_owned(),
            7 => return self.pick(&["^", "$", "\\b", "\\B"]).to_owned(),
            8 => return group(self, &["(?=", "(?!", "(?<=", "(?<!"]),
            _ => group(self, &["(", "(", "(?:"]),
        };
        if !repeated || in_loop && atom.starts_with('(') && !self.is_unrestricted {
            return atom;
        }
        // Nested loops take time exponential in their counts.
        let quantifiers = &QUANTIFIERS[..QUANTIFIERS.len() - usize::from(atom.starts_with('('))];
        atom + self.pick(quantifiers) + self.pick(&["", "", "?"])
    }

    /// Up to `pieces` characters, each repeated up to `run` times.
    pub fn text(&mut self, pieces: usize, run: usize) -> Vec<u16> {
        let alphabet = ["a", "a", "a", "b", "b", "c", "A", " ", "\n", "1", "é", "É", "π", "Π", "😀"];
        let usable = [6, 12, 15][self.below(3)];
        let mut text = Vec::new();
        for _ in 0..self.below(pieces + 1) {
            let count = if self.below(3) == 0 { 1 + self.below(run) } else { 1 };
            text.extend(self.pick(&alphabet[..usable]).repeat(count).encode_utf16());
            if self.is_unrestricted && usable == alphabet.len() && self.below(8) == 0 {
                text.push([0xD83D, 0xDE00, 0x2028, 0x17F, 0xFFFF, 0][self.below(6)]);
            }
        }
        text
    }
}
