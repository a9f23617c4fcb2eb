//! Finding one string in another.

use camshaft_runtime::*;
use memchr::memmem;

use super::this_string;
use crate::position::clamped;
use crate::regexp::is_regexp;

#[inline(always)]
fn occurs_at(text: Chars, needle: Chars, at: usize) -> bool {
    at + needle.len() <= text.len() && text.slice(at..at + needle.len()) == needle
}

/// The Knuth-Morris-Pratt search: how many units of `text` it takes to reach the end of a needle that is not empty.
fn scan(mut text: impl Iterator<Item = u16>, needle: impl Iterator<Item = u16>) -> Option<usize> {
    let needle: Vec<u16> = needle.collect();
    let advance = |borders: &[usize], mut matched: usize, unit: u16| {
        while matched > 0 && needle[matched] != unit {
            matched = borders[matched - 1];
        }
        matched + usize::from(needle[matched] == unit)
    };
    let mut borders = vec![0; needle.len()];
    for index in 1..needle.len() {
        borders[index] = advance(&borders, borders[index - 1], needle[index]);
    }
    let mut matched = 0;
    let last = text.position(|unit| {
        matched = advance(&borders, matched, unit);
        matched == needle.len()
    })?;
    Some(last + 1)
}

/// Up to this length, comparing a needle at each candidate is still linear and needs no table.
const SHORT_NEEDLE: usize = 16;

/// How many positions are ruled out at once.
const BLOCK: usize = 32;
/// Past this many positions, the library's wider vectors repay the cost of preparing its search.
const NEAR: usize = 8 * BLOCK;

/// A search for a short needle, which needs no preparation. It compares the needle only where its first and last units
/// are, and tests for those in blocks that the compiler turns into vector instructions.
struct Filter<'a, U> {
    /// For each position, the units that are where the ends of the needle would be.
    firsts: &'a [U],
    lasts: &'a [U],
    ends: [U; 2],
}

impl<'a, U: Copy + Eq + TryFrom<u16>> Filter<'a, U> {
    /// `None` if the needle, which is not empty, cannot be in the text.
    #[inline]
    fn new(text: &'a [U], needle: Chars) -> Option<Self> {
        let (last, unit) = (needle.len() - 1, |at| U::try_from(needle.at(at)).ok());
        let lasts = text.get(last..)?;
        Some(Filter { firsts: &text[..lasts.len()], lasts, ends: [unit(0)?, unit(last)?] })
    }

    /// The positions of the block from `start` that are worth comparing, as bits.
    #[inline(always)]
    fn candidates(&self, start: usize) -> u32 {
        let (firsts, lasts, [first, last]) = (&self.firsts[start..], &self.lasts[start..], self.ends);
        let is_candidate = |(&a, &b): (&U, &U)| (a == first) & (b == last);
        let (Some(firsts), Some(lasts)) = (firsts.first_chunk::<BLOCK>(), lasts.first_chunk::<BLOCK>()) else {
            return firsts.iter().zip(lasts).rfold(0, |bits, pair| bits << 1 | u32::from(is_candidate(pair)));
        };
        let mut flags = [0; BLOCK];
        for at in 0..BLOCK {
            flags[at] = u8::from(is_candidate((&firsts[at], &lasts[at])));
        }
        if flags.iter().fold(0, |any, flag| any | flag) == 0 {
            return 0;
        }
        // The product has the low bit of each byte in its top byte.
        let gather = |&word: &[u8; 8]| (u64::from_le_bytes(word).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
        flags.as_chunks().0.iter().rfold(0, |bits, word| bits << 8 | gather(word))
    }

    #[inline]
    fn first(&self, is_match: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.firsts.len())
            .step_by(BLOCK)
            .find_map(|start| positions(start, self.candidates(start)).find(|&at| is_match(at)))
    }

    fn last(&self, is_match: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.firsts.len())
            .step_by(BLOCK)
            .rev()
            .find_map(|start| positions(start, self.candidates(start)).filter(|&at| is_match(at)).last())
    }
}

#[inline(always)]
fn positions(start: usize, mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let offset = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(start + offset as usize)
    })
}

/// A search that is worth preparing, for a needle that is not empty.
fn find_far(text: Chars, needle: Chars) -> Option<usize> {
    match (text, needle) {
        (Chars::Latin1(bytes), Chars::Latin1(needle)) => memmem::find(bytes, needle),
        // Bytes may also match across units, and starting again after each such match is linear only if they are few.
        (Chars::Utf16(_), _) if needle.len() <= SHORT_NEEDLE => {
            let mut units = [0; SHORT_NEEDLE];
            units.iter_mut().zip(needle.iter()).for_each(|(slot, unit)| *slot = unit);
            let (finder, mut at) = (memmem::Finder::new(Chars::Utf16(&units[..needle.len()]).as_bytes()), 0);
            loop {
                at += finder.find(&text.as_bytes()[at..])?;
                if at % 2 == 0 {
                    return Some(at / 2);
                }
                at += 1;
            }
        }
        _ => scan(text.iter(), needle.iter()).map(|end| end - needle.len()),
    }
}

/// The first occurrence at or after `from`.
#[inline]
pub fn find(text: Chars, needle: Chars, from: usize) -> Option<usize> {
    if from + needle.len() > text.len() {
        return None;
    }
    let rest = text.slice(from..text.len());
    let is_match = |at| occurs_at(rest, needle, at);
    let offset = match (rest, needle) {
        _ if needle.is_empty() => Some(0),
        (Chars::Latin1(bytes), Chars::Latin1(&[byte])) if bytes.len() < 16 => {
            bytes.iter().position(|&each| each == byte)
        }
        (Chars::Latin1(bytes), Chars::Latin1(&[byte])) => memchr::memchr(byte, bytes),
        _ if needle.len() > SHORT_NEEDLE => find_far(rest, needle),
        _ => {
            let near = match rest.slice(0..rest.len().min(NEAR + needle.len() - 1)) {
                Chars::Latin1(bytes) => Filter::new(bytes, needle)?.first(is_match),
                Chars::Utf16(units) => Filter::new(units, needle)?.first(is_match),
            };
            near.or_else(|| Some(NEAR + find_far((rest.len() > NEAR).then(|| rest.slice(NEAR..rest.len()))?, needle)?))
        }
    };
    Some(from + offset?)
}

fn find_last(text: Chars, needle: Chars) -> Option<usize> {
    let is_match = |at| occurs_at(text, needle, at);
    match (text, needle) {
        _ if needle.is_empty() => Some(text.len()),
        (Chars::Latin1(bytes), Chars::Latin1(&[byte])) => memchr::memrchr(byte, bytes),
        (Chars::Latin1(bytes), _) if needle.len() <= SHORT_NEEDLE => Filter::new(bytes, needle)?.last(is_match),
        (Chars::Utf16(units), _) if needle.len() <= SHORT_NEEDLE => Filter::new(units, needle)?.last(is_match),
        (Chars::Latin1(bytes), Chars::Latin1(needle)) => memmem::rfind(bytes, needle),
        _ => scan(text.iter().rev(), needle.iter().rev()).map(|taken| text.len() - taken),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.indexof>
pub fn index_of(vm: &mut Vm, args: Args) -> Completion {
    let (text, needle) = (this_string(vm, args)?, args.get(0).to_string(vm)?);
    let from = start_position(vm, args, text)?;
    Ok(find(text.chars(vm), needle.chars(vm), from).map_or(Value::smi(-1), Value::from))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.lastindexof>
pub fn last_index_of(vm: &mut Vm, args: Args) -> Completion {
    let (text, needle, latest) = (this_string(vm, args)?, args.get(0).to_string(vm)?, args.get(1).to_number(vm)?);
    let end = if latest.is_nan() { text.len() } else { (latest as usize).saturating_add(needle.len()).min(text.len()) };
    Ok(find_last(text.chars(vm).slice(0..end), needle.chars(vm)).map_or(Value::smi(-1), Value::from))
}

#[inline]
fn start_position(vm: &mut Vm, args: Args, text: Gc<JsString>) -> Completion<usize> {
    args.from(1).first().map_or(Ok(0), |&position| clamped(vm, position, text.len()))
}

#[inline(always)]
fn text_and_needle(vm: &mut Vm, args: Args) -> Completion<(Gc<JsString>, Gc<JsString>)> {
    let text = this_string(vm, args)?;
    if args.get(0).as_object().is_some() && is_regexp(vm, args.get(0))? {
        let name = args.callee().native.name;
        return Err(
            vm.type_error(format!("First argument to String.prototype.{name} must not be a regular expression"))
        );
    }
    Ok((text, args.get(0).to_string(vm)?))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.includes>
pub fn includes(vm: &mut Vm, args: Args) -> Completion {
    let (text, needle) = text_and_needle(vm, args)?;
    let from = start_position(vm, args, text)?;
    Ok(find(text.chars(vm), needle.chars(vm), from).is_some().into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.startswith>
pub fn starts_with(vm: &mut Vm, args: Args) -> Completion {
    let (text, needle) = text_and_needle(vm, args)?;
    let at = start_position(vm, args, text)?;
    Ok(occurs_at(text.chars(vm), needle.chars(vm), at).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.endswith>
pub fn ends_with(vm: &mut Vm, args: Args) -> Completion {
    let (text, needle) = text_and_needle(vm, args)?;
    let end = if args.get(1).is_undefined() { text.len() } else { clamped(vm, args.get(1), text.len())? };
    Ok(end.checked_sub(needle.len()).is_some_and(|at| occurs_at(text.chars(vm), needle.chars(vm), at)).into())
}
