//! The `Array` constructor and its functions.

use camshaft_runtime::*;

use super::ArrayLike;
use super::array_like::array_length;
use crate::construction::{as_constructor, derived_prototype};
use crate::definitions::{SPECIES, prototype};
use crate::iteration::Iterable;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Array", 1, construct).intrinsic(Intrinsic::ArrayConstructor),
    &[
        prototype(Builtin::ArrayPrototype),
        Definition::method("from", 1, from),
        Definition::self_hosted("fromAsync", include_str!("from_async.js")),
        Definition::intrinsic("isArray", 1, is_array, Intrinsic::ArrayIsArray),
        Definition::method("of", 0, of),
        SPECIES,
    ],
);

/// <https://tc39.es/ecma262/#sec-array>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    let prototype = derived_prototype(vm, args, Builtin::ArrayPrototype)?;
    let array = create(vm, args, prototype)?;
    if prototype.is_none() && args.new_target().is_some() {
        vm.note_constructed_array(array);
    }
    Ok(array.into())
}

fn create(vm: &mut Vm, args: Args, prototype: Option<Gc<Object>>) -> Completion<Gc<Array>> {
    if let [length] = *args
        && let Some(length) = length.as_number()
    {
        if f64::from(length as u32) != length {
            return Err(vm.range_error("Invalid array length"));
        }
        return Ok(Array::with_length(vm, length as u32, prototype));
    }
    if prototype.is_none() {
        return Ok(Array::from_values(vm, &args));
    }
    let array = Array::with_length(vm, 0, prototype);
    args.iter().for_each(|&value| array.push(vm, value));
    Ok(array)
}

/// The optional function that `from` passes each value through, and its receiver.
#[derive(Clone, Copy)]
pub struct Mapper(Option<Gc<Object>>, Value);

impl Mapper {
    pub fn new(vm: &mut Vm, args: Args) -> Completion<Mapper> {
        let function = if args.get(1).is_undefined() { None } else { Some(args.get(1).to_callable(vm)?) };
        Ok(Mapper(function, args.get(2)))
    }

    pub fn map(self, vm: &mut Vm, value: Value, index: u64) -> Completion {
        self.0.map_or(Ok(value), |function| function.call(vm, self.1, &[value, index.into()]))
    }
}

/// The receiver, if it is a constructor other than `Array`.
fn custom_constructor(vm: &mut Vm, args: Args) -> Option<Gc<Object>> {
    as_constructor(args.this()).filter(|&constructor| constructor != vm.builtin(Builtin::Array))
}

/// <https://tc39.es/ecma262/#sec-array.from>
fn from(vm: &mut Vm, args: Args) -> Completion {
    let (constructor, mapper) = (custom_constructor(vm, args), Mapper::new(vm, args)?);
    let iterable = if args.get(0).is_nullish() {
        Some(Iterable::require(vm, args.get(0))?)
    } else {
        Iterable::find(vm, args.get(0))?
    };
    let mut result;
    if let Some(iterable) = iterable {
        let object = match constructor {
            Some(constructor) => constructor.construct(vm, &[], constructor)?,
            None if mapper.0.is_some() => Array::new(vm).as_object(),
            None => return iterable.to_array(vm).map(Value::from),
        };
        result = ArrayLike { object, length: 0 };
        iterable.for_each(vm, |vm, value| {
            let value = mapper.map(vm, value, result.length)?;
            result.length += 1;
            result.define(vm, result.length - 1, value)
        })?;
    } else {
        let source = args.get(0).to_object(vm)?;
        let source = ArrayLike::new(vm, source)?;
        result = match constructor {
            Some(_) => ArrayLike::construct(vm, constructor, source.length)?,
            // Filled from empty, it is packed.
            None => {
                let (length, array) = (array_length(vm, source.length)?, Array::new(vm));
                array.reserve(vm, length);
                ArrayLike { object: array.as_object(), length: source.length }
            }
        };
        for index in 0..source.length {
            let value = source.get(vm, index)?;
            let value = mapper.map(vm, value, index)?;
            result.define(vm, index, value)?;
        }
    }
    if result.dense(vm).is_none() {
        result.set_length(vm, result.length)?;
    }
    Ok(result.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.isarray>
fn is_array(vm: &mut Vm, args: Args) -> Completion {
    super::is_array(vm, args.get(0)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-array.of>
fn of(vm: &mut Vm, args: Args) -> Completion {
    let constructor @ Some(_) = custom_constructor(vm, args) else { return Ok(Array::from_values(vm, &args).into()) };
    let result = ArrayLike::construct(vm, constructor, args.len() as u64)?;
    args.iter().zip(0..).try_for_each(|(&value, index)| result.define(vm, index, value))?;
    result.set_length(vm, result.length)?;
    Ok(result.object.into())
}
