//! What constructors and their methods share: choosing prototypes and species, and checking receivers.

use camshaft_runtime::*;

use crate::definitions::own_receiver;

/// The prototype for the object that a constructor makes.
#[inline]
pub fn instance_prototype(vm: &mut Vm, args: Args, default: Builtin) -> Completion<Gc<Object>> {
    Ok(derived_prototype(vm, args, default)?.unwrap_or_else(|| vm.builtin(default)))
}

/// The same, or `None` if the constructor was not reached through a subclass.
#[inline]
pub fn derived_prototype(vm: &mut Vm, args: Args, default: Builtin) -> Completion<Option<Gc<Object>>> {
    let target = args.new_target().filter(|&target| target != args.callee().as_object());
    target.map(|target| target.prototype_for_instances(vm, default)).transpose()
}

pub fn require_new(vm: &mut Vm, args: Args) -> Completion<()> {
    match args.new_target() {
        Some(_) => Ok(()),
        None => Err(vm.type_error(format!("Constructor {} requires 'new'", args.callee().native.name))),
    }
}

/// The primitive, or under `new` its wrapper.
pub fn primitive_or_wrapper(vm: &mut Vm, args: Args, value: Value, default: Builtin) -> Completion {
    if args.new_target().is_none() {
        return Ok(value);
    }
    let prototype = instance_prototype(vm, args, default)?;
    Ok(match value.as_string() {
        Some(string) => StringWrapper::new(vm, prototype, string).into(),
        None => PrimitiveWrapper::new(vm, prototype, value).into(),
    })
}

pub fn as_constructor(value: Value) -> Option<Gc<Object>> {
    value.as_object().filter(|object| object.is_constructor())
}

pub fn to_constructor(vm: &mut Vm, value: Value) -> Completion<Gc<Object>> {
    as_constructor(value).ok_or_else(|| {
        let shown = vm.describe_quoted(value);
        vm.type_error(format!("{shown} is not a constructor"))
    })
}

/// Whether calling `callee` would run `function`. It may miss one that the compiler has duplicated.
#[inline]
pub fn is_native(callee: Gc<Object>, function: NativeFn) -> bool {
    callee.downcast::<NativeFunction>().is_some_and(|callee| std::ptr::fn_addr_eq(callee.native.function, function))
}

/// Reads `Symbol.species`, without a call if it has the getter that the built-in constructors have.
#[inline]
pub fn get_species(vm: &mut Vm, constructor: Gc<Object>) -> Completion {
    match constructor.known_getter(vm, vm.names.symbol_species) {
        Some(getter) if is_native(getter, own_receiver) => Ok(constructor.into()),
        _ => constructor.get(vm, vm.names.symbol_species),
    }
}

/// The constructor that a `Symbol.species` gave, or `None` for the default.
pub fn to_species(vm: &mut Vm, species: Value) -> Completion<Option<Gc<Object>>> {
    match as_constructor(species) {
        None if !species.is_nullish() => Err(vm.type_error(NOT_A_SPECIES)),
        constructor => Ok(constructor),
    }
}

pub const NOT_A_SPECIES: &str = "object.constructor[Symbol.species] is not a constructor";

/// <https://tc39.es/ecma262/#sec-speciesconstructor>
pub fn species_constructor(vm: &mut Vm, object: &Object, default: Builtin) -> Completion<Gc<Object>> {
    let constructor = object.get(vm, vm.names.constructor)?;
    if constructor.is_undefined() {
        return Ok(vm.builtin(default));
    }
    let constructor =
        constructor.as_object().ok_or_else(|| vm.type_error("The .constructor property is not an object"))?;
    let species = get_species(vm, constructor)?;
    Ok(to_species(vm, species)?.unwrap_or_else(|| vm.builtin(default)))
}

/// The receiver of a method of `owner`, such as `RegExp.prototype`, if it is a `T`.
#[inline]
pub fn receiver<T: HeapCell>(vm: &mut Vm, args: Args, owner: &str) -> Completion<Gc<T>> {
    args.this().downcast().ok_or_else(|| incompatible_receiver(vm, args, owner))
}

#[cold]
pub fn incompatible_receiver(vm: &mut Vm, args: Args, owner: &str) -> Throw {
    let (name, shown) = (args.callee().native.name, vm.describe(args.this()));
    let (prefix, name) = name.strip_prefix("get ").map_or(("", name), |name| ("get ", name));
    vm.type_error(format!("Method {prefix}{owner}.{name} called on incompatible receiver {shown}"))
}

/// The receiver of a method of `class`'s prototype, unless it is `null` or `undefined`.
#[inline]
pub fn coercible_receiver(vm: &mut Vm, args: Args, class: &str) -> Completion {
    #[cold]
    fn fail(vm: &mut Vm, args: Args, class: &str) -> Throw {
        vm.type_error(format!("{class}.prototype.{} called on null or undefined", args.callee().native.name))
    }
    if args.this().is_nullish() { Err(fail(vm, args, class)) } else { Ok(args.this()) }
}

/// The primitive that a receiver is or wraps, if `select` takes it.
#[inline]
pub fn primitive_receiver<T>(vm: &mut Vm, args: Args, class: &str, select: fn(Value) -> Option<T>) -> Completion<T> {
    let this = args.this();
    let wrapped = || {
        let string = this.downcast::<StringWrapper>().map(|wrapper| wrapper.value.into());
        string.or(this.downcast::<PrimitiveWrapper>().map(|wrapper| wrapper.value))
    };
    select(this).or_else(|| select(wrapped()?)).ok_or_else(|| {
        vm.type_error(format!("{class}.prototype.{} requires that 'this' be a {class}", args.callee().native.name))
    })
}
