//! `Function`, and the functions that guard what strict functions hide.

use camshaft_runtime::*;

use crate::construction::derived_prototype;
use crate::definitions::{prototype, shared_function};

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Function", 1, |vm, args| {
        create_dynamic_function(vm, args, DynamicFunctionKind::Normal, Builtin::FunctionPrototype)
    }),
    &[prototype(Builtin::FunctionPrototype)],
);

pub static PROTOTYPE: BuiltinObject = BuiltinObject::function(
    Builtin::ObjectPrototype,
    Native::new("", 0, |_, _| Ok(Value::UNDEFINED)),
    &[
        restricted("arguments"),
        restricted("caller"),
        Definition::builtin("constructor", Builtin::Function),
        Definition::intrinsic("apply", 2, apply, Intrinsic::FunctionApply),
        Definition::method("bind", 1, bind),
        Definition::intrinsic("call", 1, call, Intrinsic::FunctionCall),
        Definition::method("toString", 0, to_string),
        Definition::builtin("", Builtin::FunctionHasInstance)
            .keyed_by(|names| names.symbol_has_instance)
            .with_attributes(Attributes::NONE),
    ],
);

pub static HAS_INSTANCE: BuiltinObject = shared_function("[Symbol.hasInstance]", 1, has_instance);

/// <https://tc39.es/ecma262/#sec-%throwtypeerror%>
pub static THROW_TYPE_ERROR: BuiltinObject = BuiltinObject::custom(
    Builtin::FunctionPrototype,
    |vm, _| {
        static THROWER: Native = Native::new("", 0, throw_type_error);
        let function = NativeFunction::new(vm, &THROWER, None);
        function.restrict(vm, Integrity::Frozen).expect("a function can be frozen");
        function.as_object()
    },
    &[],
);

/// <https://tc39.es/ecma262/#sec-addrestrictedfunctionproperties>
const fn restricted(name: &'static str) -> Definition {
    let make = |vm: &mut Vm| {
        let thrower = Some(vm.builtin(Builtin::ThrowTypeError));
        Accessor::new(vm, thrower, thrower).into()
    };
    Definition::computed(name, make).with_attributes(Attributes::CONFIGURABLE.with(Attributes::ACCESSOR, true))
}

fn throw_type_error(vm: &mut Vm, args: Args) -> Completion {
    // Old code reads `caller` and `arguments` of sloppy functions, which inherit these accessors. It is told nothing.
    if args
        .this()
        .downcast::<Function>()
        .is_some_and(|function| function.is_constructor() && !function.literal().is_strict)
    {
        return Ok(Value::UNDEFINED);
    }
    Err(vm.type_error(
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments \
         objects for calls to them",
    ))
}

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>
pub fn create_dynamic_function(vm: &mut Vm, args: Args, kind: DynamicFunctionKind, default: Builtin) -> Completion {
    let (&body, names) = args.split_last().unwrap_or((&Value::UNDEFINED, &[]));
    let mut parameters = StringBuilder::new();
    for (index, name) in names.iter().enumerate() {
        let name = name.to_string(vm)?;
        parameters.push_str(if index == 0 { "" } else { "," });
        parameters.push_string(vm, name);
    }
    parameters.check(vm)?;
    let body = if args.is_empty() { vm.empty_string() } else { body.to_string(vm)? };
    let body = body.chars(vm);
    let function = vm.create_dynamic_function(kind, parameters.chars(), body)?;
    if let Some(prototype) = derived_prototype(vm, args, default)? {
        function.set_prototype_of(vm, Some(prototype))?;
    }
    Ok(function.into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype.apply>
fn apply(vm: &mut Vm, args: Args) -> Completion {
    let function = args.this().to_callable(vm)?;
    let arguments = if args.get(1).is_nullish() { List::new() } else { args.get(1).to_argument_list(vm)? };
    function.call(vm, args.get(0), &arguments)
}

/// <https://tc39.es/ecma262/#sec-function.prototype.call>
fn call(vm: &mut Vm, args: Args) -> Completion {
    args.this().call(vm, args.get(0), args.from(1))
}

/// <https://tc39.es/ecma262/#sec-function.prototype.bind>
fn bind(vm: &mut Vm, args: Args) -> Completion {
    let target = args.this().as_callable().ok_or_else(|| vm.type_error("Bind must be called on a function"))?;
    let bound = BoundFunction::new(vm, target, args.get(0), args.from(1))?;
    if bound.defer_properties() {
        return Ok(bound.into());
    }
    let mut length = 0.0;
    if target.has_own_property(vm, vm.names.length)?
        && let Some(declared) = target.get(vm, vm.names.length)?.as_number()
        && declared > args.from(1).len() as f64
    {
        length = declared.trunc() - args.from(1).len() as f64;
    }
    bound.put(vm, vm.names.length, Property::data(length, Attributes::CONFIGURABLE));
    let name = target.get(vm, vm.names.name)?.as_string().unwrap_or(vm.empty_string());
    let name = vm.literal("bound ").concat(vm, name)?;
    bound.put(vm, vm.names.name, Property::data(name, Attributes::CONFIGURABLE));
    Ok(bound.into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> Completion {
    let Some(callable) = args.this().as_callable() else {
        return Err(vm.type_error("Function.prototype.toString requires that 'this' be a Function"));
    };
    let name = match (callable.downcast::<Function>(), callable.downcast::<NativeFunction>()) {
        (Some(function), _) => match function.source_text(vm)? {
            Some(text) => return Ok(text.into()),
            None => function.literal().name.to_string(),
        },
        // The text must parse as a function, so a name such as `get $&` is left out.
        (_, Some(function)) if !function.native.name.contains('$') => function.native.name.to_string(),
        _ => String::new(),
    };
    Ok(JsString::from_str(vm, &format!("function {name}() {{ [native code] }}")).into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%>
fn has_instance(vm: &mut Vm, args: Args) -> Completion {
    let Some(function) = args.this().as_callable() else { return Ok(Value::FALSE) };
    Ok(function.ordinary_has_instance(vm, args.get(0))?.into())
}
