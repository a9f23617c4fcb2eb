//! `Uint8Array` to and from base64 and hexadecimal text.

use std::cell::Cell;

use camshaft_runtime::*;

use super::typed_constructor::{allocate, in_bounds};
use crate::construction::incompatible_receiver;
use crate::uri::parse_hex;

pub const FROM_BASE64: Definition = Definition::method("fromBase64", 1, |vm, args| from(vm, args, decode_base64));
pub const FROM_HEX: Definition = Definition::method("fromHex", 1, |vm, args| from(vm, args, decode_hex));
pub const SET_FROM_BASE64: Definition =
    Definition::method("setFromBase64", 1, |vm, args| set_from(vm, args, decode_base64));
pub const SET_FROM_HEX: Definition = Definition::method("setFromHex", 1, |vm, args| set_from(vm, args, decode_hex));
pub const TO_BASE64: Definition = Definition::method("toBase64", 0, to_base64);
pub const TO_HEX: Definition = Definition::method("toHex", 0, to_hex);

type Alphabet = &'static [u8; 64];

const ALPHABETS: [(&str, Alphabet); 2] = [
    ("base64", b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"),
    ("base64url", b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"),
];

#[derive(Clone, Copy, PartialEq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

const LAST_CHUNKS: [(&str, LastChunk); 3] =
    [("loose", LastChunk::Loose), ("strict", LastChunk::Strict), ("stop-before-partial", LastChunk::StopBeforePartial)];

/// What was decoded before the text ended, the room ran out, or a fault was found.
#[derive(Default)]
struct Decoded {
    bytes: Vec<u8>,
    read: usize,
    fault: Option<&'static str>,
}

/// Takes the text, the options, and the most bytes to make.
type Decoder = fn(&mut Vm, Chars, Value, usize) -> Completion<Decoded>;

fn option(vm: &mut Vm, options: Value, name: &str) -> Completion {
    if options.is_undefined() {
        return Ok(options);
    }
    let (options, key) = (options.as_object().ok_or_else(|| vm.type_error("invalid_argument"))?, vm.key(name));
    options.get(vm, key)
}

/// The first choice is the default.
fn choice<T: Copy>(vm: &mut Vm, options: Value, name: &str, choices: &[(&str, T)]) -> Completion<T> {
    let value = option(vm, options, name)?;
    let text = value.as_string().map(|text| text.to_rust_string(vm));
    let chosen = choices.iter().find(|(spelling, _)| value.is_undefined() || text.as_deref() == Some(spelling));
    chosen.map(|&(_, chosen)| chosen).ok_or_else(|| {
        let shown = vm.describe(value);
        vm.type_error(format!("invalid option {shown}"))
    })
}

/// <https://tc39.es/ecma262/#sec-fromhex>
fn decode_hex(_: &mut Vm, text: Chars, _: Value, room: usize) -> Completion<Decoded> {
    let is_even = text.len().is_multiple_of(2);
    let count = if is_even { room.min(text.len() / 2) } else { 0 };
    let bytes: Vec<u8> = (0..count).map_while(|index| Some(parse_hex(text, 2 * index, 2)? as u8)).collect();
    let fault = (!is_even || bytes.len() < count).then_some("Input string must contain hex characters in even length");
    Ok(Decoded { read: 2 * bytes.len(), bytes, fault })
}

/// <https://tc39.es/ecma262/#sec-frombase64>
fn decode_base64(vm: &mut Vm, text: Chars, options: Value, room: usize) -> Completion<Decoded> {
    let (alphabet, last_chunk) =
        (choice(vm, options, "alphabet", &ALPHABETS)?, choice(vm, options, "lastChunkHandling", &LAST_CHUNKS)?);
    let mut decoded = Decoded::default();
    if room > 0 {
        decoded.fault = read_base64(&mut decoded, text, alphabet, last_chunk, room).err();
    }
    Ok(decoded)
}

fn read_base64(
    out: &mut Decoded,
    text: Chars,
    alphabet: Alphabet,
    last_chunk: LastChunk,
    room: usize,
) -> Result<(), &'static str> {
    const INVALID: &str = "Found a character that cannot be part of a valid base64 string.";
    let mut digits = [None; 256];
    alphabet.iter().zip(0u8..).for_each(|(&letter, digit)| digits[usize::from(letter)] = Some(digit));
    let mut units = text.iter().zip(1..).filter(|(unit, _)| !matches!(unit, 9 | 10 | 12 | 13 | 32)).peekable();
    let (mut bits, mut count) = (0u32, 0usize);
    while let Some((unit, end)) = units.next_if(|&(unit, _)| unit != b'='.into()) {
        let digit = digits.get(usize::from(unit)).copied().flatten().ok_or(INVALID)?;
        // With this digit the chunk stands for `count` bytes.
        if count > room - out.bytes.len() {
            return Ok(());
        }
        (bits, count) = (bits << 6 | u32::from(digit), count + 1);
        if count == 4 {
            out.bytes.extend_from_slice(&bits.to_be_bytes()[1..]);
            (out.read, bits, count) = (end, 0, 0);
            if out.bytes.len() == room {
                return Ok(());
            }
        }
    }
    let padding =
        units.try_fold(0, |padding, (unit, _)| (unit == b'='.into()).then_some(padding + 1)).ok_or(INVALID)?;
    let [_, tail @ ..] = (bits << (6 * (4 - count))).to_be_bytes();
    match (count, padding, last_chunk) {
        (0, 0, _) => {}
        (_, 0, LastChunk::StopBeforePartial) | (2, 1, LastChunk::StopBeforePartial) => return Ok(()),
        (2, 2, LastChunk::Strict) | (3, 1, LastChunk::Strict) if tail[count - 1] != 0 => {
            return Err("The base64 input terminates with non-zero padding bits.");
        }
        (2, 2, _) | (3, 1, _) | (2 | 3, 0, LastChunk::Loose) => out.bytes.extend_from_slice(&tail[..count - 1]),
        (_, 0, _) => return Err("The base64 input terminates with a single character, excluding padding (=)."),
        _ => return Err(INVALID),
    }
    out.read = text.len();
    Ok(())
}

fn decode(vm: &mut Vm, args: Args, decoder: Decoder, room: usize) -> Completion<Decoded> {
    let text = args.get(0).as_string().ok_or_else(|| vm.type_error("input argument must be a string"))?;
    let text = text.chars(vm);
    decoder(vm, text, args.get(1), room)
}

/// Writes what was decoded, even if a fault followed it.
fn deliver(vm: &mut Vm, decoded: &Decoded, array: Gc<TypedArray>) -> Completion<()> {
    array.bytes().iter().zip(&decoded.bytes).for_each(|(cell, &byte)| cell.set(byte));
    decoded.fault.map_or(Ok(()), |fault| Err(vm.syntax_error(fault)))
}

/// <https://tc39.es/ecma262/#sec-uint8array.frombase64> and `fromHex`.
fn from(vm: &mut Vm, args: Args, decoder: Decoder) -> Completion {
    let (decoded, prototype) = (decode(vm, args, decoder, usize::MAX)?, vm.builtin(Builtin::Uint8ArrayPrototype));
    let array = allocate(vm, prototype, TypedKind::Uint8, decoded.bytes.len() as u64)?;
    deliver(vm, &decoded, array)?;
    Ok(array.into())
}

fn this_bytes(vm: &mut Vm, args: Args) -> Completion<Gc<TypedArray>> {
    let array = args.this().downcast::<TypedArray>().filter(|array| array.kind() == TypedKind::Uint8);
    array.ok_or_else(|| incompatible_receiver(vm, args, "Uint8Array.prototype"))
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.setfrombase64> and `setFromHex`.
fn set_from(vm: &mut Vm, args: Args, decoder: Decoder) -> Completion {
    let array = this_bytes(vm, args)?;
    let (decoded, result) = (decode(vm, args, decoder, array.length())?, Object::new(vm));
    in_bounds(vm, array)?;
    deliver(vm, &decoded, array)?;
    for (name, count) in [("read", decoded.read), ("written", decoded.bytes.len())] {
        let key = vm.key(name);
        result.create_data_property(vm, key, count)?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64>
fn to_base64(vm: &mut Vm, args: Args) -> Completion {
    let (array, alphabet) = (this_bytes(vm, args)?, choice(vm, args.get(0), "alphabet", &ALPHABETS)?);
    let (omits_padding, mut text) = (option(vm, args.get(0), "omitPadding")?.to_boolean(), StringBuilder::new());
    let spell = |chunk: &[Cell<u8>]| {
        let bits = chunk.iter().zip([16, 8, 0]).fold(0, |bits, (byte, shift)| bits | usize::from(byte.get()) << shift);
        [alphabet[bits >> 18 & 63], alphabet[bits >> 12 & 63], alphabet[bits >> 6 & 63], alphabet[bits & 63]]
    };
    let array = in_bounds(vm, array)?;
    let (chunks, tail) = array.bytes().as_chunks::<3>();
    chunks.iter().for_each(|chunk| text.push(Chars::Latin1(&spell(chunk))));
    if !tail.is_empty() {
        text.push(Chars::Latin1(&spell(tail)[..=tail.len()]));
        text.push_str(if omits_padding { "" } else { &"==="[tail.len()..] });
    }
    Ok(text.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tohex>
fn to_hex(vm: &mut Vm, args: Args) -> Completion {
    let (array, mut text) = (this_bytes(vm, args)?, StringBuilder::new());
    for byte in in_bounds(vm, array)?.bytes().iter().map(Cell::get) {
        text.push(Chars::Latin1(&crate::uri::hex_digits(byte).map(|digit| digit.to_ascii_lowercase())));
    }
    Ok(text.finish(vm)?.into())
}
