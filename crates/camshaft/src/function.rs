//! Rust functions that JavaScript can call.

use std::sync::Arc;

use camshaft_runtime::{Args, Attributes, Completion, HostData, Native, NativeFunction, Object, Property, Vm};

use crate::{FromJs, IntoJs};

/// As a function's only parameter, takes all its arguments.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Rest<T>(pub Vec<T>);

/// A function or closure of up to six [`FromJs`] parameters, or of one [`Rest`], whose result is [`IntoJs`].
///
/// If it panics, the script ends at once and the panic continues from the call that ran the script.
pub trait HostFunction<Parameters>: Send + Sync + 'static {
    #[doc(hidden)]
    const LENGTH: u32;

    #[doc(hidden)]
    fn invoke(&self, vm: &mut Vm, args: Args) -> Completion;
}

impl<F: Fn(Rest<T>) -> R + Send + Sync + 'static, T: FromJs, R: IntoJs> HostFunction<Rest<T>> for F {
    const LENGTH: u32 = 0;

    fn invoke(&self, vm: &mut Vm, args: Args) -> Completion {
        let all = args.iter().map(|&value| T::from_js(vm, value)).collect::<Completion<_>>()?;
        self(Rest(all)).into_js(vm)
    }
}

macro_rules! host_functions {
    ($($length:literal: ($($parameter:ident $index:literal),*))*) => {$(
        impl<F, R: IntoJs $(, $parameter: FromJs)*> HostFunction<($($parameter,)*)> for F
        where
            F: Fn($($parameter),*) -> R + Send + Sync + 'static,
        {
            const LENGTH: u32 = $length;

            fn invoke(&self, vm: &mut Vm, _args: Args) -> Completion {
                self($($parameter::from_js(vm, _args.get($index))?),*).into_js(vm)
            }
        }
    )*};
}

host_functions! {
    0: ()
    1: (A 0)
    2: (A 0, B 1)
    3: (A 0, B 1, C 2)
    4: (A 0, B 1, C 2, D 3)
    5: (A 0, B 1, C 2, D 3, E 4)
    6: (A 0, B 1, C 2, D 3, E 4, G 5)
}

fn call<Parameters, F: HostFunction<Parameters>>(vm: &mut Vm, args: Args) -> Completion {
    let data =
        args.callee().data.and_then(|data| data.downcast::<HostData>()).expect("a host function has its closure");
    data.value.downcast_ref::<F>().expect("the closure has the type that it was defined with").invoke(vm, args)
}

pub(crate) fn define<Parameters, F: HostFunction<Parameters>>(
    vm: &mut Vm,
    holder: &Object,
    name: &str,
    function: F,
) -> Completion<()> {
    let closure = HostData::new(vm, Arc::new(function));
    let function = NativeFunction::new(vm, const { &Native::new("", 0, call::<Parameters, F>) }, Some(closure.into()));
    let (key, text) = (vm.key(name), name.into_js(vm)?);
    function.put(vm, vm.names.length, Property::data(F::LENGTH, Attributes::CONFIGURABLE));
    function.put(vm, vm.names.name, Property::data(text, Attributes::CONFIGURABLE));
    holder.define_or_throw(vm, key, Property::data(function, Attributes::HIDDEN))
}
