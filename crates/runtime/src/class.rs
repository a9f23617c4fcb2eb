//! Classes: linking one to its heritage, `super`, and private elements.
//!
//! A private element is an own property under a symbol that no program can get hold of. So it lives in shapes, and
//! the inline caches of `GetElement` and `SetElement` serve it, once the slow path has checked that it is there.

use camshaft_heap::Gc;

use crate::feedback::Slot;
use crate::object::{Addition, Place};
use crate::{Attributes, Builtin, Completion, Object, Property, PropertyKey, Throw, Value, Vm};

impl Vm {
    /// Makes the prototype object of a class.
    ///
    /// <https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation>
    pub(crate) fn define_class(&mut self, constructor: Gc<Object>, heritage: Option<Value>) -> Completion<Gc<Object>> {
        let inherited = match heritage {
            None => Some(self.builtin(Builtin::ObjectPrototype)),
            Some(Value::NULL) => None,
            Some(heritage) => {
                let Some(parent) = heritage.as_object().filter(|parent| parent.is_constructor()) else {
                    let shown = self.describe(heritage);
                    return Err(self.type_error(format!("Class extends value {shown} is not a constructor or null")));
                };
                let inherited = parent.get(self, self.names.prototype)?;
                if inherited != Value::NULL && inherited.as_object().is_none() {
                    let shown = self.describe(inherited);
                    let message = format!("Class extends value does not have valid prototype property {shown}");
                    return Err(self.type_error(message));
                }
                constructor.set_prototype_of(self, Some(parent))?;
                inherited.as_object()
            }
        };
        let prototype = Object::with_prototype(self, inherited);
        prototype.make_watched(self);
        prototype.put(self, self.names.constructor, Property::data(constructor, Attributes::HIDDEN));
        constructor.put(self, self.names.prototype, Property::data(prototype, Attributes::NONE));
        Ok(prototype)
    }

    /// The standard checks a derived constructor's result once it has returned, so the error is of its caller's realm.
    pub(crate) fn bad_constructor_result(&mut self, result: Value) -> Throw {
        let realm = self.visible_activations().nth(1).map_or(self.realm(), |caller| caller.code.realm);
        self.in_realm(realm, |vm| {
            if result.is_undefined() {
                let this = vm.key("this");
                vm.uninitialized(this)
            } else {
                vm.type_error("Derived constructors may only return object or undefined")
            }
        })
    }

    pub(crate) fn get_super(&mut self, base: Value, key: Value, this: Value) -> Completion {
        let Some(base) = base.as_object() else {
            let key = self.describe(key);
            return Err(base.nullish_access(self, "read", "reading", key));
        };
        let key = key.to_property_key(self)?;
        base.get_with_receiver(self, key, this)
    }

    pub(crate) fn set_super(&mut self, base: Value, key: Value, this: Value, value: Value) -> Completion<()> {
        let Some(base) = base.as_object() else {
            let key = self.describe(key);
            return Err(base.nullish_access(self, "set", "setting", key));
        };
        let key = key.to_property_key(self)?;
        if base.set_with_receiver(self, key, value, this)? || !self.is_strict() {
            Ok(())
        } else {
            Err(this.refused_store(self, key))
        }
    }

    fn find_private(&mut self, receiver: Value, name: PropertyKey, action: &str) -> Completion<(Gc<Object>, Place)> {
        receiver.as_object().and_then(|object| Some((object, object.find_named(self, name)?))).ok_or_else(|| {
            let preposition = if action == "read" { "from" } else { "to" };
            self.type_error(format!(
                "Cannot {action} private member {name} {preposition} an object whose class did not declare it"
            ))
        })
    }

    /// <https://tc39.es/ecma262/#sec-privateget>
    pub(crate) fn get_private(&mut self, receiver: Value, name: PropertyKey, slot: Slot) -> Completion {
        let (object, place) = self.find_private(receiver, name, "read")?;
        let element = object.read(self, place);
        if element.as_accessor().is_some_and(|accessor| accessor.getter.is_none()) {
            Err(self.type_error(format!("'{name}' was defined without a getter")))
        } else if object.is_exotic_for(self, name) {
            element.get(self, receiver)
        } else {
            self.get_element(receiver, name.raw(), slot)
        }
    }

    /// <https://tc39.es/ecma262/#sec-privateset>
    pub(crate) fn set_private(&mut self, receiver: Value, name: PropertyKey, value: Value, slot: Slot) -> Completion {
        let (object, place) = self.find_private(receiver, name, "write")?;
        match object.read(self, place).as_accessor().map(|accessor| accessor.setter) {
            Some(Some(setter)) if object.is_exotic_for(self, name) => setter.call(self, receiver, &[value]),
            Some(Some(_)) => self.set_element(receiver, name.raw(), value, slot),
            Some(None) => Err(self.type_error(format!("'{name}' was defined without a setter"))),
            None if !place.attributes().has(Attributes::WRITABLE) => {
                Err(self.type_error(format!("Private method '{name}' is not writable")))
            }
            None if object.is_exotic_for(self, name) => {
                object.write(self, name, place, value);
                Ok(value)
            }
            None => self.set_element(receiver, name.raw(), value, slot),
        }
    }

    pub(crate) fn has_private(&mut self, value: Value, name: PropertyKey, slot: Slot) -> Completion<bool> {
        let Some(object) = value.as_object() else {
            let shown = self.describe(value);
            return Err(self.type_error(format!("Cannot use 'in' operator to search for '{name}' in {shown}")));
        };
        // An absence is not cached, since a load that found its entry would give `undefined` rather than throw.
        let is_there = object.find_named(self, name).is_some();
        if is_there && !object.is_exotic_for(self, name) {
            self.has_element(value, name.raw(), slot)
        } else {
            Ok(is_there)
        }
    }
}

impl Object {
    /// <https://tc39.es/ecma262/#sec-privatefieldadd>
    pub(crate) fn add_private(&self, vm: &mut Vm, name: PropertyKey, mut element: Property) -> Completion<()> {
        if self.find_named(vm, name).is_some() {
            return Err(vm.type_error(format!("Cannot initialize {name} twice on the same object")));
        }
        element.attributes = element.attributes | Attributes::PRIVATE;
        self.add_named(vm, name, element, Addition::Literal);
        Ok(())
    }
}
