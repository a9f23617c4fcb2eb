//! Percent-encoding: the URI functions, and their forerunners `escape` and `unescape`.

use camshaft_runtime::*;

use crate::string::{code_point_at, width};

/// A set of ASCII characters.
#[derive(Clone, Copy)]
struct AsciiSet([bool; 128]);

impl AsciiSet {
    const fn with(mut self, mut members: &[u8]) -> AsciiSet {
        while let [member, rest @ ..] = members {
            (self.0[*member as usize], members) = (true, rest);
        }
        self
    }

    #[inline]
    fn has(&self, unit: u16) -> bool {
        self.0.get(usize::from(unit)) == Some(&true)
    }
}

const RESERVED: &[u8] = b";/?:@&=+$,#";
const WORD: AsciiSet = AsciiSet([false; _]).with(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
const KEPT_IN_COMPONENT: AsciiSet = WORD.with(b"-.!~*'()");
const KEPT_IN_URI: AsciiSet = KEPT_IN_COMPONENT.with(RESERVED);
const KEPT_BY_ESCAPE: AsciiSet = WORD.with(b"@*+-./");

/// Where the run from `start` ends.
#[inline]
fn end_of_run(chars: Chars, start: usize, is_in_run: impl Fn(u16) -> bool) -> usize {
    start + chars.slice(start..chars.len()).iter().take_while(|&unit| is_in_run(unit)).count()
}

/// <https://tc39.es/ecma262/#sec-encodeuri-uri>
pub fn encode_uri(vm: &mut Vm, args: Args) -> Completion {
    encode(vm, args.get(0), &KEPT_IN_URI)
}

/// <https://tc39.es/ecma262/#sec-encodeuricomponent-uricomponent>
pub fn encode_uri_component(vm: &mut Vm, args: Args) -> Completion {
    encode(vm, args.get(0), &KEPT_IN_COMPONENT)
}

/// <https://tc39.es/ecma262/#sec-decodeuri-encodeduri>
pub fn decode_uri(vm: &mut Vm, args: Args) -> Completion {
    decode(vm, args.get(0), RESERVED)
}

/// <https://tc39.es/ecma262/#sec-decodeuricomponent-encodeduricomponent>
pub fn decode_uri_component(vm: &mut Vm, args: Args) -> Completion {
    decode(vm, args.get(0), b"")
}

fn malformed(vm: &mut Vm) -> Throw {
    vm.throw_error(ErrorKind::Uri, "URI malformed")
}

pub fn hex_digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)])
}

fn push_escaped(out: &mut StringBuilder, byte: u8) {
    let [high, low] = hex_digits(byte);
    out.push(Chars::Latin1(&[b'%', high, low]));
}

/// The value of up to four hexadecimal digits at `start`.
#[inline]
pub fn parse_hex(chars: Chars, start: usize, count: usize) -> Option<u16> {
    (start..start + count)
        .try_fold(0, |value, at| Some(value << 4 | char::from_u32(chars.get(at)?.into())?.to_digit(16)? as u16))
}

fn encode(vm: &mut Vm, value: Value, kept: &AsciiSet) -> Completion {
    let (string, mut out, mut at) = (value.to_string(vm)?, StringBuilder::new(), 0);
    let chars = string.chars(vm);
    loop {
        let end = end_of_run(chars, at, |unit| kept.has(unit));
        if end - at == chars.len() {
            return Ok(string.into());
        }
        out.push(chars.slice(at..end));
        let Some(code_point) = code_point_at(chars, end) else { return Ok(out.finish(vm)?.into()) };
        let character = char::from_u32(code_point).ok_or_else(|| malformed(vm))?;
        character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| push_escaped(&mut out, byte));
        at = end + width(code_point);
    }
}

/// The character whose UTF-8 is escaped at `start`.
fn escaped_character(chars: Chars, start: usize) -> Option<char> {
    let byte = |index: usize| {
        let at = start + 3 * index;
        parse_hex(chars, at + 1, 2).filter(|_| chars.at(at) == b'%'.into()).map(|byte| byte as u8)
    };
    let mut bytes = [byte(0)?; 4];
    if bytes[0].is_ascii() {
        return Some(bytes[0].into());
    }
    let length = bytes[0].leading_ones().clamp(1, 4) as usize;
    for (index, slot) in bytes.iter_mut().enumerate().take(length).skip(1) {
        *slot = byte(index)?;
    }
    str::from_utf8(&bytes[..length]).ok()?.chars().next()
}

fn decode(vm: &mut Vm, value: Value, left_escaped: &[u8]) -> Completion {
    let (string, mut out, mut at) = (value.to_string(vm)?, StringBuilder::new(), 0);
    let chars = string.chars(vm);
    loop {
        let end = end_of_run(chars, at, |unit| unit != b'%'.into());
        if end - at == chars.len() {
            return Ok(string.into());
        }
        out.push(chars.slice(at..end));
        if end == chars.len() {
            return Ok(out.finish(vm)?.into());
        }
        let character = escaped_character(chars, end).ok_or_else(|| malformed(vm))?;
        at = end + 3 * character.len_utf8();
        if character.is_ascii() && left_escaped.contains(&(character as u8)) {
            out.push(chars.slice(end..at));
        } else {
            out.push_code_point(character.into());
        }
    }
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub fn escape(vm: &mut Vm, args: Args) -> Completion {
    let (string, mut out) = (args.get(0).to_string(vm)?, StringBuilder::new());
    for unit in string.chars(vm).iter() {
        match unit.to_be_bytes() {
            _ if KEPT_BY_ESCAPE.has(unit) => out.push_unit(unit),
            [0, byte] => push_escaped(&mut out, byte),
            bytes => out.push(Chars::Latin1([*b"%u", hex_digits(bytes[0]), hex_digits(bytes[1])].as_flattened())),
        }
    }
    Ok(out.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
pub fn unescape(vm: &mut Vm, args: Args) -> Completion {
    let (string, mut out, mut at) = (args.get(0).to_string(vm)?, StringBuilder::new(), 0);
    let chars = string.chars(vm);
    while let Some(unit) = chars.get(at) {
        let (skipped, digits) = if chars.get(at + 1) == Some(b'u'.into()) { (2, 4) } else { (1, 2) };
        let escaped = if unit == b'%'.into() { parse_hex(chars, at + skipped, digits) } else { None };
        out.push_unit(escaped.unwrap_or(unit));
        at += if escaped.is_some() { skipped + digits } else { 1 };
    }
    Ok(out.finish(vm)?.into())
}
