//! `Object` and `Reflect`.

mod constructor;
mod descriptor;
mod prototype;
mod reflect;

pub use constructor::CONSTRUCTOR;
pub use prototype::{PROTOTYPE, to_string};
pub use reflect::REFLECT;

use camshaft_runtime::*;

/// The first argument of a function of `namespace`, which must be an object.
#[inline]
fn target(vm: &mut Vm, args: Args, namespace: &str) -> Completion<Gc<Object>> {
    let message = || format!("{namespace}.{} called on non-object", args.callee().native.name);
    args.get(0).as_object().ok_or_else(|| vm.type_error(message()))
}

fn to_prototype(vm: &mut Vm, value: Value) -> Completion<Option<Gc<Object>>> {
    if value.as_object().is_none() && value != Value::NULL {
        let shown = vm.describe(value);
        return Err(vm.type_error(format!("Object prototype may only be an Object or null: {shown}")));
    }
    Ok(value.as_object())
}

fn prototype_value(vm: &mut Vm, object: Gc<Object>) -> Completion {
    Ok(object.get_prototype_of(vm)?.map_or(Value::NULL, Value::from))
}

fn set_prototype_or_throw(vm: &mut Vm, object: Gc<Object>, prototype: Option<Gc<Object>>) -> Completion<()> {
    if object.set_prototype_of(vm, prototype)? {
        return Ok(());
    }
    let message = if object == vm.builtin(Builtin::ObjectPrototype) {
        "Immutable prototype object 'Object.prototype' cannot have their prototype set".into()
    } else if object.downcast::<Proxy>().is_some() {
        "'setPrototypeOf' on proxy: trap returned falsish".into()
    } else if object.is_extensible(vm)? {
        "Cyclic __proto__ value".into()
    } else {
        format!("{} is not extensible", vm.describe(object.into()))
    };
    Err(vm.type_error(message))
}

/// An array of the own keys that `is_wanted` takes.
#[inline]
fn key_array(vm: &mut Vm, object: Gc<Object>, is_wanted: impl Fn(&PropertyKey) -> bool) -> Completion {
    Ok(match object.as_ordered_record(vm) {
        Some(record) => array_of_keys(vm, record.fields().map(|(_, key, _)| key).filter(is_wanted)),
        None => {
            let keys = object.own_keys(vm)?;
            array_of_keys(vm, keys.iter().filter(is_wanted))
        }
    })
}

#[inline]
fn array_of_keys(vm: &mut Vm, keys: impl Iterator<Item = PropertyKey>) -> Value {
    let mut values = List::new();
    for key in keys {
        let value = key.to_value(vm);
        values.push(vm, value);
    }
    Array::from_list(vm, values).into()
}
