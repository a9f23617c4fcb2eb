//! Inline allocation of objects, arrays and closures.

use camshaft_abi::cell::{CellType, ElementsKind, Header, ShapeId};
use camshaft_abi::layout::{array, cell_size, function, object, store};
use camshaft_abi::value::FieldType;
use camshaft_bytecode::Opcode;

use super::{Builder, Step};
use crate::ir::{NodeId, Op, Region, Type};
use crate::snapshot::{Detail, Feedback};

impl Builder<'_> {
    pub(super) fn allocate_object(&mut self, header: u64, size: u32) -> NodeId {
        let shape = Some(self.shape_set([ShapeId(header as u32)]));
        let created = self.add(Op::Allocate { size, header, shape }, &[]);
        self.fresh_shapes.insert(created, (ShapeId(header as u32), self.current()));
        created
    }

    fn range_values(&self) -> Vec<NodeId> {
        self.frame.instruction.range().iter().map(|register| self.register(register)).collect()
    }

    pub(super) fn create_object(&mut self) -> Step<NodeId> {
        let Some(Feedback::ObjectLiteral { header, size, fields }) = self.feedback()? else {
            return Some(self.slow_path_giving(Type::OTHER_OBJECT));
        };
        let values: Vec<NodeId> = self
            .range_values()
            .into_iter()
            .zip(fields)
            .map(|(value, field)| self.admitted(value, field.holds.0))
            .collect();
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
        let &Feedback::ArrayLiteral { header, site, elements, mut length, holds } = site else { return None };
        self.assume(holds);
        let (kind, mut elements) = (self.snapshot.shapes[&ShapeId(header as u32)].elements, self.constant(elements));
        if !values.is_empty() {
            let values: Vec<NodeId> = values.iter().map(|&value| self.as_element(value, kind)).collect();
            length = values.len() as u32;
            let size = cell_size(store::VALUES as u32 + 8 * length);
            let flags = if matches!(kind, ElementsKind::Dense { contents: FieldType::Any, .. }) {
                0
            } else {
                store::POINTER_FREE
            };
            elements = self.add(
                Op::Allocate { size, header: Header::bits(CellType::Store, size / 8 - 1, flags), shape: None },
                &[],
            );
            values
                .into_iter()
                .zip(0..)
                .for_each(|(value, index)| self.store(elements, store::VALUES + 8 * index, Region::ELEMENTS, value));
        }
        let created = self.allocate_object(header, array::SIZE);
        self.store(created, array::ELEMENTS, Region::ELEMENTS_POINTERS, elements);
        let (length, site) = (self.graph.int32(length as i32), self.graph.int32(site as i32));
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
