//! Module namespace objects: <https://tc39.es/ecma262/#sec-module-namespace-exotic-objects>

use camshaft_abi::cell::CellType;
use camshaft_heap::{Field, Gc};

use crate::table::{Table, hash_bits};
use crate::{
    Attributes, Completion, Integrity, Object, Property, PropertyDescriptor, PropertyKey, Scope, Shape, Store, Value,
    Vm, cell, set,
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
        let namespace = vm.allocate(Namespace { object, exports });
        let tag = vm.intern_str("Module");
        namespace.put(vm, vm.names.symbol_to_string_tag, Property::data(tag, Attributes::NONE));
        namespace.restrict(vm, Integrity::NonExtensible).expect("a namespace can be made non-extensible");
        namespace
    }

    pub(super) fn add_export(&self, vm: &mut Vm, key: PropertyKey, holder: Value, slot: u32) {
        let binding = Store::from_values(vm, &[holder, slot.into()]);
        set!(vm, self.exports, Table(self.exports.get()).insert(vm, key.raw(), binding.into(), 0, hash_bits).0);
    }

    fn binding(&self, key: PropertyKey) -> Option<Gc<Store>> {
        let table = Table(self.exports.get());
        table.value(table.find(hash_bits(key.raw()), |each| each == key.raw())?).downcast()
    }

    pub(crate) fn exports(&self, key: PropertyKey) -> bool {
        self.binding(key).is_some()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = PropertyKey> + use<> {
        let table = Table(self.exports.get());
        table.entries().map(move |entry| PropertyKey::from_raw(table.key(entry)))
    }

    /// Throws if the variable has not been initialized.
    pub(crate) fn export(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Property>> {
        let Some(binding) = self.binding(key) else { return Ok(None) };
        let value = match binding.get_cell::<Scope>(0).zip(binding.get(1).and_then(Value::as_array_index)) {
            Some((scope, slot)) => scope.get(slot),
            None => binding.get(0),
        };
        let value = value.ok_or_else(|| vm.uninitialized(key))?;
        Ok(Some(Property::data(value, Attributes::WRITABLE | Attributes::ENUMERABLE)))
    }

    /// A definition is allowed only if it changes nothing.
    pub(crate) fn define_export(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: PropertyDescriptor,
    ) -> Completion<bool> {
        let Some(current) = self.export(vm, key)? else { return Ok(false) };
        let new = descriptor.apply_to(vm, Some(current));
        Ok(new.is_some_and(|new| new.attributes == current.attributes && new.slot.same_value(vm, current.slot)))
    }
}
