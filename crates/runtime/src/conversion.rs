//! Type conversion: <https://tc39.es/ecma262/#sec-type-conversion>

use camshaft_abi::value::wrap_to_i32;
use camshaft_heap::Gc;

use crate::number::string_to_number;
use crate::{Builtin, Completion, JsString, Object, PrimitiveWrapper, PropertyKey, StringWrapper, Unpacked, Value, Vm};

/// The largest integer that a length can be.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Value {
    #[inline]
    pub fn to_boolean(self) -> bool {
        match self.unpack() {
            Unpacked::Undefined | Unpacked::Null => false,
            Unpacked::Boolean(value) => value,
            Unpacked::Number(number) => number != 0.0 && !number.is_nan(),
            Unpacked::String(string) => !string.is_empty(),
            Unpacked::BigInt(bigint) => !bigint.is_zero(),
            Unpacked::Symbol(_) | Unpacked::Object(_) => true,
        }
    }

    #[inline]
    pub fn to_primitive(self, vm: &mut Vm, hint: Hint) -> Completion {
        self.as_object().map_or(Ok(self), |object| object.to_primitive(vm, hint))
    }

    #[inline]
    pub fn to_number(self, vm: &mut Vm) -> Completion<f64> {
        self.as_number().map_or_else(|| self.convert_to_number(vm), Ok)
    }

    /// A number or a BigInt.
    #[inline]
    pub fn to_numeric(self, vm: &mut Vm) -> Completion {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        if primitive.as_number().is_some() || primitive.downcast::<crate::BigInt>().is_some() {
            Ok(primitive)
        } else {
            primitive.convert_to_number(vm).map(Value::from)
        }
    }

    fn convert_to_number(self, vm: &mut Vm) -> Completion<f64> {
        match self.unpack() {
            Unpacked::Undefined => Ok(f64::NAN),
            Unpacked::Null => Ok(0.0),
            Unpacked::Boolean(value) => Ok(u8::from(value).into()),
            Unpacked::Number(number) => Ok(number),
            Unpacked::String(string) => Ok(string_to_number(string.chars(vm))),
            Unpacked::Symbol(_) => Err(vm.type_error("Cannot convert a Symbol value to a number")),
            Unpacked::BigInt(_) => Err(vm.type_error("Cannot convert a BigInt value to a number")),
            Unpacked::Object(object) => object.to_primitive(vm, Hint::Number)?.to_number(vm),
        }
    }

    #[inline]
    pub fn to_integer_or_infinity(self, vm: &mut Vm) -> Completion<f64> {
        match self.as_smi() {
            Some(integer) => Ok(integer.into()),
            None => self.to_number(vm).map(|number| if number.is_nan() { 0.0 } else { number.trunc() + 0.0 }),
        }
    }

    #[inline]
    pub fn to_int32(self, vm: &mut Vm) -> Completion<i32> {
        self.as_smi().map_or_else(|| self.to_number(vm).map(wrap_to_i32), Ok)
    }

    #[inline]
    pub fn to_uint32(self, vm: &mut Vm) -> Completion<u32> {
        Ok(self.to_int32(vm)? as u32)
    }

    #[inline]
    pub fn to_length(self, vm: &mut Vm) -> Completion<u64> {
        Ok((self.to_number(vm)? as u64).min(MAX_SAFE_INTEGER))
    }

    #[inline]
    pub fn to_string(self, vm: &mut Vm) -> Completion<Gc<JsString>> {
        self.as_string().map_or_else(|| self.convert_to_string(vm), Ok)
    }

    fn convert_to_string(self, vm: &mut Vm) -> Completion<Gc<JsString>> {
        let name = match self.unpack() {
            Unpacked::Undefined => vm.names.undefined,
            Unpacked::Null => vm.names.null,
            Unpacked::Boolean(true) => vm.names.true_,
            Unpacked::Boolean(false) => vm.names.false_,
            Unpacked::Number(number) => return Ok(vm.number_to_string(number)),
            Unpacked::String(string) => return Ok(string),
            Unpacked::BigInt(bigint) => return Ok(bigint.to_text(vm, 10)),
            Unpacked::Symbol(_) => return Err(vm.type_error("Cannot convert a Symbol value to a string")),
            Unpacked::Object(object) => return object.to_primitive(vm, Hint::String)?.to_string(vm),
        };
        name.raw().to_string(vm)
    }

    #[inline]
    pub fn to_object(self, vm: &mut Vm) -> Completion<Gc<Object>> {
        self.as_object().map_or_else(|| self.wrap(vm), Ok)
    }

    fn wrap(self, vm: &mut Vm) -> Completion<Gc<Object>> {
        let Some(prototype) = self.primitive_prototype(vm) else {
            return Err(vm.type_error("Cannot convert undefined or null to object"));
        };
        Ok(match self.as_string() {
            Some(string) => StringWrapper::new(vm, prototype, string).as_object(),
            None => PrimitiveWrapper::new(vm, prototype, self).as_object(),
        })
    }

    /// Where the properties of a primitive are looked up.
    pub(crate) fn primitive_prototype(self, vm: &mut Vm) -> Option<Gc<Object>> {
        let prototype = match self.unpack() {
            Unpacked::Boolean(_) => Builtin::BooleanPrototype,
            Unpacked::Number(_) => Builtin::NumberPrototype,
            Unpacked::String(_) => Builtin::StringPrototype,
            Unpacked::Symbol(_) => Builtin::SymbolPrototype,
            Unpacked::BigInt(_) => Builtin::BigIntPrototype,
            Unpacked::Undefined | Unpacked::Null | Unpacked::Object(_) => return None,
        };
        Some(vm.builtin(prototype))
    }

    /// The array index that a number is.
    #[inline]
    pub fn as_array_index(self) -> Option<u32> {
        match self.as_smi() {
            Some(integer) => u32::try_from(integer).ok(),
            None => self.as_number().filter(|&n| f64::from(n as u32) == n).map(|n| n as u32).filter(|&n| n != u32::MAX),
        }
    }

    #[inline]
    pub fn to_property_key(self, vm: &mut Vm) -> Completion<PropertyKey> {
        match self.as_string() {
            Some(string) => Ok(PropertyKey::from_string(vm, string)),
            None => self.convert_to_property_key(vm),
        }
    }

    fn convert_to_property_key(self, vm: &mut Vm) -> Completion<PropertyKey> {
        if let Some(index) = self.as_array_index() {
            return Ok(PropertyKey::index(index));
        }
        let primitive = self.to_primitive(vm, Hint::String)?;
        match primitive.downcast::<crate::Symbol>() {
            Some(symbol) => Ok(symbol.into()),
            None => primitive.to_string(vm).map(|string| PropertyKey::from_string(vm, string)),
        }
    }
}

impl Object {
    pub fn to_primitive(&self, vm: &mut Vm, hint: Hint) -> Completion {
        let Some(exotic) = self.as_value().get_method(vm, vm.names.symbol_to_primitive)? else {
            return self.ordinary_to_primitive(vm, hint);
        };
        let hint = [vm.names.default, vm.names.number, vm.names.string][hint as usize].raw();
        let result = exotic.call(vm, self.as_value(), &[hint])?;
        result.as_object().map_or(Ok(result), |_| Err(vm.type_error(NO_PRIMITIVE)))
    }

    pub fn ordinary_to_primitive(&self, vm: &mut Vm, hint: Hint) -> Completion {
        let (to_string, value_of) = (vm.names.to_string, vm.names.value_of);
        for name in if hint == Hint::String { [to_string, value_of] } else { [value_of, to_string] } {
            if let Some(method) = self.get(vm, name)?.as_callable() {
                let result = method.call(vm, self.as_value(), &[])?;
                if result.as_object().is_none() {
                    return Ok(result);
                }
            }
        }
        Err(vm.type_error(NO_PRIMITIVE))
    }
}

const NO_PRIMITIVE: &str = "Cannot convert object to primitive value";
