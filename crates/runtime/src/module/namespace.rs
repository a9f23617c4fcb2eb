//! Module namespace objects: <https://tc39.es/ecma262/#sec-module-namespace-exotic-objects>

use camshaft_abi::cell::CellType;
use camshaft_heap::{Field, Gc};

use crate::object::Interceptor;
use crate::table::{Table, hash_bits};
use crate::{
    Attributes, Completion, Keys, Object, Property, PropertyDescriptor, PropertyKey, Scope, Shape, Store, Value, Vm,
    cell, set,
};

cell! {
    pub(crate) struct Namespace: ModuleNamespace extends Object {
        /// A table from each name, in order, to a pair: a scope and a slot, or another namespace.
        exports: Field<Gc<Store>>,
    }
}

impl Namespace {
    pub(super) fn new(vm: &mut Vm) -> Gc<Namespace> {
        let object = Object::base(Shape::root(vm, None, CellType::ModuleNamespace, 0));
        let exports = Field::new(Table::new(vm, 0).0);
        vm.allocate(Namespace { object, exports })
    }

    pub(super) fn add_export(&self, vm: &mut Vm, key: PropertyKey, holder: Value, slot: u32) {
        let binding = Store::from_values(vm, &[holder, slot.into()]);
        set!(vm, self.exports, Table(self.exports.get()).insert(vm, key.raw(), binding.into(), 0, hash_bits).0);
    }

    fn binding(&self, key: PropertyKey) -> Option<Gc<Store>> {
        let table = Table(self.exports.get());
        table.value(table.find(hash_bits(key.raw()), |each| each == key.raw())?).downcast()
    }
}

impl Interceptor for Namespace {
    fn get_prototype_of(&self, _: &mut Vm) -> Completion<Option<Gc<Object>>> {
        Ok(None)
    }

    fn set_prototype_of(&self, _: &mut Vm, prototype: Option<Gc<Object>>) -> Completion<bool> {
        Ok(prototype.is_none())
    }

    fn is_extensible(&self, _: &mut Vm) -> Completion<bool> {
        Ok(false)
    }

    fn prevent_extensions(&self, _: &mut Vm) -> Completion<bool> {
        Ok(true)
    }

    /// Throws if the variable has not been initialized.
    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Property>> {
        let Some(binding) = self.binding(key) else {
            let is_tag = key == vm.names.symbol_to_string_tag;
            return Ok(is_tag.then(|| Property::data(vm.intern_str("Module"), Attributes::NONE)));
        };
        let value = match binding.get_cell::<Scope>(0).zip(binding.get(1).and_then(Value::as_array_index)) {
            Some((scope, slot)) => scope.get(slot),
            None => binding.get(0),
        };
        let value = value.ok_or_else(|| vm.uninitialized(key))?;
        Ok(Some(Property::data(value, Attributes::WRITABLE | Attributes::ENUMERABLE)))
    }

    /// A definition is allowed only if it changes nothing.
    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: PropertyDescriptor) -> Completion<bool> {
        let Some(current) = Interceptor::get_own_property(self, vm, key)? else { return Ok(false) };
        let new = descriptor.apply_to(vm, Some(current));
        Ok(new.is_some_and(|new| new.attributes == current.attributes && new.slot.same_value(vm, current.slot)))
    }

    fn has_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool> {
        Ok(key == vm.names.symbol_to_string_tag || self.binding(key).is_some())
    }

    fn get(&self, vm: &mut Vm, key: PropertyKey, _: Value) -> Completion {
        Ok(Interceptor::get_own_property(self, vm, key)?.map_or(Value::UNDEFINED, |property| property.slot))
    }

    fn set(&self, _: &mut Vm, _: PropertyKey, _: Value, _: Value) -> Completion<bool> {
        Ok(false)
    }

    fn delete(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool> {
        Interceptor::has_property(self, vm, key).map(|has| !has)
    }

    fn own_keys(&self, vm: &mut Vm) -> Completion<Keys> {
        let (table, mut keys) = (Table(self.exports.get()), Keys::default());
        table.entries().for_each(|entry| keys.push(vm, PropertyKey::from_raw(table.key(entry))));
        keys.push(vm, vm.names.symbol_to_string_tag);
        Ok(keys)
    }
}
