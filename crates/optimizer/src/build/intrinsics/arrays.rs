//! The methods of arrays.

use camshaft_abi::cell::{CellType, ElementsKind, ShapeId};
use camshaft_abi::deopt::Reason;
use camshaft_abi::layout::{array, store};
use camshaft_abi::value::{FieldType, HOLE};
use camshaft_bytecode::TypeName;
use camshaft_masm::{Alu, Cond};

use crate::build::control::Join;
use crate::build::elements::element_type;
use crate::build::{Builder, Step};
use crate::ir::{Barrier, Condition, NodeId, Op, Region};

impl Builder<'_> {
    pub(super) fn is_array(&mut self, value: NodeId) -> Step<NodeId> {
        let value = self.tagged(value);
        let of_cell = |builder: &mut Self| {
            let cell = builder.refine(Condition::Cell, value);
            builder.guard_that(Condition::IsA(CellType::Proxy), false, &[cell], Reason::Proxy);
            builder.guard_that(Condition::IsA(CellType::CallableProxy), false, &[cell], Reason::Proxy);
            Some(builder.add(Op::Test(Condition::IsA(CellType::Array), true), &[cell]))
        };
        self.choose(Condition::Cell, &[value], of_cell, |builder| Some(builder.graph.boolean(false)))
    }

    /// The dense array shapes that the receiver has had, grouped by what they hold, widest first.
    fn array_shapes(&mut self, receiver: NodeId) -> Option<Vec<(ElementsKind, Vec<ShapeId>)>> {
        let mut groups: Vec<(ElementsKind, Vec<ShapeId>)> = Vec::new();
        for &id in self.receiver_shapes.get(&receiver)? {
            let Some(shape) = self.snapshot.shapes.get(&id) else { continue };
            let (ElementsKind::Dense { contents, .. }, Some(assumptions)) =
                (shape.elements, &shape.inherits_no_elements)
            else {
                continue;
            };
            self.graph.assumptions.extend(assumptions);
            match groups
                .iter_mut()
                .find(|(kind, _)| matches!(*kind, ElementsKind::Dense { contents: other, .. } if other == contents))
            {
                Some((kind, ids)) => {
                    *kind = kind.widened(contents, shape.elements != *kind);
                    ids.push(id);
                }
                None => groups.push((shape.elements, vec![id])),
            }
        }
        groups.sort_by_key(|(kind, _)| {
            if let ElementsKind::Dense { contents, .. } = *kind { Some(std::cmp::Reverse(contents)) } else { None }
        });
        (!groups.is_empty()).then_some(groups)
    }

    /// Has `fast` handle the arrays that it can, for which it ends at the join, and calls the built-in for the rest.
    fn on_arrays(
        &mut self,
        callee: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
        fast: impl Fn(&mut Self, NodeId, ElementsKind, &mut Join) -> Step,
    ) -> Option<Step<NodeId>> {
        let (groups, mut join, mut missed) = (self.array_shapes(receiver)?, Join::default(), Join::default());
        let cell = self.tagged(receiver);
        let cell = self.guard(Condition::Cell, &[cell], Reason::NotACell);
        let rest = groups.into_iter().try_for_each(|(kind, ids)| {
            let has_shape = Condition::HasShape(self.shape_set(ids));
            self.branch(has_shape, true, &[cell], |builder| {
                let array = builder.refine(has_shape, cell);
                let declined = fast(builder, array, kind, &mut join);
                builder.reach(&mut missed, declined.map(|()| cell));
            })
        });
        let last = self.join(missed, rest.map(|()| cell)).map(|_| {
            self.mark_cold();
            self.call_opaquely(callee, cell, arguments)
        });
        Some(self.join(join, last))
    }

    pub(super) fn push(&mut self, callee: NodeId, receiver: NodeId, value: NodeId) -> Option<Step<NodeId>> {
        self.on_arrays(callee, receiver, &[value], |builder, array, kind, join| {
            let mut append = |builder: &mut Self, value: NodeId| {
                let (value, length, one) =
                    (builder.as_element(value, kind), builder.array_length(array), builder.graph.int32(1));
                let (elements, longer) = (
                    builder.checked(Op::ReserveElements, &[array, length]),
                    builder.add(Op::Int(Alu::Add), &[length, one]),
                );
                builder.store(array, array::LENGTH, Region::LENGTHS, longer);
                builder.add(Op::StoreElement(Barrier::Needed), &[elements, length, value]);
                builder.reach(join, Some(longer));
            };
            let fits = match kind {
                ElementsKind::Dense { contents: FieldType::Smi, .. } => Condition::Smi,
                ElementsKind::Dense { contents: FieldType::Number, .. } => Condition::TypeOf(TypeName::Number),
                _ => {
                    append(builder, value);
                    return None;
                }
            };
            let boxed = builder.tagged(value);
            builder.branch(fits, true, &[boxed], |builder| {
                let fitting = builder.refine(fits, boxed);
                append(builder, fitting);
            })
        })
    }

    pub(super) fn pop(&mut self, callee: NodeId, receiver: NodeId) -> Option<Step<NodeId>> {
        self.on_arrays(callee, receiver, &[], |builder, array, kind, join| {
            let (length, zero, one) = (builder.array_length(array), builder.graph.int32(0), builder.graph.int32(1));
            builder.branch(Condition::Int(Cond::Gt), true, &[length, zero], |builder| {
                let length = builder.add(Op::Refine(Condition::Int(Cond::Gt), true), &[length]);
                let (elements, last) = (builder.array_elements(array), builder.add(Op::Int(Alu::Sub), &[length, one]));
                let elements = builder.guard_that(
                    Condition::HasFlags(store::COPY_ON_WRITE),
                    false,
                    &[elements],
                    Reason::CopyOnWrite,
                );
                let (value, hole) =
                    (builder.typed(Op::LoadElement, &[elements, last], element_type(kind)), builder.constant(HOLE));
                builder.add(Op::StoreElement(Barrier::Elided), &[elements, last, hole]);
                builder.store(array, array::LENGTH, Region::LENGTHS, last);
                let value = builder.add(Op::HoleToUndefined, &[value]);
                builder.reach(join, Some(value));
            })
        })
    }
}
