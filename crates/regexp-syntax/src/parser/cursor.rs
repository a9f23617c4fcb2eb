//! A position in the pattern's code units, and the tokens that read the same in every mode.

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    source: &'a [u16],
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a [u16]) -> Self {
        Self { source, position: 0 }
    }

    pub fn rewound(self) -> Self {
        Self::new(self.source)
    }

    pub fn at_end(&self) -> bool {
        self.position >= self.source.len()
    }

    /// The next code unit, for comparing with syntax. A surrogate reads as U+FFFD.
    pub fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    pub fn peek_at(&self, distance: usize) -> Option<char> {
        let unit = *self.source.get(self.position + distance)?;
        Some(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    pub fn advance(&mut self) {
        self.position += 1;
    }

    pub fn take(&mut self) -> Option<char> {
        self.peek().inspect(|_| self.advance())
    }

    pub fn eat(&mut self, expected: char) -> bool {
        self.expect(expected).is_some()
    }

    pub fn expect(&mut self, expected: char) -> Option<()> {
        (self.peek()? == expected).then(|| self.advance())
    }

    pub fn eat_all(&mut self, expected: &str) -> bool {
        self.attempt(|cursor| expected.chars().try_for_each(|c| cursor.expect(c))).is_some()
    }

    /// Runs `read`, and consumes nothing if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        read(&mut trial).inspect(|_| *self = trial)
    }

    /// Consumes a code point if `unicode`, and otherwise a code unit.
    pub fn character(&mut self, unicode: bool) -> Option<u32> {
        let first = self.unit()?;
        let pair = if unicode { self.attempt(|cursor| join_surrogates(first, cursor.unit()?)) } else { None };
        Some(pair.unwrap_or(first))
    }

    fn unit(&mut self) -> Option<u32> {
        self.source.get(self.position).map(|&unit| unit.into()).inspect(|_| self.advance())
    }

    pub fn digit(&mut self, radix: u32) -> Option<u32> {
        self.peek()?.to_digit(radix).inspect(|_| self.advance())
    }

    /// One or more digits. The value saturates.
    pub fn number(&mut self, radix: u32) -> Option<u32> {
        let mut value = self.digit(radix)?;
        while let Some(digit) = self.digit(radix) {
            value = value.saturating_mul(radix).saturating_add(digit);
        }
        Some(value)
    }

    pub fn hex_digits(&mut self, count: u32) -> Option<u32> {
        self.attempt(|cursor| (0..count).try_fold(0, |value, _| Some(value * 16 + cursor.digit(16)?)))
    }

    /// What follows `\u`. Braces and escaped surrogate pairs need `unicode`.
    pub fn unicode_escape(&mut self, unicode: bool) -> Option<u32> {
        if unicode && self.eat('{') {
            let value = self.number(16).filter(|&value| value <= char::MAX.into())?;
            return self.expect('}').map(|()| value);
        }
        let first = self.hex_digits(4)?;
        let pair = self.attempt(|cursor| {
            (unicode && cursor.eat_all("\\u")).then_some(())?;
            join_surrogates(first, cursor.hex_digits(4)?)
        });
        Some(pair.unwrap_or(first))
    }
}

fn join_surrogates(lead: u32, trail: u32) -> Option<u32> {
    ((0xD800..0xDC00).contains(&lead) && (0xDC00..0xE000).contains(&trail))
        .then(|| 0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00))
}
