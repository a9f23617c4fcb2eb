//! The methods that take pieces out of a string, or put pieces together.

use camshaft_runtime::*;

use super::{optional_string, this_string, unicode};
use crate::position::{clamped, in_memory, relative, relative_index, relative_range, to_integer};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Start,
    End,
}

/// <https://tc39.es/ecma262/#sec-string.prototype.at>
pub fn at(vm: &mut Vm, args: Args) -> Completion {
    let string = this_string(vm, args)?;
    let index = relative_index(vm, args.get(0), string.len() as u64)?;
    Ok(index.map_or(Value::UNDEFINED, |index| string.substring(vm, in_memory(index..index + 1)).into()))
}

/// What `read` finds at the position that is the first argument.
#[inline]
fn read_at<T>(vm: &mut Vm, args: Args, read: impl Fn(Chars, usize) -> Option<T>) -> Completion<Option<T>> {
    let (string, position) = (this_string(vm, args)?, to_integer(vm, args.get(0))?);
    Ok(if position < 0 { None } else { read(string.chars(vm), position as usize) })
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charat>
pub fn char_at(vm: &mut Vm, args: Args) -> Completion {
    let unit = read_at(vm, args, |chars, at| chars.get(at))?;
    Ok(unit.map_or(vm.empty_string(), |unit| JsString::from_unit(vm, unit)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charcodeat>
pub fn char_code_at(vm: &mut Vm, args: Args) -> Completion {
    Ok(read_at(vm, args, |chars, at| chars.get(at))?.map_or(Value::NAN, |unit| Value::smi(unit.into())))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.codepointat>
pub fn code_point_at(vm: &mut Vm, args: Args) -> Completion {
    Ok(read_at(vm, args, unicode::code_point_at)?.map_or(Value::UNDEFINED, Value::from))
}

/// Each code unit as a string.
pub fn code_units(vm: &mut Vm, chars: Chars) -> Completion<List> {
    let mut units = List::with_capacity(vm, chars.len());
    for unit in chars.iter() {
        vm.poll_interrupt()?;
        let unit = JsString::from_unit(vm, unit);
        units.push(vm, unit);
    }
    Ok(units)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.slice>
pub fn slice(vm: &mut Vm, args: Args) -> Completion {
    let string = this_string(vm, args)?;
    let range = relative_range(vm, args.get(0), args.get(1), string.len() as u64)?;
    Ok(string.substring(vm, in_memory(range)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substr>
pub fn substr(vm: &mut Vm, args: Args) -> Completion {
    let string = this_string(vm, args)?;
    let start = relative(vm, args.get(0), string.len() as u64)? as usize;
    let rest = string.len() - start;
    let count = if args.get(1).is_undefined() { rest } else { clamped(vm, args.get(1), rest)? };
    Ok(string.substring(vm, start..start + count).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substring>
pub fn substring(vm: &mut Vm, args: Args) -> Completion {
    let string = this_string(vm, args)?;
    let start = clamped(vm, args.get(0), string.len())?;
    let end = if args.get(1).is_undefined() { string.len() } else { clamped(vm, args.get(1), string.len())? };
    Ok(string.substring(vm, start.min(end)..start.max(end)).into())
}

/// <https://tc39.es/ecma262/#sec-trimstring>
pub fn trim(vm: &mut Vm, args: Args, sides: &[Side]) -> Completion {
    let string = this_string(vm, args)?;
    let chars = string.chars(vm);
    let chars = if sides.contains(&Side::End) { chars.trim_end() } else { chars };
    let start = if sides.contains(&Side::Start) { chars.len() - chars.trim_start().len() } else { 0 };
    Ok(string.substring(vm, start..chars.len()).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.concat>
pub fn concat(vm: &mut Vm, args: Args) -> Completion {
    let mut result = this_string(vm, args)?;
    for value in args.iter() {
        let next = value.to_string(vm)?;
        result = result.concat(vm, next)?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl>
pub fn pad(vm: &mut Vm, args: Args, side: Side) -> Completion {
    let string = this_string(vm, args)?;
    let missing @ 1.. = args.get(0).to_length(vm)?.saturating_sub(string.len() as u64) else {
        return Ok(string.into());
    };
    let filler = optional_string(vm, args.get(1))?.unwrap_or_else(|| JsString::from_unit(vm, b' '.into()));
    let padding = if filler.is_empty() { filler } else { filler.cycled(vm, missing)? };
    if side == Side::Start { padding.concat(vm, string) } else { string.concat(vm, padding) }.map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.repeat>
pub fn repeat(vm: &mut Vm, args: Args) -> Completion {
    let (string, count) = (this_string(vm, args)?, args.get(0).to_integer_or_infinity(vm)?);
    if !(0.0..f64::INFINITY).contains(&count) {
        let shown = vm.describe(args.get(0));
        return Err(vm.range_error(format!("Invalid count value: {shown}")));
    }
    Ok(if string.is_empty() { string } else { string.cycled(vm, (count * string.len() as f64) as u64)? }.into())
}
