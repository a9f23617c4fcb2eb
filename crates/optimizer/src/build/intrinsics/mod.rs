//! The built-ins that become IR. If a guard here fails, the site calls the built-in from then on.

mod arrays;
mod collections;
mod numbers;
mod strings;
mod views;

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::Intrinsic;
use camshaft_abi::deopt::Reason;
use camshaft_abi::value::HOLE;

use super::{Builder, Step};
use crate::ir::{Condition, NodeId, Type};

impl Builder<'_> {
    /// The outer `None` leaves the call as a call.
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        callee: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
        frequency: f32,
    ) -> Option<Step<NodeId>> {
        use Intrinsic::*;
        Some(match (intrinsic, arguments) {
            (FunctionCall, _) => self.call_indirectly(receiver, arguments, frequency),
            (FunctionApply, &[this, list]) => {
                self.call_indirectly(receiver, &[vec![this], self.known_elements(list)?].concat(), frequency)
            }
            (ArrayIsArray, &[value]) => self.is_array(value),
            (ArrayPush, &[value]) => self.push(callee, receiver, value)?,
            (ArrayPop, []) => self.pop(callee, receiver)?,
            (ViewByteLength, []) => self.view_length(callee, receiver),
            (IteratorNext, _) => self.step_iterator(callee, receiver)?,
            (ObjectHasOwnProperty, &[key]) => Some(self.has_own_property(receiver, key)),
            (StringCharCodeAt | StringCharAt | StringCodePointAt, &[index]) => {
                self.character_at(receiver, index, intrinsic)
            }
            (StringFromCharCode, &[unit]) => Some(self.string_of_code(unit)),
            _ => match intrinsic.view_access() {
                Some((kind, is_store)) => self.access_view(kind, is_store, callee, receiver, arguments)?,
                Option::None => self
                    .on_collection(intrinsic, receiver, arguments)
                    .map(Some)
                    .or_else(|| self.on_numbers(intrinsic, arguments))?,
            },
        })
    }

    fn has_own_property(&mut self, receiver: NodeId, key: NodeId) -> NodeId {
        let receiver = self.tagged(receiver);
        let object = self.guard(Condition::Object, &[receiver], Reason::NotAnObject);
        let operands =
            [self.leaf(RuntimeCall::HasOwnProperty, &[object, key], Type::BOOLEAN | Type::HOLE), self.constant(HOLE)];
        self.guard_that(Condition::Same, false, &operands, Reason::WrongValue)
    }
}
