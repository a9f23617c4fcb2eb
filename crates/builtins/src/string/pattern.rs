//! The methods that take a pattern: an object, to which they hand the work, or else a string.

use camshaft_regexp::Flags;
use camshaft_runtime::*;

use super::search::find;
use super::{Replacement, Site};
use crate::construction::coercible_receiver;
use crate::regexp::{self, Operation};

/// The result of the pattern's own method for an operation, if it has one.
#[inline(always)]
fn delegate(
    vm: &mut Vm,
    args: Args,
    symbol: PropertyKey,
    operation: Operation,
    count: usize,
) -> Completion<Option<Value>> {
    let this = coercible_receiver(vm, args, "String")?;
    let Some(pattern) = args.get(0).as_object() else { return Ok(None) };
    let is_protected =
        |vm: &mut Vm| symbol != vm.names.symbol_match_all || vm.is_pristine(Builtin::RegExpPrototype, symbol);
    if regexp::as_plain(vm, pattern).is_some() && is_protected(vm) {
        let subject = this.to_string(vm)?;
        return operation(vm, pattern, subject, args.get(1)).map(Some);
    }
    let method = args.get(0).get_method(vm, symbol)?;
    method.map(|method| method.call(vm, pattern.into(), &[this, args.get(1)][..count])).transpose()
}

/// For the operations that only a regular expression can do: makes one if need be.
fn delegate_or_create(vm: &mut Vm, args: Args, symbol: PropertyKey, operation: Operation, flags: &[u8]) -> Completion {
    if let Some(result) = delegate(vm, args, symbol, operation, 1)? {
        return Ok(result);
    }
    let (subject, regexp) = (args.this().to_string(vm)?, regexp::create(vm, args.get(0), flags)?);
    regexp.get(vm, symbol)?.call(vm, regexp.into(), &[subject.into()])
}

fn require_global(vm: &mut Vm, args: Args) -> Completion<()> {
    coercible_receiver(vm, args, "String")?;
    let plain = args.get(0).as_object().and_then(|pattern| regexp::as_plain(vm, pattern));
    let is_global = plain.is_some_and(|plain| plain.program.get().regexp.flags().contains(Flags::GLOBAL));
    if !is_global && regexp::is_regexp(vm, args.get(0))? {
        let flags = args.get(0).get(vm, vm.names.flags)?;
        if flags.is_nullish() || find(flags.to_string(vm)?.chars(vm), Chars::Latin1(b"g"), 0).is_none() {
            let name = args.callee().native.name;
            return Err(vm.type_error(format!("String.prototype.{name} called with a non-global RegExp argument")));
        }
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.match>
pub fn match_(vm: &mut Vm, args: Args) -> Completion {
    delegate_or_create(vm, args, vm.names.symbol_match, regexp::match_, b"")
}

/// <https://tc39.es/ecma262/#sec-string.prototype.matchall>
pub fn match_all(vm: &mut Vm, args: Args) -> Completion {
    require_global(vm, args)?;
    delegate_or_create(vm, args, vm.names.symbol_match_all, regexp::match_all, b"g")
}

/// <https://tc39.es/ecma262/#sec-string.prototype.search>
pub fn search(vm: &mut Vm, args: Args) -> Completion {
    delegate_or_create(vm, args, vm.names.symbol_search, regexp::search, b"")
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replace>
pub fn replace(vm: &mut Vm, args: Args) -> Completion {
    replace_occurrences(vm, args, 1)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replaceall>
pub fn replace_all(vm: &mut Vm, args: Args) -> Completion {
    require_global(vm, args)?;
    replace_occurrences(vm, args, usize::MAX)
}

fn replace_occurrences(vm: &mut Vm, args: Args, most: usize) -> Completion {
    if let Some(result) = delegate(vm, args, vm.names.symbol_replace, regexp::replace, 2)? {
        return Ok(result);
    }
    let (subject, needle) = (args.this().to_string(vm)?, args.get(0).to_string(vm)?);
    let mut replacement = Replacement::new(vm, subject, args.get(1))?;
    let (text, wanted) = (subject.chars(vm), needle.chars(vm));
    let positions = std::iter::successors(find(text, wanted, 0), |&at| {
        (most > 1).then(|| find(text, wanted, at + wanted.len().max(1)))?
    });
    for start in positions.take(most) {
        vm.poll_interrupt()?;
        replacement.apply(
            vm,
            start..start + needle.len(),
            &Site::Strings { captures: &[needle.into()], groups: Value::UNDEFINED },
        )?;
    }
    replacement.finish(vm)
}

/// Few splits make more pieces than this.
const USUAL_PIECES: usize = 15;

pub fn split_limit(vm: &mut Vm, limit: Value) -> Completion<usize> {
    Ok(if limit.is_undefined() { u32::MAX } else { limit.to_uint32(vm)? } as usize)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.split>
pub fn split(vm: &mut Vm, args: Args) -> Completion {
    if let Some(result) = delegate(vm, args, vm.names.symbol_split, regexp::split, 2)? {
        return Ok(result);
    }
    let (subject, limit) = (args.this().to_string(vm)?, split_limit(vm, args.get(1))?);
    let separator = super::optional_string(vm, args.get(0))?;
    let (text, separator) = (subject.chars(vm), separator.as_ref().map(|separator| separator.chars(vm)));
    if separator.is_some_and(|separator| separator.is_empty()) {
        let units = super::pieces::code_units(vm, text.slice(0..text.len().min(limit)))?;
        return Ok(Array::from_list(vm, units).into());
    }
    let (mut pieces, mut start) = (List::with_capacity(vm, text.len().min(USUAL_PIECES)), 0);
    while pieces.len() < limit && start <= text.len() {
        vm.poll_interrupt()?;
        let (end, skipped) = match separator {
            Some(separator) => (find(text, separator, start).unwrap_or(text.len()), separator.len()),
            None => (text.len(), 1),
        };
        let piece = subject.substring(vm, start..end);
        pieces.push(vm, piece);
        start = end + skipped;
    }
    Ok(Array::from_values(vm, &pieces).into())
}
