//! The exotic objects that replace every internal method, and so have no properties that a shape or a cache knows.

use camshaft_abi::cell::CellType;
use camshaft_heap::Gc;

use crate::module::Namespace;
use crate::{
    Attributes, Completion, HeapCell, Integrity, Keys, Object, Property, PropertyDescriptor, PropertyKey, Proxy, Value,
    Vm,
};

/// <https://tc39.es/ecma262/#table-essential-internal-methods>. An object that has these has a shape with a null
/// prototype, so that every walk along a chain stops at it.
pub(crate) trait Interceptor {
    fn get_prototype_of(&self, vm: &mut Vm) -> Completion<Option<Gc<Object>>>;
    fn set_prototype_of(&self, vm: &mut Vm, prototype: Option<Gc<Object>>) -> Completion<bool>;
    fn is_extensible(&self, vm: &mut Vm) -> Completion<bool>;
    fn prevent_extensions(&self, vm: &mut Vm) -> Completion<bool>;
    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Property>>;
    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: PropertyDescriptor) -> Completion<bool>;
    fn has_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool>;
    fn get(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> Completion;
    fn set(&self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> Completion<bool>;
    fn delete(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool>;
    fn own_keys(&self, vm: &mut Vm) -> Completion<Keys>;
}

impl Object {
    /// The one place that lists the types with internal methods of their own.
    #[inline(always)]
    pub(crate) fn interceptor(&self) -> Option<&dyn Interceptor> {
        match self.cell_type() {
            // SAFETY: the header says what the cell holds.
            CellType::Proxy | CellType::CallableProxy => Some(unsafe { &*self.gc().as_ptr().cast::<Proxy>() }),
            // SAFETY: as above.
            CellType::ModuleNamespace => Some(unsafe { &*self.gc().as_ptr().cast::<Namespace>() }),
            _ => None,
        }
    }

    /// [`Object::restrict`], one property at a time.
    pub(super) fn restrict_through(
        &self,
        vm: &mut Vm,
        methods: &dyn Interceptor,
        level: Integrity,
    ) -> Completion<bool> {
        let is_prevented = methods.prevent_extensions(vm)?;
        if !is_prevented || level == Integrity::NonExtensible {
            return Ok(is_prevented);
        }
        for key in methods.own_keys(vm)?.iter() {
            let mut descriptor = PropertyDescriptor { configurable: Some(false), ..Default::default() };
            if level == Integrity::Frozen {
                let Some(current) = methods.get_own_property(vm, key)? else { continue };
                descriptor.writable = (!current.attributes.has(Attributes::ACCESSOR)).then_some(false);
            }
            self.define_or_throw(vm, key, descriptor)?;
        }
        Ok(true)
    }
}
