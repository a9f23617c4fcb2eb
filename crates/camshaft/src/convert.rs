//! Conversions between Rust and JavaScript values.

use std::fmt::Display;

use camshaft_runtime::{Array, Completion, ErrorKind, StringBuilder, Symbol, Value, Vm};

/// A type that a JavaScript value converts to. A value of another JavaScript type is a `TypeError`.
pub trait FromJs: Sized {
    #[doc(hidden)]
    fn from_js(vm: &mut Vm, value: Value) -> Completion<Self>;
}

/// A type that converts to a JavaScript value.
pub trait IntoJs {
    #[doc(hidden)]
    fn into_js(self, vm: &mut Vm) -> Completion;
}

fn expect<T>(vm: &mut Vm, value: Value, converted: Option<T>, wanted: &str) -> Completion<T> {
    converted.ok_or_else(|| {
        let shown = vm.describe_quoted(value);
        vm.type_error(format!("Expected {wanted}, but got {shown}"))
    })
}

/// Ignores the value.
impl FromJs for () {
    fn from_js(_: &mut Vm, _: Value) -> Completion<()> {
        Ok(())
    }
}

impl FromJs for bool {
    fn from_js(vm: &mut Vm, value: Value) -> Completion<bool> {
        expect(vm, value, value.as_boolean(), "a boolean")
    }
}

impl FromJs for f64 {
    fn from_js(vm: &mut Vm, value: Value) -> Completion<f64> {
        expect(vm, value, value.as_number(), "a number")
    }
}

impl FromJs for i32 {
    fn from_js(vm: &mut Vm, value: Value) -> Completion<i32> {
        let integer = value.as_number().filter(|&number| f64::from(number as i32) == number);
        expect(vm, value, integer.map(|number| number as i32), "a 32-bit integer")
    }
}

/// Lone surrogates become U+FFFD.
impl FromJs for String {
    fn from_js(vm: &mut Vm, value: Value) -> Completion<String> {
        Ok(expect(vm, value, value.as_string(), "a string")?.to_rust_string(vm))
    }
}

/// `None` for `undefined` and `null`.
impl<T: FromJs> FromJs for Option<T> {
    fn from_js(vm: &mut Vm, value: Value) -> Completion<Option<T>> {
        (!value.is_nullish()).then(|| T::from_js(vm, value)).transpose()
    }
}

/// Any value, as JavaScript's `String(value)` shows it. An object without a `toString` method is shown by its class.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Text(pub String);

impl FromJs for Text {
    fn from_js(vm: &mut Vm, value: Value) -> Completion<Text> {
        let is_bare = match value.as_object() {
            Some(object) => {
                !object.has_property(vm, vm.names.to_string)?
                    && !object.has_property(vm, vm.names.symbol_to_primitive)?
            }
            None => false,
        };
        Ok(Text(if is_bare || value.downcast::<Symbol>().is_some() {
            vm.describe(value)
        } else {
            value.to_string(vm)?.to_rust_string(vm)
        }))
    }
}

/// `undefined`.
impl IntoJs for () {
    fn into_js(self, _: &mut Vm) -> Completion {
        Ok(Value::UNDEFINED)
    }
}

macro_rules! into_js_directly {
    ($($type:ty),*) => {$(
        impl IntoJs for $type {
            fn into_js(self, _: &mut Vm) -> Completion {
                Ok(self.into())
            }
        }
    )*};
}

into_js_directly!(bool, i32, f64);

impl IntoJs for &str {
    fn into_js(self, vm: &mut Vm) -> Completion {
        let mut text = StringBuilder::new();
        text.push_str(self);
        text.finish(vm).map(Value::from)
    }
}

impl IntoJs for String {
    fn into_js(self, vm: &mut Vm) -> Completion {
        self.as_str().into_js(vm)
    }
}

/// `None` is `undefined`.
impl<T: IntoJs> IntoJs for Option<T> {
    fn into_js(self, vm: &mut Vm) -> Completion {
        self.map_or(Ok(Value::UNDEFINED), |value| value.into_js(vm))
    }
}

impl<T: IntoJs> IntoJs for Vec<T> {
    fn into_js(self, vm: &mut Vm) -> Completion {
        let array = Array::new(vm);
        for item in self {
            let value = item.into_js(vm)?;
            array.push(vm, value);
        }
        Ok(array.into())
    }
}

/// An `Err` is thrown as an `Error` with its text.
impl<T: IntoJs, E: Display> IntoJs for Result<T, E> {
    fn into_js(self, vm: &mut Vm) -> Completion {
        self.map_err(|error| vm.throw_error(ErrorKind::Error, error))?.into_js(vm)
    }
}
