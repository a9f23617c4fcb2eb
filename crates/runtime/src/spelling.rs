//! Naming the expression at fault in a message, as the source spells it.
//!
//! The tree is long gone by then, so this reads the text around the running instruction's position.

use crate::{Value, Vm};

/// The longest subscript or list of arguments that is read past.
const MAX_GROUP: usize = 200;

fn is_name_part(byte: &&u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#' | 0x80..)
}

/// Where the bracket opens that the last byte of `text` closes.
fn group_start(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    (0..text.len()).rev().take(MAX_GROUP).find(|&at| {
        depth += i32::from(matches!(text[at], b')' | b']')) - i32::from(matches!(text[at], b'(' | b'['));
        depth == 0
    })
}

/// The chain of names, subscripts and calls that `text` ends with.
fn chain_ending(mut text: &[u8]) -> Option<String> {
    let mut parts = Vec::new();
    loop {
        let name = text.len() - text.iter().rev().take_while(is_name_part).count();
        let start = match text.last() {
            Some(b')' | b']') => group_start(text).filter(|&start| {
                // Anywhere else a bracket starts a literal or a parenthesized expression.
                text[..start].last().is_some_and(|before| is_name_part(&before) || b")].".contains(before))
            }),
            _ => (name < text.len()).then_some(name),
        };
        let Some(start) = start else {
            parts.last()?;
            parts.push("(intermediate value)".into());
            break;
        };
        let (before, part) = text.split_at(start);
        parts.push(if part[0] == b'(' { "(...)".into() } else { String::from_utf8_lossy(part) });
        match ["?.", "."].into_iter().find(|dot| before.ends_with(dot.as_bytes()) && !before.ends_with(b"...")) {
            Some(dot) => {
                parts.push(dot.into());
                text = before[..start - dot.len()].trim_ascii_end();
            }
            None if start == name => break,
            None => text = before,
        }
    }
    Some(parts.into_iter().rev().collect())
}

impl Vm {
    /// Shows `value` as the chain that goes on from the running instruction's position, if `is_whole` accepts what
    /// follows that.
    fn spell(&mut self, value: Value, is_whole: fn(&[u8]) -> bool) -> String {
        let spelled = self.top_activation().filter(|top| !top.code.source.is_builtin).and_then(|top| {
            let (text, mut at) = (&top.code.source.text, top.location().position as usize);
            if text[at..].starts_with(b"new ") {
                at += "new ".len();
            }
            let end = at + text[at..].iter().take_while(|byte| is_name_part(byte) || **byte == b'.').count();
            chain_ending(&text[..end]).filter(|_| is_whole(&text[end..]))
        });
        spelled.unwrap_or_else(|| self.describe_quoted(value))
    }

    /// Shows the callee of the call that is running. A call's position is that of the callee's last name, of its
    /// arguments if it ends in no name, or of `new`.
    pub(crate) fn describe_callee(&mut self, callee: Value) -> String {
        self.spell(callee, |_| true)
    }

    /// Shows what a loop iterates over.
    pub(crate) fn describe_iterated(&mut self, value: Value) -> String {
        self.spell(value, |rest| rest.starts_with(b")"))
    }
}
