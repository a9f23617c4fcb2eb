//! The getters and setters of `DataView`.

use camshaft_abi::cell::{CellType, TypedKind};
use camshaft_abi::deopt::Reason;
use camshaft_abi::layout::data_view;
use camshaft_abi::value::HOLE;
use camshaft_bytecode::TypeName;
use camshaft_masm::{Alu, Cond};

use crate::build::{Builder, Step};
use crate::ir::{Accept, ByteOrder, Condition, NodeId, Op, Region, Type};

impl Builder<'_> {
    pub(super) fn access_view(
        &mut self,
        kind: TypedKind,
        is_store: bool,
        method: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
    ) -> Option<Step<NodeId>> {
        let (needed, rest) = arguments.split_at_checked(1 + usize::from(is_store))?;
        let is_little_endian = rest.first().copied().unwrap_or_else(|| self.undefined());
        let (view, operands) = self.view_and_bytes(receiver);
        let first_use = |builder: &mut Self| {
            builder.mark_cold();
            let result = builder.call_opaquely(method, view, arguments);
            // Each path gives the same representation, so that their merge boxes nothing.
            let as_number = |builder: &mut Self| {
                builder.typed(Op::Refine(Condition::TypeOf(TypeName::Number), true), &[result], Type::NUMBER)
            };
            if is_store {
                Some(builder.undefined())
            } else if kind.is_float() || kind == TypedKind::Uint32 {
                let number = as_number(builder);
                Some(builder.float(number, Accept::Number))
            } else {
                let number = as_number(builder);
                Some(builder.truncated(number, Accept::Number))
            }
        };
        Some(self.choose(Condition::Same, &operands, first_use, |builder| {
            let bytes = builder.add(Op::Refine(Condition::Same, false), &operands);
            let (index, value) = (builder.convert(Op::ToInt32(Accept::Number), needed[0]), needed.get(1));
            let value = value.map(|&value| {
                if kind.is_float() {
                    builder.float(value, Accept::Number)
                } else {
                    builder.truncated(value, Accept::Number)
                }
            });
            let (data, index) = (builder.typed_data(bytes), builder.guard_span(bytes, index, kind.size()));
            let access = |builder: &mut Self, order| {
                let Some(value) = value else { return Some(builder.add(Op::LoadBytes(kind, order), &[data, index])) };
                builder.add(Op::StoreBytes(kind, order), &[data, index, value]);
                Some(builder.undefined())
            };
            let (little, big) = (ByteOrder::LittleEndian, ByteOrder::BigEndian);
            let result =
                builder.choose(Condition::Truthy, &[is_little_endian], |b| access(b, little), |b| access(b, big))?;
            if kind != TypedKind::Uint32 || is_store {
                return Some(result);
            }
            let bits = builder.smi(result);
            Some(builder.unsigned(bits, true))
        }))
    }

    /// Checks a view. Also gives its bytes, and the hole that stands for them until it is first used.
    fn view_and_bytes(&mut self, receiver: NodeId) -> (NodeId, [NodeId; 2]) {
        let mut view = self.tagged(receiver);
        for condition in [Condition::Cell, Condition::IsA(CellType::DataView)] {
            view = self.guard(condition, &[view], Reason::WrongValue);
        }
        let bytes = self.load(view, data_view::BYTES, Region::RUNTIME, Type::OTHER_OBJECT | Type::HOLE);
        (view, [bytes, self.constant(HOLE)])
    }

    pub(super) fn view_length(&mut self, getter: NodeId, receiver: NodeId) -> Step<NodeId> {
        let (view, operands) = self.view_and_bytes(receiver);
        let first_use = |builder: &mut Self| {
            builder.mark_cold();
            Some(builder.call_opaquely(getter, view, &[]))
        };
        self.choose(Condition::Same, &operands, first_use, |builder| {
            let bytes = builder.add(Op::Refine(Condition::Same, false), &operands);
            // A view that has lost its bytes has none, and its getter throws.
            let operands = [builder.typed_array_length(bytes), builder.graph.int32(0)];
            Some(builder.guard(Condition::Int(Cond::Gt), &operands, Reason::WrongValue))
        })
    }

    /// Checks that there are `size` bytes at an index, and passes that on.
    fn guard_span(&mut self, bytes: NodeId, index: NodeId, size: u8) -> NodeId {
        let (length, [rest, zero]) =
            (self.typed_array_length(bytes), [i32::from(size) - 1, 0].map(|each| self.graph.int32(each)));
        let limit = self.add(Op::Int(Alu::Sub), &[length, rest]);
        let limit = self.add(Op::Pick(Cond::Gt), &[limit, zero]);
        self.guard(Condition::Int(Cond::Below), &[index, limit], Reason::WrongValue)
    }
}
