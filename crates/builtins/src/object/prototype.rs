//! `Object.prototype`.

use camshaft_runtime::*;

use super::{prototype_value, set_prototype_or_throw};
use crate::array::is_array;
use crate::construction::coercible_receiver;

pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    None,
    &[
        Definition::builtin("constructor", Builtin::Object),
        Definition::method("__defineGetter__", 2, |vm, args| define_half(vm, args, Half::Getter)),
        Definition::method("__defineSetter__", 2, |vm, args| define_half(vm, args, Half::Setter)),
        Definition::intrinsic("hasOwnProperty", 1, has_own_property, Intrinsic::ObjectHasOwnProperty),
        Definition::method("__lookupGetter__", 1, |vm, args| lookup_half(vm, args, Half::Getter)),
        Definition::method("__lookupSetter__", 1, |vm, args| lookup_half(vm, args, Half::Setter)),
        Definition::method("isPrototypeOf", 1, is_prototype_of),
        Definition::method("propertyIsEnumerable", 1, property_is_enumerable),
        Definition::method("toString", 0, |vm, args| to_string(vm, args.this())),
        Definition::method("valueOf", 0, value_of),
        Definition::accessor(
            "__proto__",
            Some(Native::new("get __proto__", 0, get_proto)),
            Some(Native::new("set __proto__", 1, set_proto)),
        ),
        Definition::method("toLocaleString", 0, to_locale_string),
    ],
);

#[derive(Clone, Copy, PartialEq)]
enum Half {
    Getter,
    Setter,
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__>
fn define_half(vm: &mut Vm, args: Args, half: Half) -> Completion {
    let (object, function) = (args.this().to_object(vm)?, args.get(1).to_callable(vm)?);
    let [get, set] = [Half::Getter, Half::Setter].map(|each| (each == half).then_some(Some(function)));
    let descriptor =
        PropertyDescriptor { get, set, enumerable: Some(true), configurable: Some(true), ..Default::default() };
    let key = args.get(0).to_property_key(vm)?;
    object.define_or_throw(vm, key, descriptor)?;
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__>
fn lookup_half(vm: &mut Vm, args: Args, half: Half) -> Completion {
    let (mut holder, key) = (Some(args.this().to_object(vm)?), args.get(0).to_property_key(vm)?);
    while let Some(object) = holder {
        if let Some(property) = object.get_own_property(vm, key)? {
            let function =
                property.as_accessor().and_then(|pair| if half == Half::Getter { pair.getter } else { pair.setter });
            return Ok(function.map_or(Value::UNDEFINED, Value::from));
        }
        vm.poll_interrupt()?;
        holder = object.get_prototype_of(vm)?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.hasownproperty>
fn has_own_property(vm: &mut Vm, args: Args) -> Completion {
    let key = args.get(0).to_property_key(vm)?;
    Ok(args.this().to_object(vm)?.has_own_property(vm, key)?.into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.isprototypeof>
fn is_prototype_of(vm: &mut Vm, args: Args) -> Completion {
    let Some(object) = args.get(0).as_object() else { return Ok(Value::FALSE) };
    let ancestor = args.this().to_object(vm)?;
    Ok(object.inherits_from(vm, ancestor)?.into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable>
fn property_is_enumerable(vm: &mut Vm, args: Args) -> Completion {
    let key = args.get(0).to_property_key(vm)?;
    let property = args.this().to_object(vm)?.get_own_property(vm, key)?;
    Ok(property.is_some_and(|property| property.attributes.has(Attributes::ENUMERABLE)).into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tostring>
pub fn to_string(vm: &mut Vm, this: Value) -> Completion {
    let untagged = if is_array(vm, this)? { "[object Array]" } else { untagged_text(this) };
    let tag =
        if this.is_nullish() { None } else { this.to_object(vm)?.get(vm, vm.names.symbol_to_string_tag)?.as_string() };
    let Some(tag) = tag else { return Ok(vm.literal(untagged).into()) };
    let mut text = StringBuilder::new();
    text.push_str("[object ");
    text.push_string(vm, tag);
    text.push_str("]");
    Ok(text.finish(vm)?.into())
}

fn untagged_text(value: Value) -> &'static str {
    match value.downcast::<PrimitiveWrapper>().map_or(value, |wrapper| wrapper.value).unpack() {
        Unpacked::Undefined => "[object Undefined]",
        Unpacked::Null => "[object Null]",
        Unpacked::Boolean(_) => "[object Boolean]",
        Unpacked::Number(_) => "[object Number]",
        Unpacked::String(_) => "[object String]",
        Unpacked::Object(object) if object.is_callable() => "[object Function]",
        Unpacked::Object(object) => match object.cell_type() {
            CellType::Arguments | CellType::MappedArguments => "[object Arguments]",
            CellType::Date => "[object Date]",
            CellType::Error => "[object Error]",
            CellType::RegExp => "[object RegExp]",
            CellType::StringWrapper => "[object String]",
            _ => "[object Object]",
        },
        Unpacked::Symbol(_) | Unpacked::BigInt(_) => "[object Object]",
    }
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tolocalestring>
fn to_locale_string(vm: &mut Vm, args: Args) -> Completion {
    let this = coercible_receiver(vm, args, "Object")?;
    this.get(vm, vm.names.to_string)?.call(vm, this, &[])
}

/// <https://tc39.es/ecma262/#sec-object.prototype.valueof>
fn value_of(vm: &mut Vm, args: Args) -> Completion {
    args.this().to_object(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-get-object.prototype.__proto__>
fn get_proto(vm: &mut Vm, args: Args) -> Completion {
    let object = args.this().to_object(vm)?;
    prototype_value(vm, object)
}

/// <https://tc39.es/ecma262/#sec-set-object.prototype.__proto__>
fn set_proto(vm: &mut Vm, args: Args) -> Completion {
    let prototype = args.get(0);
    if let Some(object) = coercible_receiver(vm, args, "Object")?.as_object()
        && (prototype.as_object().is_some() || prototype == Value::NULL)
    {
        set_prototype_or_throw(vm, object, prototype.as_object())?;
    }
    Ok(Value::UNDEFINED)
}
