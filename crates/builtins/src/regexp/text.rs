//! Escaping: a pattern as a literal spells it, and any text as a pattern that matches it.

use camshaft_runtime::*;

/// <https://tc39.es/ecma262/#sec-escaperegexppattern>
pub fn as_literal(pattern: Chars) -> StringBuilder {
    let (mut text, mut is_escaped, mut is_in_class) = (StringBuilder::new(), false, false);
    for unit in pattern.iter() {
        let spelling = match unit {
            0x0A => Some("n"),
            0x0D => Some("r"),
            0x2028 => Some("u2028"),
            0x2029 => Some("u2029"),
            0x2F if !is_in_class => Some("/"),
            _ => None,
        };
        match spelling {
            Some(spelling) => {
                [if is_escaped { "" } else { "\\" }, spelling].iter().for_each(|part| text.push_str(part))
            }
            None => text.push_unit(unit),
        }
        if !is_escaped {
            is_in_class = unit == b'['.into() || (is_in_class && unit != b']'.into());
        }
        is_escaped = !is_escaped && unit == b'\\'.into();
    }
    if pattern.is_empty() {
        text.push_str("(?:)");
    }
    text
}

/// <https://tc39.es/ecma262/#sec-regexp.escape>
pub fn escape(vm: &mut Vm, args: Args) -> Completion {
    let string = args.get(0).as_string().ok_or_else(|| vm.type_error("input argument must be a string"))?;
    let is_space = |character: char| Chars::Utf16(character.encode_utf16(&mut [0; 2])).trim_start().is_empty();
    let numeric = |code: u32| if code <= 0xFF { format!("\\x{code:02x}") } else { format!("\\u{code:04x}") };
    let mut text = StringBuilder::new();
    for (index, decoded) in char::decode_utf16(string.chars(vm).iter()).enumerate() {
        text.push_str(&match decoded {
            Ok(each) if "^$\\.*+?()[]{}|/".contains(each) => format!("\\{each}"),
            Ok(each @ '\t'..='\r') => format!("\\{}", ['t', 'n', 'v', 'f', 'r'][each as usize - '\t' as usize]),
            Ok(each) if index == 0 && each.is_ascii_alphanumeric() => numeric(each.into()),
            Ok(each) if ",-=<>#&!%:;@~'`\"".contains(each) || is_space(each) => numeric(each.into()),
            Ok(each) => each.into(),
            Err(lone) => numeric(lone.unpaired_surrogate().into()),
        });
    }
    Ok(text.finish(vm)?.into())
}
