//! The facts about cells and shapes that go in a snapshot.

use camshaft_abi::cell::{CellType, ElementsKind, Intrinsic, ShapeId};
use camshaft_abi::layout::function::BASE_CONSTRUCTOR;
use camshaft_abi::value::FieldType;
use camshaft_heap::Gc;
use camshaft_optimizer::snapshot::{self as facts, Assumed, Assumption, Detail, inlining};

use crate::cell::downcast;
use crate::code::FunctionCode;
use crate::object::PropertyCell;
use crate::scope::ScopeDescriptor;
use crate::shape::Shape;
use crate::watchpoints::Fact;
use crate::{Accessor, BoundFunction, Function, Header, JsString, NativeFunction, Scope, TypedArray, Value};

use super::Taker;

impl Taker<'_> {
    pub(super) fn assumption<T>(&mut self, subject: Gc<T>, fact: Fact) -> Assumption {
        self.taken.cells.push(subject.erase());
        self.taken.watchpoints.push((subject.erase(), fact));
        Assumption(self.taken.watchpoints.len() as u32 - 1)
    }

    pub(super) fn value(&mut self, value: Value) -> u64 {
        value.as_cell().map_or(value.bits(), |cell| self.cell(cell))
    }

    /// Records what there is to know about a cell, and gives its address.
    pub(super) fn cell(&mut self, cell: Gc<Header>) -> u64 {
        let address = cell.address() as u64;
        if !self.taken.snapshot.cells.contains_key(&address) {
            let shape = if cell.cell_type >= CellType::String { ShapeId(cell.word.get()) } else { ShapeId::NONE };
            self.taken.cells.push(cell);
            self.shape(shape);
            let detail = self.detail(cell);
            self.taken.snapshot.cells.insert(address, facts::Cell { cell_type: cell.cell_type, shape, detail });
        }
        address
    }

    fn detail(&mut self, cell: Gc<Header>) -> Detail {
        if let Some(function) = downcast::<Function>(cell) {
            let instances = function.settled_instance_shape(self.vm).map(|shape| {
                self.shape(shape.id());
                facts::Instances {
                    header: shape.header_bits(0),
                    size: shape.instance_size(),
                    holds: self.assumption(function, Fact::Instances),
                }
            });
            let is_base_constructor = function.flags().has(BASE_CONSTRUCTOR);
            Detail::Closure {
                is_base_constructor,
                code: self.cell(function.code.erase()),
                scope: self.cell(function.scope.erase()),
                instances,
            }
        } else if let Some(function) = downcast::<NativeFunction>(cell) {
            if function.intrinsic() == Intrinsic::IteratorNext {
                // Its results are of its own realm.
                if function.realm != self.realm {
                    return Detail::None;
                }
                self.taken.snapshot.iterator_result = Some(self.object_literal(self.iterator_result));
            }
            Detail::Native(function.intrinsic())
        } else if let Some(bound) =
            downcast::<BoundFunction>(cell).filter(|bound| bound.target.cell_type() != CellType::BoundFunction)
        {
            let arguments = bound.arguments.unwrap_or(self.vm.empty_store());
            if arguments.capacity() > inlining::MAX_ARGUMENTS {
                return Detail::None;
            }
            let passed = std::iter::once(bound.this).chain(arguments.iter(0..arguments.capacity()).flatten());
            // A bound value may be another bound function, and so on without end.
            let is_shallow = |value: Value| value.downcast::<BoundFunction>().is_none();
            let passed: Option<_> = passed.map(|value| is_shallow(value).then(|| self.value(value))).collect();
            passed.map_or(Detail::None, |passed| Detail::Bound { target: self.cell(bound.target.erase()), passed })
        } else if let Some(property) = downcast::<PropertyCell>(cell) {
            let constant = property.peek().filter(|_| !property.is_mutable());
            Detail::PropertyCell(
                constant.map(|value| Assumed(self.value(value), Some(self.assumption(property, Fact::Value)))),
            )
        } else if let Some(accessor) = downcast::<Accessor>(cell) {
            let [getter, setter] =
                [accessor.getter, accessor.setter].map(|half| half.map(|half| self.cell(half.erase())));
            Detail::Accessor { getter, setter }
        } else if let Some(scope) = downcast::<Scope>(cell) {
            Detail::Scope { parent: scope.parent.map(|parent| self.cell(parent.erase())) }
        } else if let Some(descriptor) = downcast::<ScopeDescriptor>(cell) {
            let size = descriptor.instance_size.get();
            let initial = descriptor.initial.iter(0..if size == 0 { 0 } else { descriptor.initial.capacity() });
            Detail::ScopeDescriptor { size, initial: initial.map(|value| value.map_or(0, Value::bits)).collect() }
        } else if let Some(code) = downcast::<FunctionCode>(cell) {
            self.shape(ShapeId(code.closure_header.get() as u32));
            let parameter_count = code.is_linked().then(|| code.bytecode().parameter_count);
            Detail::Code { closure_header: code.closure_header.get(), closure_size: code.closure_size, parameter_count }
        } else if let Some(array) = downcast::<TypedArray>(cell) {
            Detail::TypedArray {
                data: array.bytes().as_ptr().addr() as u64,
                length: array.length() as u32,
                holds: self.assumption(array, Fact::Value),
            }
        } else {
            downcast::<JsString>(cell).map_or(Detail::None, |string| Detail::String { length: string.len() as u32 })
        }
    }

    pub(super) fn shape(&mut self, id: ShapeId) {
        if id == ShapeId::NONE || self.taken.snapshot.shapes.contains_key(&id) {
            return;
        }
        let primitive = |cell_type| facts::Shape {
            cell_type,
            elements: ElementsKind::None,
            prototype: None,
            is_stable: None,
            inherits_no_elements: None,
        };
        let shape = match (id, self.vm.shapes.get(id)) {
            (_, Some(shape)) => {
                let (vm, traits) = (self.vm, shape.traits);
                let chain = || std::iter::successors(traits.prototype, |each| each.prototype(vm));
                let is_plain_array =
                    traits.cell_type == CellType::Array && chain().all(|each| each.has_no_elements(vm));
                self.taken.cells.push(shape.erase());
                facts::Shape {
                    cell_type: traits.cell_type,
                    elements: traits.elements,
                    prototype: traits.prototype.map(|prototype| prototype.address() as u64),
                    is_stable: shape.is_stable().then(|| self.assumption(shape, Fact::Stable)),
                    inherits_no_elements: is_plain_array
                        .then(|| chain().map(|each| self.assumption(each, Fact::NoElements)).collect()),
                }
            }
            (ShapeId::STRING, _) => primitive(CellType::String),
            (ShapeId::SYMBOL, _) => primitive(CellType::Symbol),
            _ => primitive(CellType::BigInt),
        };
        self.taken.snapshot.shapes.insert(id, shape);
    }

    pub(super) fn field(&mut self, shape: Gc<Shape>, index: u32) -> facts::Field {
        let descriptor = shape.descriptor(index);
        let (owner, holds) = (descriptor.owner, descriptor.owner.field_type());
        let widens = (holds != FieldType::Any).then(|| self.assumption(owner, Fact::FieldType));
        let is_constant = owner.field_is_constant().then(|| self.assumption(owner, Fact::Value));
        facts::Field { key: descriptor.key.raw().bits(), holds: Assumed(holds, widens), is_constant }
    }
}
