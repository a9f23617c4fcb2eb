//! Proxies, and the invariants that their traps must keep:
//! <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots>

use camshaft_abi::cell::{CellType, Intrinsic};
use camshaft_abi::layout::function::{CODE, CONSTRUCTOR};
use camshaft_heap::{Field, Gc};
use hashbrown::HashSet;

use super::Interceptor;
use crate::cell::assert_layout;
use crate::{
    Args, Array, Attributes, Bytes, Completion, HeapCell, Integrity, Keys, List, Object, Property, PropertyDescriptor,
    PropertyKey, Shape, Symbol, Throw, Value, Vm, set, traced,
};

traced! {
    pub struct Proxy {
        object: Object,
        code: Gc<Bytes>,
        /// Both are `None` once the proxy is revoked.
        target: Field<Option<Gc<Object>>>,
        handler: Field<Option<Gc<Object>>>,
    }
}
assert_layout!(Proxy { code == CODE });

// SAFETY: it starts with an object, and both types of cell are made only here.
unsafe impl HeapCell for Proxy {
    const TYPE: CellType = CellType::Proxy;

    #[inline(always)]
    fn admits(cell_type: CellType) -> bool {
        matches!(cell_type, CellType::Proxy | CellType::CallableProxy)
    }
}

/// A handler's method, with the handler and the target as they were when it was looked up.
#[derive(Clone, Copy)]
struct Trap {
    name: PropertyKey,
    function: Gc<Object>,
    handler: Gc<Object>,
    target: Gc<Object>,
}

impl Trap {
    /// Passes the target, the key if there is one, and then `rest`.
    fn call(self, vm: &mut Vm, key: Option<PropertyKey>, rest: &[Value]) -> Completion {
        let (mut arguments, mut count) = ([self.target.into(); 4], 1);
        for &argument in key.map(|key| key.to_value(vm)).iter().chain(rest) {
            arguments[count] = argument;
            count += 1;
        }
        self.function.call(vm, self.handler.into(), &arguments[..count])
    }

    #[cold]
    fn violation(self, vm: &mut Vm, complaint: impl std::fmt::Display) -> Throw {
        vm.type_error(format!("'{}' on proxy: trap {complaint}", self.name))
    }

    /// Throws if the target has a property that the trap may not say is gone.
    fn check_absent(self, vm: &mut Vm, key: PropertyKey, actual: Option<Property>) -> Completion<()> {
        match actual {
            Some(actual) if !actual.attributes.has(Attributes::CONFIGURABLE) => {
                Err(self.violation(vm, format_args!("hid property '{key}', which is non-configurable in the target")))
            }
            Some(_) if !self.target.is_extensible(vm)? => {
                Err(self.violation(vm, format_args!("hid property '{key}' of a non-extensible target")))
            }
            _ => Ok(()),
        }
    }

    /// Throws unless the target's property could be, or could become, as the trap says it is.
    fn check_descriptor(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        claimed: PropertyDescriptor,
        actual: Option<Property>,
        is_extensible: bool,
    ) -> Completion<()> {
        let attributes = actual.map_or(Attributes::CONFIGURABLE, |actual| actual.attributes);
        let complaint = if actual.is_none() && !is_extensible {
            "is missing from the non-extensible target"
        } else if claimed.apply_to(vm, actual).is_none() {
            "is incompatible with the one in the target"
        } else if attributes.has(Attributes::CONFIGURABLE) && claimed.configurable == Some(false) {
            "is configurable or missing in the target"
        } else if !attributes.has(Attributes::CONFIGURABLE)
            && attributes.has(Attributes::WRITABLE)
            && claimed.writable == Some(false)
        {
            "is non-configurable but writable in the target"
        } else {
            return Ok(());
        };
        Err(self.violation(vm, format_args!("vouched for a property '{key}' that {complaint}")))
    }

    /// The target's property, if it can never change.
    fn fixed_property(self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Property>> {
        Ok(self.target.get_own_property(vm, key)?.filter(|property| !property.attributes.has(Attributes::HIDDEN)))
    }

    fn check_prototype(self, vm: &mut Vm, claimed: Option<Gc<Object>>) -> Completion<()> {
        if !self.target.is_extensible(vm)? && self.target.get_prototype_of(vm)? != claimed {
            return Err(self.violation(vm, "disagrees with the prototype of a non-extensible target"));
        }
        Ok(())
    }

    fn check_extensibility(self, vm: &mut Vm, claimed: bool) -> Completion<()> {
        if self.target.is_extensible(vm)? != claimed {
            return Err(self.violation(vm, "result does not reflect the extensibility of the target"));
        }
        Ok(())
    }

    fn list_keys(self, vm: &mut Vm) -> Completion<Keys> {
        let list = self.call(vm, None, &[])?.as_object().ok_or_else(|| self.violation(vm, "returned a non-object"))?;
        let mut keys = Keys::default();
        for index in 0..list.length_of_array_like(vm)? {
            vm.poll_interrupt()?;
            let index = PropertyKey::from_position(vm, index);
            let value = list.get(vm, index)?;
            if value.as_string().is_none() && value.downcast::<Symbol>().is_none() {
                let shown = vm.describe(value);
                return Err(vm.type_error(format!("{shown} is not a valid property name")));
            }
            let key = value.to_property_key(vm)?;
            keys.push(vm, key);
        }
        Ok(keys)
    }

    fn check_keys(self, vm: &mut Vm, keys: &Keys) -> Completion<()> {
        let mut unmatched = HashSet::with_capacity(keys.iter().len());
        if let Some(key) = keys.iter().find(|&key| !unmatched.insert(key)) {
            return Err(self.violation(vm, format_args!("returned '{key}' twice")));
        }
        let (is_extensible, mut required) = (self.target.is_extensible(vm)?, List::new());
        for key in self.target.own_keys(vm)?.iter() {
            let property = self.target.get_own_property(vm, key)?;
            if !is_extensible || property.is_some_and(|property| !property.attributes.has(Attributes::CONFIGURABLE)) {
                required.push(vm, key.raw());
            }
        }
        if let Some(key) = required.iter().map(|&raw| PropertyKey::from_raw(raw)).find(|key| !unmatched.remove(key)) {
            Err(self.violation(vm, format_args!("result did not include '{key}'")))
        } else if !is_extensible && !unmatched.is_empty() {
            Err(self.violation(vm, "returned extra keys for a non-extensible target"))
        } else {
            Ok(())
        }
    }
}

/// Gives a [`Trap`], or if the handler has none returns what the target does.
macro_rules! trap {
    ($proxy:ident, $vm:ident, $name:ident, |$target:ident| $default:expr) => {{
        let (name, $target, handler) = ($vm.names.$name, $proxy.target.get(), $proxy.handler.get());
        let ($target, handler) = $target.zip(handler).ok_or_else(|| revoked($vm, name))?;
        $vm.check_stack()?;
        match handler.as_value().get_method($vm, name)? {
            Some(function) => Trap { name, function, handler, target: $target },
            // Were this a tail call, a cycle through a proxy would never overflow the stack.
            None => return std::hint::black_box($default),
        }
    }};
}

#[cold]
fn revoked(vm: &mut Vm, operation: impl std::fmt::Display) -> Throw {
    vm.type_error(format!("Cannot perform '{operation}' on a proxy that has been revoked"))
}

impl Proxy {
    /// <https://tc39.es/ecma262/#sec-proxycreate>
    pub fn new(vm: &mut Vm, target: Gc<Object>, handler: Gc<Object>) -> Gc<Proxy> {
        let cell_type = if target.is_callable() { CellType::CallableProxy } else { CellType::Proxy };
        let (object, code) =
            (Object::base(Shape::root(vm, None, cell_type, 0)), vm.roots().native_code(Intrinsic::None));
        object.flags().set(if target.is_constructor() { CONSTRUCTOR } else { 0 });
        vm.allocate(Proxy { object, code, target: Field::new(Some(target)), handler: Field::new(Some(handler)) })
    }

    /// The target and the handler, unless it is revoked.
    pub fn parts(&self) -> Option<[Gc<Object>; 2]> {
        Some([self.target.get()?, self.handler.get()?])
    }

    pub fn revoke(&self, vm: &mut Vm) {
        set!(vm, self.target, None);
        set!(vm, self.handler, None);
    }

    /// The target, or an error that names `operation` if the proxy has been revoked.
    pub fn target(&self, vm: &mut Vm, operation: &str) -> Completion<Gc<Object>> {
        self.target.get().ok_or_else(|| revoked(vm, operation))
    }

    /// Calls or constructs.
    pub(crate) fn invoke(&self, vm: &mut Vm, args: Args) -> Completion {
        let Some(new_target) = args.new_target() else {
            let trap = trap!(self, vm, apply, |target| target.call(vm, args.this(), &args));
            let arguments = Array::from_values(vm, &args);
            return trap.call(vm, None, &[args.this(), arguments.into()]);
        };
        let trap = trap!(self, vm, construct, |target| target.construct(vm, &args, new_target).map(Value::from));
        let arguments = Array::from_values(vm, &args);
        let result = trap.call(vm, None, &[arguments.into(), new_target.into()])?;
        result.as_object().map(Value::from).ok_or_else(|| trap.violation(vm, "returned a non-object"))
    }
}

impl Interceptor for Proxy {
    fn get_prototype_of(&self, vm: &mut Vm) -> Completion<Option<Gc<Object>>> {
        let trap = trap!(self, vm, get_prototype_of, |target| target.get_prototype_of(vm));
        let result = trap.call(vm, None, &[])?;
        if result.as_object().is_none() && result != Value::NULL {
            return Err(trap.violation(vm, "returned neither an object nor null"));
        }
        trap.check_prototype(vm, result.as_object())?;
        Ok(result.as_object())
    }

    fn set_prototype_of(&self, vm: &mut Vm, prototype: Option<Gc<Object>>) -> Completion<bool> {
        let trap = trap!(self, vm, set_prototype_of, |target| target.set_prototype_of(vm, prototype));
        let is_set = trap.call(vm, None, &[prototype.map_or(Value::NULL, Value::from)])?.to_boolean();
        if is_set {
            trap.check_prototype(vm, prototype)?;
        }
        Ok(is_set)
    }

    fn is_extensible(&self, vm: &mut Vm) -> Completion<bool> {
        let trap = trap!(self, vm, is_extensible, |target| target.is_extensible(vm));
        let is_extensible = trap.call(vm, None, &[])?.to_boolean();
        trap.check_extensibility(vm, is_extensible)?;
        Ok(is_extensible)
    }

    fn prevent_extensions(&self, vm: &mut Vm) -> Completion<bool> {
        let trap = trap!(self, vm, prevent_extensions, |target| target.restrict(vm, Integrity::NonExtensible));
        let is_prevented = trap.call(vm, None, &[])?.to_boolean();
        if is_prevented {
            trap.check_extensibility(vm, false)?;
        }
        Ok(is_prevented)
    }

    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Property>> {
        let trap = trap!(self, vm, get_own_property_descriptor, |target| target.get_own_property(vm, key));
        let result = trap.call(vm, Some(key), &[])?;
        if result.as_object().is_none() && !result.is_undefined() {
            return Err(
                trap.violation(vm, format_args!("returned neither an object nor undefined for property '{key}'"))
            );
        }
        let actual = trap.target.get_own_property(vm, key)?;
        if result.is_undefined() {
            return trap.check_absent(vm, key, actual).map(|()| None);
        }
        let is_extensible = trap.target.is_extensible(vm)?;
        let claimed =
            PropertyDescriptor::from_value(vm, result)?.apply_to(vm, None).expect("a new property can be anything");
        trap.check_descriptor(vm, key, claimed.into(), actual, is_extensible)?;
        Ok(Some(claimed))
    }

    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: PropertyDescriptor) -> Completion<bool> {
        let trap = trap!(self, vm, define_property, |target| target.define_own_property(vm, key, descriptor));
        let description = descriptor.to_object(vm);
        let is_defined = trap.call(vm, Some(key), &[description.into()])?.to_boolean();
        if is_defined {
            let (actual, is_extensible) = (trap.target.get_own_property(vm, key)?, trap.target.is_extensible(vm)?);
            trap.check_descriptor(vm, key, descriptor, actual, is_extensible)?;
        }
        Ok(is_defined)
    }

    fn has_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool> {
        let trap = trap!(self, vm, has, |target| target.has_property(vm, key));
        let is_present = trap.call(vm, Some(key), &[])?.to_boolean();
        if !is_present {
            let actual = trap.target.get_own_property(vm, key)?;
            trap.check_absent(vm, key, actual)?;
        }
        Ok(is_present)
    }

    fn get(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> Completion {
        let trap = trap!(self, vm, get, |target| target.get_with_receiver(vm, key, receiver));
        let value = trap.call(vm, Some(key), &[receiver])?;
        let is_possible = trap.fixed_property(vm, key)?.is_none_or(|fixed| match fixed.as_accessor() {
            Some(accessor) => accessor.getter.is_some() || value.is_undefined(),
            None => fixed.slot.same_value(vm, value),
        });
        if !is_possible {
            return Err(
                trap.violation(vm, format_args!("did not return the value that is fixed for '{key}' in the target"))
            );
        }
        Ok(value)
    }

    fn set(&self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> Completion<bool> {
        let trap = trap!(self, vm, set, |target| target.set_with_receiver(vm, key, value, receiver));
        if !trap.call(vm, Some(key), &[value, receiver])?.to_boolean() {
            return Ok(false);
        }
        let is_possible = trap.fixed_property(vm, key)?.is_none_or(|fixed| match fixed.as_accessor() {
            Some(accessor) => accessor.setter.is_some(),
            None => fixed.slot.same_value(vm, value),
        });
        if !is_possible {
            return Err(
                trap.violation(vm, format_args!("accepted a value for '{key}', which is read-only in the target"))
            );
        }
        Ok(true)
    }

    fn delete(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool> {
        let trap = trap!(self, vm, delete_property, |target| target.delete(vm, key));
        let is_deleted = trap.call(vm, Some(key), &[])?.to_boolean();
        if is_deleted {
            let actual = trap.target.get_own_property(vm, key)?;
            trap.check_absent(vm, key, actual)?;
        }
        Ok(is_deleted)
    }

    fn own_keys(&self, vm: &mut Vm) -> Completion<Keys> {
        let trap = trap!(self, vm, own_keys, |target| target.own_keys(vm));
        let keys = trap.list_keys(vm)?;
        trap.check_keys(vm, &keys)?;
        Ok(keys)
    }
}
