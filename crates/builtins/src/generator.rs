//! The constructors and prototypes of generators, async generators and async functions.

use camshaft_runtime::*;

use crate::construction::incompatible_receiver;
use crate::definitions::{Class, prototype, to_string_tag};
use crate::function::create_dynamic_function;
use crate::promise::promise_of;

const fn link(name: &'static str, builtin: Builtin) -> Definition {
    Definition::builtin(name, builtin).with_attributes(Attributes::CONFIGURABLE)
}

macro_rules! function_class {
    ($name:ident, $prototype:ident, $kind:ident $(, $instances:ident)?) => {
        Class {
            constructor: BuiltinObject::function(
                Builtin::Function,
                Native::constructor(stringify!($name), 1, |vm, args| {
                    create_dynamic_function(vm, args, DynamicFunctionKind::$kind, Builtin::$prototype)
                }),
                &[prototype(Builtin::$prototype)],
            ),
            prototype: BuiltinObject::ordinary(
                Some(Builtin::FunctionPrototype),
                &[
                    $(link("prototype", Builtin::$instances),)?
                    link("constructor", Builtin::$name),
                    to_string_tag(stringify!($name)),
                ],
            ),
        }
    };
}

/// <https://tc39.es/ecma262/#sec-generatorfunction-objects>
pub static FUNCTION: Class =
    function_class!(GeneratorFunction, GeneratorFunctionPrototype, Generator, GeneratorPrototype);
/// <https://tc39.es/ecma262/#sec-asyncgeneratorfunction-objects>
pub static ASYNC_GENERATOR_FUNCTION: Class =
    function_class!(AsyncGeneratorFunction, AsyncGeneratorFunctionPrototype, AsyncGenerator, AsyncGeneratorPrototype);
/// <https://tc39.es/ecma262/#sec-async-function-objects>
pub static ASYNC_FUNCTION: Class = function_class!(AsyncFunction, AsyncFunctionPrototype, Async);

/// <https://tc39.es/ecma262/#sec-properties-of-generator-prototype>
pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[
        link("constructor", Builtin::GeneratorFunctionPrototype),
        Definition::intrinsic("next", 1, |vm, args| resume(vm, args, ResumeMode::Next), Intrinsic::GeneratorNext),
        Definition::method("return", 1, |vm, args| resume(vm, args, ResumeMode::Return)),
        Definition::method("throw", 1, |vm, args| resume(vm, args, ResumeMode::Throw)),
        to_string_tag("Generator"),
    ],
);

/// <https://tc39.es/ecma262/#sec-properties-of-asyncgenerator-prototype>
pub static ASYNC_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::AsyncIteratorPrototype),
    &[
        link("constructor", Builtin::AsyncGeneratorFunctionPrototype),
        Definition::method("next", 1, |vm, args| request(vm, args, ResumeMode::Next)),
        Definition::method("return", 1, |vm, args| request(vm, args, ResumeMode::Return)),
        Definition::method("throw", 1, |vm, args| request(vm, args, ResumeMode::Throw)),
        to_string_tag("AsyncGenerator"),
    ],
);

#[inline]
fn resume(vm: &mut Vm, args: Args, mode: ResumeMode) -> Completion {
    match args.this().downcast::<Coroutine>().filter(|generator| !generator.is_async()) {
        Some(generator) => generator.resume_generator(vm, mode, args.get(0)),
        None => Err(incompatible_receiver(vm, args, "[Generator].prototype")),
    }
}

fn request(vm: &mut Vm, args: Args, mode: ResumeMode) -> Completion {
    match args.this().downcast::<Coroutine>().filter(|generator| generator.is_async()) {
        Some(generator) => generator.request(vm, mode, args.get(0)).map(Value::from),
        None => promise_of(vm, |vm, _| Err(incompatible_receiver(vm, args, "[AsyncGenerator].prototype"))),
    }
}
