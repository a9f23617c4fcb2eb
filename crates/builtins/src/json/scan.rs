//! Finding the end of a run of characters that JSON spells as themselves.

/// A code unit of either encoding.
pub trait Unit: Copy + Into<u16> {
    /// How many units come before the first quote, backslash or control character.
    fn plain_length(units: &[Self]) -> usize;
}

#[inline(always)]
pub fn is_special(unit: u16) -> bool {
    (unit < 0x20) | (unit == b'"'.into()) | (unit == b'\\'.into())
}

impl Unit for u16 {
    #[inline]
    fn plain_length(units: &[u16]) -> usize {
        units.iter().position(|&unit| is_special(unit)).unwrap_or(units.len())
    }
}

/// Sets the top bit of the first special byte in a word, and of none before it.
#[inline(always)]
fn mark_special(word: u64) -> u64 {
    const EACH: u64 = u64::MAX / 0xFF;
    let below = |word: u64, limit: u8| word.wrapping_sub(EACH * u64::from(limit)) & !word;
    let equal = |byte: u8| below(word ^ (EACH * u64::from(byte)), 1);
    (below(word, 0x20) | equal(b'"') | equal(b'\\')) & (EACH << 7)
}

impl Unit for u8 {
    /// Most runs are a few words long, so a word at a time beats setting up a vector search.
    #[inline(always)]
    fn plain_length(bytes: &[u8]) -> usize {
        let first_in = |word: u64| {
            Some(mark_special(word)).filter(|&marks| marks != 0).map(|marks| marks.trailing_zeros() as usize / 8)
        };
        let (words, tail) = bytes.as_chunks();
        for (index, &word) in words.iter().enumerate() {
            if let Some(at) = first_in(u64::from_le_bytes(word)) {
                return 8 * index + at;
            }
        }
        match bytes.last_chunk() {
            Some(&last) => bytes.len() - 8 + first_in(u64::from_le_bytes(last)).unwrap_or(8),
            None => tail.iter().position(|&byte| is_special(byte.into())).unwrap_or(tail.len()),
        }
    }
}
