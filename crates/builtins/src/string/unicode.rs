//! The methods that read a string as code points: case, normalization, comparison and well-formedness.

use camshaft_runtime::*;
use icu_normalizer::{ComposingNormalizerBorrowed as Composing, DecomposingNormalizerBorrowed as Decomposing};

use super::{optional_string, this_string};

/// <https://tc39.es/ecma262/#sec-codepointat>
#[inline]
pub fn code_point_at(chars: Chars, at: usize) -> Option<u32> {
    let first = chars.get(at)?;
    Some(match (first, chars.get(at + 1)) {
        (0xD800..0xDC00, Some(second @ 0xDC00..0xE000)) => {
            0x10000 + (u32::from(first & 0x3FF) << 10 | u32::from(second & 0x3FF))
        }
        _ => first.into(),
    })
}

/// The number of units that a code point takes.
#[inline]
pub fn width(code_point: u32) -> usize {
    1 + usize::from(code_point > 0xFFFF)
}

/// Converts each well-formed run, and keeps the lone surrogates between them.
fn convert_runs(chars: Chars, convert: impl Fn(&str) -> String) -> StringBuilder {
    let (mut result, mut run) = (StringBuilder::new(), String::new());
    for decoded in char::decode_utf16(chars.iter()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(lone) => {
                result.push_str(&convert(&std::mem::take(&mut run)));
                result.push_unit(lone.unpaired_surrogate());
            }
        }
    }
    result.push_str(&convert(&run));
    result
}

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Lower,
    Upper,
}

impl Case {
    /// What a Latin-1 character becomes, unless it is one that [`leaves_latin1`].
    #[inline(always)]
    fn convert(self, byte: u8) -> u8 {
        let capital = if self == Case::Lower { byte } else { byte.wrapping_sub(0x20) };
        let changes = capital.is_ascii_uppercase() | ((0xC0..=0xDE).contains(&capital) & (capital != 0xD7));
        byte ^ u8::from(changes) << 5
    }
}

/// The capitals of µ and ÿ are wider, and that of ß is two letters.
fn leaves_latin1(byte: u8) -> bool {
    (byte == 0xB5) | (byte == 0xDF) | (byte == 0xFF)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.tolowercase> and `toUpperCase`.
#[inline(always)]
pub fn convert_case(vm: &mut Vm, args: Args, case: Case) -> Completion {
    let string = this_string(vm, args)?;
    let converted = match string.chars(vm) {
        Chars::Latin1(bytes)
            if case == Case::Lower || !bytes.iter().fold(false, |any, &byte| any | leaves_latin1(byte)) =>
        {
            if bytes.iter().all(|&byte| case.convert(byte) == byte) {
                string
            } else {
                JsString::mapped(vm, bytes, |byte| case.convert(byte))
            }
        }
        chars => {
            convert_runs(chars, if case == Case::Lower { str::to_lowercase } else { str::to_uppercase }).finish(vm)?
        }
    };
    Ok(converted.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.normalize>
pub fn normalize(vm: &mut Vm, args: Args) -> Completion {
    let string = this_string(vm, args)?;
    let form = optional_string(vm, args.get(0))?.map(|form| form.to_rust_string(vm));
    let convert: fn(&str) -> String = match form.as_deref() {
        None | Some("NFC") => |text| Composing::new_nfc().normalize(text).into(),
        Some("NFKC") => |text| Composing::new_nfkc().normalize(text).into(),
        Some("NFD") => |text| Decomposing::new_nfd().normalize(text).into(),
        Some("NFKD") => |text| Decomposing::new_nfkd().normalize(text).into(),
        Some(_) => return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.")),
    };
    if matches!(string.chars(vm), Chars::Latin1(bytes) if bytes.is_ascii()) {
        return Ok(string.into());
    }
    Ok(convert_runs(string.chars(vm), convert).finish(vm)?.into())
}

/// A dictionary's order: by letters, then by accents, and then with lower case first.
///
/// <https://tc39.es/ecma262/#sec-string.prototype.localecompare>
pub fn locale_compare(vm: &mut Vm, args: Args) -> Completion {
    let strings = [this_string(vm, args)?, args.get(0).to_string(vm)?];
    let [a, b] = strings.map(|string| Decomposing::new_nfd().normalize(&string.to_rust_string(vm)).into_owned());
    fn folded(text: &str) -> impl Iterator<Item = (bool, char)> {
        text.chars().flat_map(char::to_lowercase).map(|character| (character.is_alphanumeric(), character))
    }
    let is_letter = |&(_, character): &(bool, char)| !('\u{300}'..='\u{36F}').contains(&character);
    let order = folded(&a).filter(is_letter).cmp(folded(&b).filter(is_letter));
    let by_accents = || folded(&a).map(|(_, each)| each).cmp(folded(&b).map(|(_, each)| each));
    Ok((order.then_with(by_accents).then_with(|| b.cmp(&a)) as i32).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.iswellformed>
pub fn is_well_formed(vm: &mut Vm, args: Args) -> Completion {
    Ok(char::decode_utf16(this_string(vm, args)?.chars(vm).iter()).all(|decoded| decoded.is_ok()).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.towellformed>
pub fn to_well_formed(vm: &mut Vm, args: Args) -> Completion {
    let text = this_string(vm, args)?.to_rust_string(vm);
    Ok(JsString::from_str(vm, &text).into())
}
