//! Finding one string in another.

use camshaft_runtime::*;
use memchr::memmem;

use super::this_string;
use crate::position::clamped;
use crate::regexp::is_regexp;

/// Runs `search` on a needle as Latin-1, if it can be that.
#[inline]
fn with_narrow(needle: Chars, search: impl FnOnce(&[u8]) -> Option<usize>) -> Option<usize> {
    match needle {
        Chars::Latin1(bytes) => search(bytes),
        Chars::Utf16(units) if needle.fits_latin1() => {
            search(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>())
        }
        Chars::Utf16(_) => None,
    }
}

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

/// Up to this length, preparing a vector search costs more than it saves.
const SHORT_TEXT: usize = 128;

/// The first occurrence at or after `from`.
#[inline]
pub fn find(text: Chars, needle: Chars, from: usize) -> Option<usize> {
    if from + needle.len() > text.len() {
        return None;
    }
    let rest = text.slice(from..text.len());
    let offset = match rest {
        _ if needle.is_empty() => Some(0),
        Chars::Latin1(bytes) => with_narrow(needle, |needle| match *needle {
            [byte] => memchr::memchr(byte, bytes),
            [first, ..] if bytes.len() <= SHORT_TEXT => {
                memchr::memchr_iter(first, bytes).find(|&at| bytes[at..].starts_with(needle))
            }
            _ => memmem::find(bytes, needle),
        }),
        Chars::Utf16(units) if needle.len() <= SHORT_NEEDLE => {
            let first = needle.at(0);
            (0..units.len()).find(|&at| units[at] == first && occurs_at(rest, needle, at))
        }
        Chars::Utf16(units) => scan(units.iter().copied(), needle.iter()).map(|end| end - needle.len()),
    };
    Some(from + offset?)
}

fn find_last(text: Chars, needle: Chars) -> Option<usize> {
    match text {
        Chars::Latin1(bytes) => with_narrow(needle, |needle| memmem::rfind(bytes, needle)),
        _ if needle.len() <= SHORT_NEEDLE => (0..=text.len()).rfind(|&at| occurs_at(text, needle, at)),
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

fn text_and_needle(vm: &mut Vm, args: Args) -> Completion<(Gc<JsString>, Gc<JsString>)> {
    let text = this_string(vm, args)?;
    if is_regexp(vm, args.get(0))? {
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
