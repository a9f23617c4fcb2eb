//! The two encodings of input, and how characters are read from each.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Encoding {
    Latin1,
    Utf16,
}

impl Encoding {
    pub fn max_unit(self) -> u32 {
        if self == Self::Latin1 { 0xFF } else { 0xFFFF }
    }
}

/// A code unit of either encoding.
pub trait Unit: Copy + Eq + Into<u32> {
    const ENCODING: Encoding;

    fn as_bytes(text: &[Self]) -> &[u8];
}

impl Unit for u8 {
    const ENCODING: Encoding = Encoding::Latin1;

    fn as_bytes(text: &[u8]) -> &[u8] {
        text
    }
}

impl Unit for u16 {
    const ENCODING: Encoding = Encoding::Utf16;

    fn as_bytes(text: &[u16]) -> &[u8] {
        // SAFETY: the same memory for the same lifetime; `u16` has no padding and `u8` needs no alignment.
        unsafe { std::slice::from_raw_parts(text.as_ptr().cast(), size_of_val(text)) }
    }
}

/// The code point of the surrogate pair at `position`, if there is one.
#[inline]
fn pair_at<U: Unit>(text: &[U], position: usize) -> Option<u32> {
    let lead = (*text.get(position)?).into().checked_sub(0xD800).filter(|&bits| bits < 0x400)?;
    let trail = (*text.get(position + 1)?).into().checked_sub(0xDC00).filter(|&bits| bits < 0x400)?;
    Some(0x10000 + (lead << 10) + trail)
}

#[inline]
pub fn splits_pair<U: Unit>(text: &[U], position: usize) -> bool {
    U::ENCODING == Encoding::Utf16 && position > 0 && pair_at(text, position - 1).is_some()
}

/// The character that starts at `position`, and where it ends. With `pairs` it is a code point, else a code unit.
#[inline]
pub fn char_after<U: Unit>(text: &[U], position: usize, pairs: bool) -> Option<(u32, usize)> {
    if pairs && let Some(code_point) = pair_at(text, position) {
        return Some((code_point, position + 2));
    }
    Some(((*text.get(position)?).into(), position + 1))
}

/// The character that ends at `position`, and where it starts.
#[inline]
pub fn char_before<U: Unit>(text: &[U], position: usize, pairs: bool) -> Option<(u32, usize)> {
    let last = position.checked_sub(1)?;
    let start = last - usize::from(pairs && splits_pair(text, last));
    char_after(&text[..position], start, pairs).map(|(c, _)| (c, start))
}
