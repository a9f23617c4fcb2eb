//! The wrappers of primitives, and the arguments objects.

use camshaft_abi::cell::{CellType, ElementsKind};
use camshaft_heap::{Field, Gc};

use crate::realm::ShapeKind;
use crate::shape::{Shape, Transition};
use crate::{Accessor, Attributes, Builtin, JsString, Object, Property, PropertyKey, Scope, Store, Value, Vm, cell};

cell! {
    pub struct PrimitiveWrapper: PrimitiveWrapper extends Object {
        pub value: Value,
    }
}

impl PrimitiveWrapper {
    pub fn new(vm: &mut Vm, prototype: Gc<Object>, value: Value) -> Gc<PrimitiveWrapper> {
        let object = Object::base_of::<PrimitiveWrapper>(vm, prototype);
        vm.allocate(PrimitiveWrapper { object, value })
    }
}

cell! {
    pub struct StringWrapper: StringWrapper extends Object {
        pub value: Gc<JsString>,
    }
}

impl StringWrapper {
    pub fn new(vm: &mut Vm, prototype: Gc<Object>, value: Gc<JsString>) -> Gc<StringWrapper> {
        let object = Object::base_of::<StringWrapper>(vm, prototype);
        vm.allocate(StringWrapper { object, value })
    }
}

impl JsString {
    /// A character or the length, as the string and its wrapper have them.
    #[inline]
    pub(crate) fn own_property(&self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        match key.as_index() {
            Some(index) => {
                let unit = self.chars(vm).get(index as usize)?;
                Some(Property::data(JsString::from_unit(vm, unit), Attributes::ENUMERABLE))
            }
            None => (key == vm.names.length).then(|| Property::data(self.len(), Attributes::NONE)),
        }
    }
}

cell! {
    /// An arguments object whose first elements are aliases of its function's parameters.
    pub(crate) struct MappedArguments: MappedArguments extends Object {
        inline_slots: [Field<Option<Value>>; ARGUMENTS_FIELDS],
        scope: Gc<Scope>,
        /// The scope slot that each element is still mapped to, or a hole.
        slots: Gc<Store>,
    }
}

/// `length`, `callee` and the iterator.
const ARGUMENTS_FIELDS: usize = 3;

impl MappedArguments {
    pub(crate) fn create(
        vm: &mut Vm,
        callee: Gc<Object>,
        values: &[Value],
        scope: Gc<Scope>,
        all_slots: Gc<Store>,
    ) -> Gc<Object> {
        let mapped = all_slots.capacity().min(values.len());
        let slots = all_slots.grown(vm, mapped, mapped);
        let object = Object::base(vm.realm_shape(ShapeKind::MappedArguments));
        let inline_slots = [const { Field::new(None) }; ARGUMENTS_FIELDS];
        vm.allocate(MappedArguments { object, inline_slots, scope, slots }).fill_arguments(vm, callee.into(), values)
    }

    fn slot(&self, index: u32) -> Option<u32> {
        self.slots.iter(0..self.slots.capacity()).nth(index as usize)??.as_array_index()
    }

    pub(crate) fn mapped_value(&self, index: u32) -> Option<Value> {
        self.scope.get(self.slot(index)?)
    }

    /// Keeps a parameter in step with its element, which has become `property` or has been deleted.
    pub(super) fn update(&self, vm: &mut Vm, index: u32, property: Option<Property>) {
        if let Some(slot) = self.slot(index) {
            if let Some(value) = property.and_then(Property::as_data) {
                self.scope.set(vm, slot, Some(value));
            }
            if !property.is_some_and(|property| property.attributes.has(Attributes::WRITABLE)) {
                self.slots.clear(index as usize..index as usize + 1);
            }
        }
    }
}

impl Object {
    /// An arguments object with nothing mapped. A strict function's does not tell its callee.
    pub(crate) fn new_arguments(vm: &mut Vm, callee: Option<Gc<Object>>, values: &[Value]) -> Gc<Object> {
        let shape =
            vm.realm_shape(if callee.is_some() { ShapeKind::SloppyArguments } else { ShapeKind::StrictArguments });
        let callee = callee.map_or_else(|| Accessor::poison_pill(vm).into(), Value::from);
        Object::with_shape(vm, shape).fill_arguments(vm, callee, values)
    }

    fn fill_arguments(&self, vm: &mut Vm, callee: Value, values: &[Value]) -> Gc<Object> {
        let fields = [values.len().into(), callee, vm.builtin(Builtin::ArrayValues).into()];
        self.initialize_fields(vm, &fields);
        let elements = Store::from_values(vm, values);
        self.set_elements(vm, elements);
        self.as_object()
    }
}

impl Accessor {
    fn poison_pill(vm: &mut Vm) -> Gc<Accessor> {
        let thrower = Some(vm.builtin(Builtin::ThrowTypeError));
        Accessor::new(vm, thrower, thrower)
    }
}

impl Shape {
    pub(crate) fn for_arguments(vm: &mut Vm, cell_type: CellType, callee: Attributes) -> Gc<Shape> {
        let prototype = vm.builtin(Builtin::ObjectPrototype);
        Shape::root(vm, Some(prototype), cell_type, ARGUMENTS_FIELDS as u32)
            .with_elements(vm, ElementsKind::HOLEY)
            .follow(vm, Transition::Add(vm.names.length, Attributes::HIDDEN))
            .follow(vm, Transition::Add(vm.names.callee, callee))
            .follow(vm, Transition::Add(vm.names.symbol_iterator, Attributes::HIDDEN))
    }
}
