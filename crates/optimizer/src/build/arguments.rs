//! A function's own arguments, and calls with an array of them. Once a call is inlined, each of these is just values.

use camshaft_abi::deopt::Reason;
use camshaft_masm::Cond;

use super::control::Join;
use super::{Builder, Step};
use crate::ir::{Condition, NodeId, Op, Type};
use crate::snapshot::{Feedback, inlining};

/// How many nodes may come between an array and the call that takes its elements.
const REACH: usize = 400;

impl Builder<'_> {
    pub(super) fn argument_count(&mut self) -> NodeId {
        if self.frame.depth == 0 {
            self.add(Op::ArgumentCount, &[])
        } else {
            self.graph.int32(self.frame.passed.len() as i32 - 2)
        }
    }

    pub(super) fn load_argument(&mut self) -> Step<NodeId> {
        // The branch that guards this is not visible as an input, and a checked index is.
        let (index, count) = (self.smi(self.input(0)), self.argument_count());
        let index = self.guard(Condition::Int(Cond::Below), &[index, count], Reason::OutOfBounds);
        if self.frame.depth == 0 {
            return Some(self.add(Op::Argument, &[index]));
        }
        let (arguments, mut join) = (self.frame.passed[2..].to_vec(), Join::default());
        let Some((&last, others)) = arguments.split_last() else { return self.deoptimize(Reason::OutOfBounds) };
        let rest = others.iter().zip(0..).try_for_each(|(&argument, position)| {
            let operands = [index, self.graph.int32(position)];
            self.branch(Condition::Int(Cond::Eq), true, &operands, |builder| builder.reach(&mut join, Some(argument)))
        });
        self.join(join, rest.map(|()| last))
    }

    pub(super) fn create_rest(&mut self) -> Step<NodeId> {
        if self.frame.depth == 0 {
            return Some(self.slow_path_giving(Type::OTHER_OBJECT));
        }
        // An inlined call has no frame for the slow path to read, so a function whose site has failed is not inlined.
        let values = self.frame.passed.get(2 + self.frame.instruction.index(0) as usize..).unwrap_or_default().to_vec();
        let created = self.feedback()?.and_then(|site| self.array_from(site, &values));
        created.or_else(|| self.deoptimize(Reason::InsufficientFeedback))
    }

    /// A site that has met only arrays which stand for their own values expects one.
    pub(super) fn spread(&mut self) -> NodeId {
        let iterable = self.tagged_input(0);
        let (leading, known) = (self.arguments(1), self.known_elements(iterable));
        let built = match known {
            _ if leading.is_empty() => self.guard_plain_array(iterable),
            Some(known) if leading.len() + known.len() <= inlining::MAX_ARGUMENTS => self
                .guard_plain_array(iterable)
                .and_then(|_| self.array_from(self.snapshot.argument_list.as_ref()?, &[leading, known].concat())),
            _ => None,
        };
        built.unwrap_or_else(|| self.slow_path_giving(Type::OTHER_OBJECT))
    }

    /// Checks that a value has one of the shapes that the site lists, unless that is not to be relied on.
    pub(super) fn guard_plain_array(&mut self, value: NodeId) -> Option<NodeId> {
        let feedback = self.frame.function.feedback.get(&self.frame.instruction.slot()?).filter(|_| !self.has_failed());
        let Feedback::Cache { cases, holds, .. } = feedback? else { return None };
        cases.first()?;
        self.assume(*holds);
        Some(self.guard_shapes(value, cases.iter().map(|case| case.entry.shape)))
    }

    /// The elements of an array that was made a short while ago, and that has only been read since.
    pub(super) fn known_elements(&self, array: NodeId) -> Option<Vec<NodeId>> {
        let array = self.graph.unguarded(array);
        let (values, since) = (self.first_elements.get(&array)?, &self.graph.nodes[array.index()..]);
        let may_change = |node: &crate::ir::Node| match node.op {
            Op::StoreElement(_) => true,
            Op::Load(_) | Op::Guard(..) | Op::Refine(..) | Op::Branch(_) | Op::Test(..) => false,
            op => {
                let is_initializing =
                    matches!(op, Op::Store(access, _) if access.offset >= camshaft_abi::layout::array::ELEMENTS);
                node.inputs.iter().skip(is_initializing.into()).any(|&input| self.graph.unguarded(input) == array)
            }
        };
        // A loop that has begun since could come round to here after changing it.
        let is_same_iteration =
            self.current_loop().is_none_or(|header| header.index() <= self.graph[array].block.index());
        (is_same_iteration && since.len() < REACH && !since.iter().any(may_change)).then(|| values.clone())
    }
}
