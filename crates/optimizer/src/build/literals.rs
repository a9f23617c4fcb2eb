//! Inline allocation of objects, arrays and closures.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::{CellType, ElementsKind, Header, ShapeId};
use camshaft_abi::deopt::Reason;
use camshaft_abi::layout::{array, cell_size, function, object, store};
use camshaft_abi::value::FieldType;
use camshaft_bytecode::Opcode;
use camshaft_masm::Cond;

use super::{Builder, Step};
use crate::ir::{Condition, GcPoint, NodeId, Op, Region, ShapeSetId, Type};
use crate::snapshot::{Detail, Feedback};

fn store_flags(kind: ElementsKind) -> u8 {
    if matches!(kind, ElementsKind::Dense { contents: FieldType::Any, .. }) { 0 } else { store::POINTER_FREE }
}

impl Builder<'_> {
    pub(super) fn allocate(&mut self, header: u64, size: u32, shape: Option<ShapeSetId>) -> NodeId {
        self.add(Op::Allocate { size, header, shape, collection: GcPoint::Possible }, &[])
    }

    pub(super) fn allocate_object(&mut self, header: u64, size: u32) -> NodeId {
        let shape = Some(self.shape_set([ShapeId(header as u32)]));
        let created = self.allocate(header, size, shape);
        self.fresh_shapes.insert(created, (ShapeId(header as u32), self.current()));
        created
    }

    fn range_values(&self) -> Vec<NodeId> {
        self.frame.instruction.range().iter().map(|register| self.register(register)).collect()
    }

    pub(super) fn create_object(&mut self) -> Step<NodeId> {
        let created = self.feedback()?.and_then(|site| self.object_from(site, &self.range_values()));
        Some(created.unwrap_or_else(|| self.slow_path_giving(Type::OTHER_OBJECT)))
    }

    /// An object with these values in its fields, if the site is that of an object.
    pub(super) fn object_from(&mut self, site: &Feedback, values: &[NodeId]) -> Option<NodeId> {
        let Feedback::ObjectLiteral { header, size, fields } = site else { return None };
        let values: Vec<NodeId> =
            values.iter().zip(fields).map(|(&value, field)| self.admitted(value, field.holds.0)).collect();
        let created = self.allocate_object(*header, *size);
        for ((value, &field), index) in values.into_iter().zip(fields).zip(0..) {
            let region = self.field_region([field].into_iter());
            self.store(created, object::INLINE_SLOTS + 8 * index, region, value);
        }
        Some(created)
    }

    pub(super) fn create_array(&mut self) -> Step<NodeId> {
        let values =
            if self.frame.instruction.opcode == Opcode::CreateArray { self.range_values() } else { Vec::new() };
        let created = self.feedback()?.and_then(|site| self.array_from(site, &values));
        Some(created.unwrap_or_else(|| self.slow_path_giving(Type::OTHER_OBJECT)))
    }

    /// An array of these values, or with none of the site's own, if the site is that of an array.
    pub(super) fn array_from(&mut self, site: &Feedback, values: &[NodeId]) -> Option<NodeId> {
        let &Feedback::ArrayLiteral { header, elements, length: shared, .. } = site else { return None };
        let (kind, mut elements) = (self.snapshot.shapes[&ShapeId(header as u32)].elements, self.constant(elements));
        if !values.is_empty() {
            let values: Vec<NodeId> = values.iter().map(|&value| self.as_element(value, kind)).collect();
            let size = cell_size(store::VALUES as u32 + 8 * values.len() as u32);
            elements = self.allocate(Header::bits(CellType::Store, size / 8 - 1, store_flags(kind)), size, None);
            for (value, index) in values.into_iter().zip(0..) {
                self.store(elements, store::VALUES + 8 * index, Region::ELEMENTS, value);
            }
        }
        let length = self.graph.int32(values.len() as i32 + shared as i32);
        let created = self.array_around(site, elements, length)?;
        self.first_elements.extend((shared == 0).then(|| (created, values.to_vec())));
        Some(created)
    }

    /// `new Array(length)`, if the site has made such arrays.
    pub(super) fn array_of_holes(&mut self, site: &Feedback, length: NodeId) -> Option<NodeId> {
        let &Feedback::ArrayLiteral { header, .. } = site else { return None };
        let kind @ ElementsKind::Dense { holey: true, .. } = self.snapshot.shapes[&ShapeId(header as u32)].elements
        else {
            return None;
        };
        let operands = [self.smi(length), self.graph.int32(array::MAX_PREALLOCATED as i32)];
        let length = self.guard(Condition::Int(Cond::BelowEq), &operands, Reason::WrongValue);
        let arguments = [length, self.graph.int32(store_flags(kind).into())];
        let elements = self.leaf(RuntimeCall::NewStore, &arguments, Type::INTERNAL);
        self.array_around(site, elements, length)
    }

    fn array_around(&mut self, site: &Feedback, elements: NodeId, length: NodeId) -> Option<NodeId> {
        let &Feedback::ArrayLiteral { header, site, holds, .. } = site else { return None };
        self.graph.assumptions.extend(holds);
        let (created, site) = (self.allocate_object(header, array::SIZE), self.graph.int32(site as i32));
        self.store(created, array::ELEMENTS, Region::ELEMENTS_POINTERS, elements);
        self.store(created, array::LENGTH, Region::LENGTHS, length);
        self.store(created, array::SITE, Region::IMMUTABLE, site);
        Some(created)
    }

    pub(super) fn create_closure(&mut self) -> NodeId {
        let code = self.constant_operand();
        let Some(&Detail::Code { closure_header: header @ 1.., closure_size, .. }) = self.detail(code) else {
            return self.slow_path_giving(Type::CALLABLE);
        };
        let (scope, created) = (self.tagged_input(0), self.allocate_object(header, closure_size));
        self.store_link(created, function::CODE, code);
        self.store_link(created, function::SCOPE, scope);
        created
    }
}
