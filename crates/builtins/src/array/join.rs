//! Arrays and typed arrays as text. An array that is met again while it is being joined gives the empty string.

use camshaft_runtime::number::with_number_text;
use camshaft_runtime::*;

use super::ArrayLike;
use crate::state::State;
use crate::string::optional_string;

const COMMA: Chars = Chars::Latin1(b",");

/// <https://tc39.es/ecma262/#sec-array.prototype.join>
pub fn join(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let separator = optional_string(vm, args.get(0))?;
    let separator = separator.as_ref().map_or(COMMA, |separator| separator.chars(vm));
    join_once(vm, array, separator, None)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tolocalestring>
pub fn to_locale_string(vm: &mut Vm, array: ArrayLike, _: Args) -> Completion {
    let key = vm.key("toLocaleString");
    join_once(vm, array, COMMA, Some(key))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tostring>
pub fn to_string(vm: &mut Vm, args: Args) -> Completion {
    let array = args.this().to_object(vm)?;
    match array.get(vm, vm.names.join)?.as_callable() {
        Some(join) => join.call(vm, array.into(), &[]),
        None => crate::object::to_string(vm, array.into()),
    }
}

fn join_once(vm: &mut Vm, array: ArrayLike, separator: Chars, method: Option<PropertyKey>) -> Completion {
    let joining = &mut vm.state::<State>().joining;
    if joining.contains(&array.object) {
        return Ok(vm.empty_string().into());
    }
    joining.push(array.object);
    let result = join_elements(vm, array, separator, method);
    vm.state::<State>().joining.pop();
    result
}

/// Each element is asked for its text through `method`, if there is one.
fn join_elements(vm: &mut Vm, array: ArrayLike, separator: Chars, method: Option<PropertyKey>) -> Completion {
    vm.check_stack()?;
    if array.length.saturating_sub(1).saturating_mul(separator.len() as u64) > JsString::MAX_LENGTH as u64 {
        return Err(too_long(vm));
    }
    let (mut text, mut dense) = (StringBuilder::new(), array.dense(vm));
    for index in 0..array.length {
        if index > 0 && !separator.is_empty() {
            text.push(separator);
        }
        text.check(vm)?;
        let element = match dense {
            Some((_, store)) => store.get(index as usize).unwrap_or(Value::UNDEFINED),
            None => array.get(vm, index)?,
        };
        if element.is_nullish() {
            continue;
        }
        let converted = method.map_or(Ok(element), |key| element.get(vm, key)?.call(vm, element, &[]))?;
        if let Some(number) = converted.as_number() {
            with_number_text(number, |digits| text.push(digits));
        } else {
            let string = converted.to_string(vm)?;
            text.push_string(vm, string);
        }
        if method.is_some() || element.as_object().is_some() {
            dense = array.dense(vm);
        }
    }
    Ok(text.finish(vm)?.into())
}
