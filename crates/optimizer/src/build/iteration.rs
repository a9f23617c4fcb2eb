//! The steps of `for-in` and of the built-in iterators, and the suspension of generators.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::Header;
use camshaft_abi::deopt::Reason;
use camshaft_abi::layout::{coroutine, enumerator};
use camshaft_abi::value::HOLE;
use camshaft_masm::{Alu, Cond};

use super::{Builder, Step};
use crate::ir::{Barrier, Condition, NodeId, Op, Region, Type};

impl Builder<'_> {
    /// While the object has the shape that it started with, it has all the keys.
    pub(super) fn for_in_next(&mut self) -> Step<NodeId> {
        let state = self.tagged_input(0);
        let (keys, index) =
            (self.load_link(state, enumerator::KEYS), self.load_int32(state, enumerator::NEXT, Region::ITERATION));
        let (is_left, operands) =
            (Condition::Int(Cond::Below), [index, self.load_int32(keys, Header::LENGTH, Region::IMMUTABLE)]);
        let step = |builder: &mut Self| {
            let state = builder.add(Op::Refine(is_left, true), &[state]);
            let object = builder.load_link(state, enumerator::OBJECT);
            let shapes = [
                builder.load_int32(object, Header::SHAPE, Region::OBJECT_SHAPES),
                builder.load_int32(state, enumerator::SHAPE, Region::IMMUTABLE),
            ];
            let unchanged = |builder: &mut Self| {
                let operands = [builder.add(Op::Refine(is_left, true), &[index]), builder.graph.int32(1)];
                let next = builder.add(Op::Int(Alu::Add), &operands);
                builder.store(state, enumerator::NEXT, Region::ITERATION, next);
                Some(builder.typed(Op::LoadElement, &[keys, operands[0]], Type::STRING))
            };
            builder.choose(Condition::Int(Cond::Eq), &shapes, unchanged, |builder| {
                Some(builder.slow_path_giving(Type::STRING | Type::UNDEFINED))
            })
        };
        self.choose(is_left, &operands, step, |builder| Some(builder.undefined()))
    }

    /// Calls the `next` of a built-in iterator. The result is made here, where it can be virtual.
    pub(super) fn step_iterator(&mut self, next: NodeId, iterator: NodeId) -> Option<Step<NodeId>> {
        let result = self.snapshot.iterator_result.as_ref()?;
        let iterator = self.tagged(iterator);
        let iterator = self.guard(Condition::Object, &[iterator], Reason::NotAnObject);
        let operands = [self.leaf(RuntimeCall::StepIterator, &[next, iterator], Type::ANY), self.constant(HOLE)];
        let giving = |builder: &mut Self, value, is_done| {
            let done = builder.graph.boolean(is_done);
            builder.object_from(result, &[value, done])
        };
        let declined = |builder: &mut Self| builder.deoptimize(Reason::WrongValue);
        // A step cannot be taken again, so no guard may follow it: a guard can fail under stress.
        Some(self.choose(Condition::Same, &operands, declined, |builder| {
            let (operands, undefined) =
                ([operands[0], builder.constant(builder.snapshot.empty_store)], builder.undefined());
            builder.choose(
                Condition::Same,
                &operands,
                |builder| giving(builder, undefined, true),
                |builder| {
                    let value = builder.typed(Op::Refine(Condition::Same, false), &operands[..1], Type::VALUE);
                    giving(builder, value, false)
                },
            )
        }))
    }

    pub(super) fn save_registers(&mut self) {
        let (instruction, generator) = (self.frame.instruction, self.tagged_input(0));
        let (registers, state) = (self.load_link(generator, coroutine::REGISTERS), self.graph.int32(instruction.smi()));
        self.store(generator, coroutine::STATE, Region::ITERATION, state);
        for (register, index) in instruction.range().iter().zip(0..) {
            let operands = [registers, self.graph.int32(index), self.tagged(self.register(register))];
            self.add(Op::StoreElement(Barrier::Needed), &operands);
        }
    }

    pub(super) fn restore_registers(&mut self) {
        let generator = self.tagged_input(0);
        // It is a generator only on the path that has found this call to be a resumption.
        let generator = self.add(Op::Refine(Condition::Object, true), &[generator]);
        let registers = self.load_link(generator, coroutine::REGISTERS);
        for (register, index) in self.frame.instruction.range().iter().zip(0..) {
            let operands = [registers, self.graph.int32(index)];
            let value = self.typed(Op::LoadElement, &operands, Type::ANY);
            self.set_register(register, value);
        }
    }
}
