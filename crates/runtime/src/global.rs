//! Global variables: the properties of the global object, and the lexical bindings that hide them.

use std::collections::BTreeMap;
use std::sync::Arc;

use camshaft_bytecode::{GlobalDeclaration, GlobalKind};
use camshaft_heap::Gc;

use crate::feedback::Slot;
use crate::object::{Addition, Place, PropertyCell};
use crate::{
    Attributes, Builtin, Completion, Keys, Object, Property, PropertyDescriptor, PropertyKey, Source, Throw, Value, Vm,
};

/// The input of a REPL that last declared each global.
pub(crate) type ReplDeclarations = BTreeMap<String, Arc<Source>>;

impl Vm {
    /// The object that has the variable or may inherit it, and where, if it is an own property.
    fn find_global(&mut self, name: PropertyKey) -> (Gc<Object>, Option<Place>) {
        let lexicals = self.global_lexicals();
        let holder = if self.top_activation().is_some_and(|activation| activation.code.source.is_builtin) {
            self.builtin(Builtin::SelfHostingGlobal)
        } else if lexicals.find_named(self, name).is_some() {
            lexicals
        } else {
            self.builtin(Builtin::Global)
        };
        (holder, holder.find_named(self, name))
    }

    /// The names of the scripts' `let`, `const` and `class` bindings.
    pub fn global_lexical_names(&mut self) -> Keys {
        self.global_lexicals().named_keys(self)
    }

    /// The value of a global variable, if it has one that can be read without running JavaScript.
    pub fn peek_global(&mut self, name: PropertyKey) -> Option<Value> {
        let (holder, place) = self.find_global(name);
        match place.filter(|place| !place.attributes().has(Attributes::ACCESSOR)).and_then(Place::cell) {
            Some(cell) => cell.get(self),
            None => self.peek(holder, name),
        }
    }

    fn not_defined(&mut self, name: PropertyKey) -> Throw {
        self.reference_error(format!("{name} is not defined"))
    }

    pub(crate) fn uninitialized(&mut self, name: PropertyKey) -> Throw {
        if name == self.key("this") {
            return self.reference_error(
                "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
            );
        }
        self.reference_error(format!("Cannot access '{name}' before initialization"))
    }

    /// Gives `undeclared`, if there is such a value, rather than throw for a name that nothing has.
    pub(crate) fn get_global(&mut self, name: PropertyKey, slot: Slot, undeclared: Option<Value>) -> Completion {
        let (holder, place) = self.find_global(name);
        if let Some(cell) = place.filter(|place| !place.attributes().has(Attributes::ACCESSOR)).and_then(Place::cell) {
            slot.cache_global(self, cell);
            return cell.get(self).ok_or_else(|| self.uninitialized(name));
        }
        if holder.has_property(self, name)? {
            holder.get(self, name)
        } else {
            undeclared.ok_or_else(|| self.not_defined(name))
        }
    }

    pub(crate) fn set_global(&mut self, name: PropertyKey, value: Value, slot: Slot) -> Completion {
        let (holder, place) = self.find_global(name);
        if let Some((place, cell)) = place.and_then(|place| Some((place, place.cell()?))) {
            cell.get(self).ok_or_else(|| self.uninitialized(name))?;
            if place.attributes().has(Attributes::WRITABLE) {
                cell.set(self, value);
                if cell.is_mutable() {
                    slot.cache_global(self, cell);
                }
                return Ok(value);
            } else if holder == self.global_lexicals() {
                return Err(self.type_error("Assignment to constant variable."));
            }
        } else if self.is_strict() && !holder.has_property(self, name)? {
            return Err(self.not_defined(name));
        }
        self.assign(holder.into(), name, value, Addition::Literal)
    }

    /// <https://tc39.es/ecma262/#sec-globaldeclarationinstantiation>
    pub(crate) fn declare_globals(&mut self, declarations: &[GlobalDeclaration], deletable: bool) -> Completion<()> {
        let (global, lexicals) = (self.builtin(Builtin::Global), self.global_lexicals());
        let input = self.running_repl_input();
        for declaration in declarations.iter().filter(|each| each.kind != GlobalKind::BlockFunction) {
            let name = PropertyKey::from_chars(self, (&declaration.name).into());
            let existing = global.find_named(self, name).map(Place::attributes);
            let fixed = existing.filter(|attributes| !attributes.has(Attributes::CONFIGURABLE));
            let is_lexical = matches!(declaration.kind, GlobalKind::Let | GlobalKind::Const);
            // A REPL may replace a binding by another, and by anything if it was never initialized.
            let is_replaceable = |cell: Gc<PropertyCell>| input.is_some() && (is_lexical || cell.peek().is_none());
            let binding = lexicals.find_named(self, name).and_then(Place::cell);
            if binding.is_some_and(|cell| !is_replaceable(cell)) || (is_lexical && fixed.is_some()) {
                return Err(self.syntax_error(format!("Identifier '{name}' has already been declared")));
            } else if declaration.kind == GlobalKind::Function
                && fixed.is_some_and(|fixed| fixed != Attributes::WRITABLE | Attributes::ENUMERABLE)
            {
                return Err(self.type_error(format!("Cannot redefine property: {name}")));
            } else if !is_lexical && existing.is_none() && !global.can_add(self, name) {
                return Err(self.type_error(format!("Cannot define property {name}, object is not extensible")));
            }
        }
        let variable = Property::data(Value::UNDEFINED, Attributes::DEFAULT.with(Attributes::CONFIGURABLE, deletable));
        for declaration in declarations {
            let name = PropertyKey::from_chars(self, (&declaration.name).into());
            if let Some(input) = input.as_ref().filter(|_| declaration.kind != GlobalKind::BlockFunction) {
                // This abandons the binding's cell, and with it the code that took its value for a constant.
                lexicals.find_named(self, name).inspect(|&place| lexicals.remove_named(self, name, place));
                self.repl_declarations.insert(name.to_string(), input.clone());
            }
            let existing = global.find_named(self, name);
            match (declaration.kind, existing) {
                (GlobalKind::Let | GlobalKind::Const, _) => {
                    // Caches that have the property's cell must now find the binding.
                    existing.inspect(|&place| global.renew_cell(self, name, place));
                    let cell = PropertyCell::new(self, None, None);
                    lexicals.add_cell(
                        self,
                        name,
                        cell,
                        Attributes::NONE.with(Attributes::WRITABLE, declaration.kind == GlobalKind::Let),
                    );
                }
                (GlobalKind::Function, Some(place)) if place.attributes().has(Attributes::CONFIGURABLE) => {
                    global.put(self, name, variable)
                }
                (_, None) if lexicals.find_named(self, name).is_none() => {
                    _ = global.define_own_property(self, name, variable.into())?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The running code, if it was typed at a REPL.
    fn running_repl_input(&self) -> Option<Arc<Source>> {
        self.top_activation().map(|activation| activation.code.source.clone()).filter(|source| source.is_repl_input)
    }

    /// Whether the running input was suspended before it could initialize `name`, and a later one has declared that.
    fn is_superseded(&self, name: PropertyKey) -> bool {
        !self.repl_declarations.is_empty()
            && (self.running_repl_input().zip(self.repl_declarations.get(&name.to_string())))
                .is_some_and(|(running, latest)| !Arc::ptr_eq(&running, latest))
    }

    pub(crate) fn initialize_global(&mut self, name: PropertyKey, value: Value) -> Completion<()> {
        if self.is_superseded(name) {
            return Ok(());
        }
        match self.global_lexicals().find_named(self, name).and_then(Place::cell) {
            Some(cell) => cell.set(self, value),
            None => {
                let descriptor = PropertyDescriptor { value: Some(value), ..Default::default() };
                self.builtin(Builtin::Global).define_or_throw(self, name, descriptor)?;
            }
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-web-compat-globaldeclarationinstantiation>
    pub(crate) fn set_global_block_function(&mut self, name: PropertyKey, value: Value) -> Completion<()> {
        if self.global_lexicals().find_named(self, name).is_none() {
            let global = self.builtin(Builtin::Global);
            global.set_with_receiver(self, name, value, global.into())?;
        }
        Ok(())
    }

    pub(crate) fn delete_global(&mut self, name: PropertyKey) -> Completion<bool> {
        Ok(self.global_lexicals().find_named(self, name).is_none()
            && self.builtin(Builtin::Global).delete(self, name)?)
    }
}
