//! The methods that read a string as code points: case, normalization, comparison and well-formedness.

use std::cmp::Ordering;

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

    fn convert_wide(self, chars: Chars) -> StringBuilder {
        const CAPITAL_SIGMA: char = '\u{3A3}';
        let (mut units, mut result) = (Vec::with_capacity(chars.len()), StringBuilder::new());
        for unit in chars.iter() {
            let mut push = |character: char| units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            match char::from_u32(unit.into()) {
                Some(ascii @ ..'\u{80}') => units.push(self.convert(ascii as u8).into()),
                Some(character) if self == Case::Upper => character.to_uppercase().for_each(&mut push),
                Some(character) if character != CAPITAL_SIGMA => character.to_lowercase().for_each(&mut push),
                // What a surrogate or a sigma becomes depends on its neighbours.
                _ => {
                    return convert_runs(
                        chars,
                        if self == Case::Lower { str::to_lowercase } else { str::to_uppercase },
                    );
                }
            }
        }
        result.push(Chars::Utf16(&units));
        result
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
            if case == Case::Lower || Occurrence::First.scan(bytes, |&byte| leaves_latin1(byte)).is_none() =>
        {
            if Occurrence::First.scan(bytes, |&byte| case.convert(byte) != byte).is_none() {
                string
            } else {
                JsString::mapped(vm, bytes, |byte| case.convert(byte))
            }
        }
        chars => case.convert_wide(chars).finish(vm)?,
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

/// [`locale_compare`], if it is settled before anything that is not ASCII.
fn compare_ascii(a: &[u8], b: &[u8]) -> Option<Ordering> {
    let rank = |byte: u8| (byte.is_ascii_alphanumeric(), byte.to_ascii_lowercase());
    let mut by_case = Ordering::Equal;
    for at in 0.. {
        match (a.get(at), b.get(at)) {
            (Some(0x80..), _) | (_, Some(0x80..)) => break,
            (Some(x), Some(y)) if x == y => {}
            (Some(&x), Some(&y)) if rank(x) == rank(y) => by_case = by_case.then(y.cmp(&x)),
            (x, y) => return Some(x.copied().map(rank).cmp(&y.copied().map(rank)).then(by_case)),
        }
    }
    None
}

/// A dictionary's order: by letters, then by accents, and then with lower case first.
///
/// <https://tc39.es/ecma262/#sec-string.prototype.localecompare>
pub fn locale_compare(vm: &mut Vm, args: Args) -> Completion {
    let strings = [this_string(vm, args)?, args.get(0).to_string(vm)?];
    if let (Chars::Latin1(a), Chars::Latin1(b)) = (strings[0].chars(vm), strings[1].chars(vm))
        && let Some(order) = compare_ascii(a, b)
    {
        return Ok((order as i32).into());
    }
    let [a, b] = strings.map(|string| Decomposing::new_nfd().normalize(&string.to_rust_string(vm)).into_owned());
    fn folded(text: &str) -> impl Iterator<Item = (bool, char)> {
        text.chars().flat_map(char::to_lowercase).map(|character| (character.is_alphanumeric(), character))
    }
    let is_letter = |&(_, character): &(bool, char)| !('\u{300}'..='\u{36F}').contains(&character);
    let order = folded(&a).filter(is_letter).cmp(folded(&b).filter(is_letter));
    let by_accents = || folded(&a).map(|(_, each)| each).cmp(folded(&b).map(|(_, each)| each));
    Ok((order.then_with(by_accents).then_with(|| b.cmp(&a)) as i32).into())
}

fn has_lone_surrogate(chars: Chars) -> bool {
    let Chars::Utf16(units) = chars else { return false };
    let first = Occurrence::First.scan(units, |unit| unit & 0xF800 == 0xD800);
    first.is_some_and(|first| char::decode_utf16(units[first..].iter().copied()).any(|decoded| decoded.is_err()))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.iswellformed>
pub fn is_well_formed(vm: &mut Vm, args: Args) -> Completion {
    Ok((!has_lone_surrogate(this_string(vm, args)?.chars(vm))).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.towellformed>
pub fn to_well_formed(vm: &mut Vm, args: Args) -> Completion {
    let string = this_string(vm, args)?;
    if !has_lone_surrogate(string.chars(vm)) {
        return Ok(string.into());
    }
    let text = string.to_rust_string(vm);
    Ok(JsString::from_str(vm, &text).into())
}
