//! The stack of resources behind `using` declarations, `DisposableStack` and `AsyncDisposableStack`.

use camshaft_abi::cell::{CellType, Header};
use camshaft_heap::{Field, Gc};

use crate::{Attributes, Builtin, Completion, ErrorObject, Object, Property, Value, Vm, cell, set};

/// How a resource is disposed of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Disposal {
    Sync,
    Async,
}

cell! {
    pub(crate) struct Resource: Resource {
        header: Header,
        /// `None` for a nullish value that is still owed an `await`.
        method: Option<Gc<Object>>,
        receiver: Value,
        argument: Option<Value>,
        below: Option<Gc<Resource>>,
    }
}

impl Resource {
    const ASYNC: u8 = 1;
    /// The method is `Symbol.dispose` in place of `Symbol.asyncDispose`, so its result is not waited for.
    const FALLBACK: u8 = 2;
}

cell! {
    /// <https://tc39.es/proposal-explicit-resource-management/#sec-disposecapability-records>
    pub struct ResourceStack: ResourceStack extends Object {
        top: Field<Option<Gc<Resource>>>,
        /// What is to be thrown once the stack is empty.
        error: Field<Option<Value>>,
    }
}

impl ResourceStack {
    const ASYNC: u8 = 1;
    const DISPOSED: u8 = 2;
    const OWES_AWAIT: u8 = 4;
    const HAS_AWAITED: u8 = 8;

    pub fn new(vm: &mut Vm, prototype: Gc<Object>, disposal: Disposal) -> Gc<ResourceStack> {
        let object = Object::base_of::<ResourceStack>(vm, prototype);
        let stack = vm.allocate(ResourceStack { object, top: Field::new(None), error: Field::new(None) });
        stack.flags().set(if disposal == Disposal::Async { Self::ASYNC } else { 0 });
        stack
    }

    pub fn disposal(&self) -> Disposal {
        if self.flags().has(Self::ASYNC) { Disposal::Async } else { Disposal::Sync }
    }

    pub fn is_disposed(&self) -> bool {
        self.flags().has(Self::DISPOSED)
    }

    /// Hands the resources to an empty stack. This one then counts as disposed.
    pub fn move_to(&self, vm: &mut Vm, other: Gc<ResourceStack>) {
        set!(vm, other.top, self.top.get());
        set!(vm, self.top, None);
        self.flags().set(Self::DISPOSED);
    }

    fn push(&self, vm: &mut Vm, flags: u8, method: Option<Gc<Object>>, receiver: Value, argument: Option<Value>) {
        let (header, below) = (Header::new(CellType::Resource, 0, flags), self.top.get());
        set!(vm, self.top, Some(vm.allocate(Resource { header, method, receiver, argument, below })));
    }

    pub fn add_callback(&self, vm: &mut Vm, callback: Gc<Object>, argument: Option<Value>) {
        let flags = if self.disposal() == Disposal::Async { Resource::ASYNC } else { 0 };
        self.push(vm, flags, Some(callback), Value::UNDEFINED, argument);
    }

    /// <https://tc39.es/proposal-explicit-resource-management/#sec-adddisposableresource>
    pub fn add(&self, vm: &mut Vm, value: Value, disposal: Disposal) -> Completion<()> {
        let (mut flags, mut method) = (if disposal == Disposal::Async { Resource::ASYNC } else { 0 }, None);
        if value.as_object().is_some() {
            if disposal == Disposal::Async {
                method = value.get_method(vm, vm.names.symbol_async_dispose)?;
            }
            if method.is_none() {
                flags |= Resource::FALLBACK;
                method = value.get_method(vm, vm.names.symbol_dispose)?;
            }
        }
        if method.is_none() && !value.is_nullish() {
            let shown = vm.describe_quoted(value);
            return Err(vm.type_error(format!("{shown} is not disposable")));
        }
        if method.is_some() || disposal == Disposal::Async {
            self.push(vm, flags, method, value, None);
        }
        Ok(())
    }

    /// Notes an exception. It suppresses any before it.
    pub fn record_error(&self, vm: &mut Vm, mut error: Value) {
        if let Some(suppressed) = self.error.get() {
            let prototype = vm.builtin(Builtin::SuppressedErrorPrototype);
            let message = vm.intern_str("An error was suppressed during disposal");
            let combined = ErrorObject::new(vm, prototype, Some(message));
            for (name, value) in [("error", error), ("suppressed", suppressed)] {
                let key = vm.key(name);
                combined.put(vm, key, Property::data(value, Attributes::HIDDEN));
            }
            error = combined.into();
        }
        set!(vm, self.error, Some(error));
    }

    /// Disposes of resources until there is a value to await, after which it is to be called again. At the end it
    /// throws what was recorded.
    ///
    /// <https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources>
    pub fn dispose(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        let flags = self.flags();
        flags.set(Self::DISPOSED);
        loop {
            let top = self.top.get();
            let is_async = top.is_some_and(|resource| resource.header.has(Resource::ASYNC));
            if !is_async && flags.has(Self::OWES_AWAIT) && !flags.has(Self::HAS_AWAITED) {
                flags.clear(Self::OWES_AWAIT);
                return Ok(Some(Value::UNDEFINED));
            }
            let Some(resource) = top else { break };
            set!(vm, self.top, resource.below);
            let Some(method) = resource.method else {
                flags.set(Self::OWES_AWAIT);
                continue;
            };
            let is_fallback = resource.header.has(Resource::FALLBACK);
            let result = vm.attempt(|vm| method.call(vm, resource.receiver, resource.argument.as_slice()))?;
            if let Err(error) = result {
                self.record_error(vm, error);
            }
            if is_async && (result.is_ok() || is_fallback) {
                flags.set(Self::HAS_AWAITED);
                return Ok(Some(result.ok().filter(|_| !is_fallback).unwrap_or(Value::UNDEFINED)));
            }
        }
        let error = self.error.get();
        set!(vm, self.error, None);
        error.map_or(Ok(None), |error| Err(vm.throw(error)))
    }
}
