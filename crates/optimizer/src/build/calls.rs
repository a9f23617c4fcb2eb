//! Calls and `new`, and inlining.

use std::rc::Rc;

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::cell::{CellType, Intrinsic};
use camshaft_abi::deopt::{InlinedFunction, Reason};
use camshaft_abi::frame::{MIN_ARGUMENT_SLOTS, argument_word};
use camshaft_abi::layout::function;
use camshaft_bytecode::{Opcode, TypeName};

use super::control::{Analysis, Join};
use super::{Builder, Frame, Step};
use crate::ir::{Call, Condition, NodeId, Op, Type};
use crate::snapshot::{Detail, Feedback, Target, inlining};

/// A callee with what it is called with.
struct Invocation {
    callee: NodeId,
    /// The code of the callee, if it is a closure and that is known.
    code: Option<u64>,
    receiver: NodeId,
    arguments: Vec<NodeId>,
    new_target: Option<NodeId>,
    frequency: f32,
}

impl Builder<'_> {
    /// The arguments of a call instruction, after the first `skipped` inputs.
    pub(super) fn arguments(&self, skipped: usize) -> Vec<NodeId> {
        let mut values = Vec::new();
        self.frame.instruction.for_each_input(|register| values.push(self.register(register)));
        values.split_off(skipped)
    }

    fn code_of(&self, callee: NodeId) -> Option<u64> {
        match self.detail(callee) {
            Some(&Detail::Closure { code, .. }) => Some(code),
            _ => self.graph.value(*self.links.get(&(self.graph.unguarded(callee), function::CODE))?),
        }
    }

    /// The call's target and its frequency.
    fn call_feedback(&mut self) -> Step<(Target, f32)> {
        Some(match self.feedback()? {
            Some(&Feedback::Call { target, count, .. }) => {
                (target, self.frame.frequency * count as f32 / self.frame.function.invocation_count.max(1) as f32)
            }
            _ => (Target::Any, 0.0),
        })
    }

    /// Checks that the callee is what it has been, and at least that it is callable. Also gives its code, if known.
    fn checked_callee(&mut self, target: Target) -> Step<(NodeId, Option<u64>)> {
        let callee = self.tagged_input(0);
        if self.graph[callee].ty.is(Type::CALLABLE)
            && (self.graph.value(callee).is_some() || self.code_of(callee).is_some())
        {
            return Some((callee, self.code_of(callee)));
        } else if self.has_failed() {
            self.branch(Condition::TypeOf(TypeName::Function), false, &[callee], |builder| {
                let arguments = [callee, builder.slot_address()];
                builder.throw_by(Call::Runtime(RuntimeCall::RecordCall), &arguments);
            })?;
            return Some((self.refine(Condition::TypeOf(TypeName::Function), callee), None));
        } else if let Target::Callee(expected) = target {
            let callee = self.guard_is(callee, expected, Reason::WrongCallTarget);
            return Some((callee, self.code_of(callee)));
        }
        let callee = self.guard(Condition::TypeOf(TypeName::Function), &[callee], Reason::NotCallable);
        Some(match target {
            Target::Code(code) if self.snapshot.functions.contains_key(&code) => {
                let operands = [self.load_link(callee, function::CODE), self.constant(code)];
                self.guard(Condition::Same, &operands, Reason::WrongCallTarget);
                // What is read through the callee must stay below that guard.
                (self.add(Op::Refine(Condition::Object, true), &[callee]), Some(code))
            }
            _ => (callee, None),
        })
    }

    pub(super) fn call_instruction(&mut self) -> Step<NodeId> {
        let has_receiver = !matches!(
            self.frame.instruction.opcode,
            Opcode::Call0 | Opcode::Call1 | Opcode::Call2 | Opcode::Call3 | Opcode::Call
        );
        let receiver = if has_receiver { self.input(1) } else { self.undefined() };
        self.call_input(receiver, self.arguments(1 + usize::from(has_receiver)))
    }

    fn call_input(&mut self, receiver: NodeId, arguments: Vec<NodeId>) -> Step<NodeId> {
        let (target, frequency) = self.call_feedback()?;
        let choices = self.constant_choices(self.input(0));
        if matches!(target, Target::Callee(_))
            || !choices
                .iter()
                .any(|&choice| self.code_of(choice).is_some_and(|code| self.should_inline(choice, code, frequency)))
        {
            let (mut callee, mut code) = self.checked_callee(target)?;
            if let (Some(&Feedback::Call { stand_in: Some(stand_in), .. }), Target::Callee(original)) =
                (self.feedback()?, target)
                && self.graph.value(callee) == Some(original)
            {
                callee = self.constant(stand_in);
                code = self.code_of(callee);
            }
            return self.invoke(Invocation { callee, code, receiver, arguments, new_target: None, frequency });
        }
        let (callee, mut join, share) = (self.tagged_input(0), Join::default(), frequency / choices.len() as f32);
        let (&last, others) = choices.split_last()?;
        let rest = others.iter().try_for_each(|&choice| {
            self.branch(Condition::Same, true, &[callee, choice], |builder| {
                let result = builder.call_known(choice, receiver, &arguments, share);
                builder.reach(&mut join, result);
            })
        });
        let last = rest.and_then(|()| self.call_known(last, receiver, &arguments, share));
        self.join(join, last)
    }

    /// The functions that a polymorphic method load has chosen between, if the callee is just that.
    fn constant_choices(&self, callee: NodeId) -> Vec<NodeId> {
        let node = &self.graph[callee];
        let is_known = |&input: &NodeId| {
            matches!(self.graph[input].op, Op::Constant(_)) && self.graph[input].ty.is(Type::CALLABLE)
        };
        let mut choices = if node.op == Op::Phi && node.ty.is(Type::CALLABLE) && node.inputs.iter().all(is_known) {
            node.inputs.to_vec()
        } else {
            Vec::new()
        };
        choices.sort_unstable();
        choices.dedup();
        choices
    }

    /// Calls a constant that is callable.
    pub(super) fn call_known(
        &mut self,
        callee: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
        frequency: f32,
    ) -> Step<NodeId> {
        self.invoke(Invocation {
            callee,
            code: self.code_of(callee),
            receiver,
            arguments: arguments.to_vec(),
            new_target: None,
            frequency,
        })
    }

    /// `callee.call(...)`, where `callee` may be anything.
    pub(super) fn call_indirectly(&mut self, callee: NodeId, all: &[NodeId], frequency: f32) -> Step<NodeId> {
        let callee = self.tagged(callee);
        let callee = self.guard(Condition::TypeOf(TypeName::Function), &[callee], Reason::NotCallable);
        let receiver = all.first().copied().unwrap_or_else(|| self.undefined());
        self.call_known(callee, receiver, all.get(1..).unwrap_or_default(), frequency)
    }

    pub(super) fn forward_arguments(&mut self) -> Step<NodeId> {
        if self.frame.depth > 0 {
            return self.call_input(self.input(1), self.frame.passed[2..].to_vec());
        }
        let (target, _) = self.call_feedback()?;
        let inputs = [self.checked_callee(target)?.0, self.tagged_input(1)];
        Some(self.completing_call(Call::Forwarding, &inputs, Type::VALUE))
    }

    pub(super) fn call_with_array(&mut self) -> Step<NodeId> {
        match (self.known_elements(self.input(2)), self.frame.instruction.opcode.is_construct()) {
            (Some(arguments), true) => self.construct(arguments),
            (Some(arguments), false) => self.call_input(self.input(1), arguments),
            (None, _) => Some(self.slow_path()),
        }
    }

    pub(super) fn construct(&mut self, arguments: Vec<NodeId>) -> Step<NodeId> {
        let (target, frequency) = self.call_feedback()?;
        let (callee, code) = self.checked_callee(target)?;
        let new_target = if self.input(1) == self.input(0) { callee } else { self.tagged_input(1) };
        let array_site = self.frame.instruction.slot().filter(|_| self.frame.instruction.opcode == Opcode::Construct);
        let array_site = array_site.and_then(|slot| self.frame.function.feedback.get(&slot.array_site()));
        if let (Some(Detail::Native(Intrinsic::ArrayConstructor)), Some(site)) = (self.detail(callee), array_site)
            && new_target == callee
            && !self.has_failed()
        {
            let created = match arguments[..] {
                [length] => self.array_of_holes(site, length),
                _ if arguments.len() <= inlining::MAX_ARGUMENTS => self.array_from(site, &arguments),
                _ => None,
            };
            if created.is_some() {
                return created;
            }
        }
        let receiver = match (self.detail(callee), self.detail(new_target)) {
            (
                Some(Detail::Closure { is_base_constructor: true, .. }),
                Some(&Detail::Closure { instances: Some(instances), .. }),
            ) => {
                self.assume(instances.holds);
                self.allocate_object(instances.header, instances.size)
            }
            (Some(Detail::Closure { is_base_constructor: false, instances: Some(_), .. }), _) => self.undefined(),
            _ => {
                // A lazy deoptimization repeats this step, so it must not run the trap or getter of an exotic new target.
                if new_target != callee {
                    self.guard(Condition::IsA(CellType::Function), &[new_target], Reason::WrongCallTarget);
                }
                let (create, arguments) = (Call::Stub(Stub::CreateReceiver), [callee, new_target]);
                if self.is_caught() {
                    let is_constructor = Condition::HasFlags(function::CONSTRUCTOR);
                    self.branch(is_constructor, false, &[callee], |builder| builder.throw_by(create, &arguments))?;
                }
                self.checked(Op::Call(create), &arguments)
            }
        };
        self.invoke(Invocation { callee, code, receiver, arguments, new_target: Some(new_target), frequency })
    }

    /// The code and the callee of the function at hand and of its callers.
    fn activations(&self) -> impl Iterator<Item = (u64, NodeId)> {
        self.frame
            .callers
            .iter()
            .copied()
            .chain([(self.graph.functions[self.frame.index as usize].code, self.frame.callee)])
    }

    fn should_inline(&self, callee: NodeId, code: u64, frequency: f32) -> bool {
        // Two closures of one function, as mixins and decorators make, are different functions.
        let differs = |other| self.graph.value(other).zip(self.graph.value(callee)).is_some_and(|(a, b)| a != b);
        let is_recursive = self.activations().any(|(caller, closure)| caller == code && !differs(closure));
        let is_worthwhile = |callee: &crate::snapshot::Function| {
            inlining::is_worthwhile(&callee.bytecode, frequency, self.inlining_budget) && !callee.reads_own_frame
        };
        self.frame.depth < inlining::MAX_DEPTH
            && !is_recursive
            && self.snapshot.functions.get(&code).is_some_and(is_worthwhile)
    }

    fn invoke(&mut self, call: Invocation) -> Step<NodeId> {
        if let (Some(&Detail::Native(intrinsic)), None, false) =
            (self.detail(call.callee), call.new_target, self.has_failed())
            && let Some(result) = self.intrinsic(intrinsic, call.callee, call.receiver, &call.arguments, call.frequency)
        {
            return result;
        }
        if let (Some(Detail::Bound { target, passed }), None) = (self.detail(call.callee), call.new_target) {
            let (target, bound) =
                (self.constant(*target), passed.iter().map(|&bits| self.constant(bits)).collect::<Vec<_>>());
            return self.call_known(target, bound[0], &[&bound[1..], &call.arguments].concat(), call.frequency);
        }
        match call.code.filter(|&code| {
            call.arguments.len() <= inlining::MAX_ARGUMENTS && self.should_inline(call.callee, code, call.frequency)
        }) {
            Some(code) => self.inline(code, call),
            None => Some(self.emit_call(call)),
        }
    }

    /// Calls a function without looking into it.
    pub(super) fn call_opaquely(&mut self, callee: NodeId, receiver: NodeId, arguments: &[NodeId]) -> NodeId {
        self.emit_call(Invocation {
            callee,
            code: None,
            receiver,
            arguments: arguments.to_vec(),
            new_target: None,
            frequency: 0.0,
        })
    }

    fn emit_call(&mut self, Invocation { callee, code, receiver, arguments, new_target, .. }: Invocation) -> NodeId {
        let known_count = code.and_then(|code| match self.snapshot.cells.get(&code)?.detail {
            Detail::Code { parameter_count, .. } => parameter_count,
            _ => None,
        });
        let slots = known_count.unwrap_or(MIN_ARGUMENT_SLOTS) as usize;
        let mut values: Vec<NodeId> = [receiver].iter().chain(&arguments).map(|&value| self.tagged(value)).collect();
        values.resize(values.len().max(1 + slots), self.undefined());
        values.into_iter().zip(0..).for_each(|(value, index)| _ = self.add(Op::Pass(8 * index), &[value]));
        new_target.inspect(|&target| _ = self.add(Op::PassNewTarget, &[target]));

        let padded = if slots > arguments.len().max(MIN_ARGUMENT_SLOTS as usize) { argument_word::PADDED } else { 0 };
        let argument_word = argument_word::new(arguments.len() as u32) | u64::from(new_target.is_some()) | padded;
        code.inspect(|&code| _ = self.constant(code));
        self.completing_call(
            Call::Function { argument_word, code },
            &[callee],
            if new_target.is_some() { Type::OBJECT } else { Type::VALUE },
        )
    }

    fn inline(&mut self, code: u64, call: Invocation) -> Step<NodeId> {
        let (function, undefined) = (&self.snapshot.functions[&code], self.undefined());
        self.inlining_budget = self.inlining_budget.saturating_sub(function.bytecode.code.len());
        let analysis = self.analyses.entry(code).or_insert_with(|| Rc::new(Analysis::new(&function.bytecode))).clone();
        let caller = Some((self.frame.index, self.frame.instruction.offset));
        self.graph.functions.push(InlinedFunction {
            code,
            caller,
            argument_count: call.arguments.len() as u32,
            is_construct: call.new_target.is_some(),
        });
        let mut frame = Frame {
            index: self.graph.functions.len() as u32 - 1,
            depth: self.frame.depth + 1,
            frequency: call.frequency,
            registers: vec![undefined; function.bytecode.register_count()],
            passed: [call.callee, call.receiver].iter().chain(&call.arguments).copied().collect(),
            new_target: Some(call.new_target.unwrap_or(undefined)),
            parent: Some(self.state_after()),
            outer_loop: self.current_loop(),
            callers: self.activations().collect(),
            throws: self.is_caught().then(Join::default),
            ..Frame::new(function, analysis, call.callee)
        };
        frame.registers[..=function.bytecode.parameter_count as usize]
            .iter_mut()
            .zip(&frame.passed[1..])
            .for_each(|(register, &value)| *register = value);

        let caller = std::mem::replace(&mut self.frame, frame);
        self.run_from(0);
        let Frame { returns, throws, .. } = std::mem::replace(&mut self.frame, caller);
        self.pass_on(throws);
        let result = self.join(returns, None)?;
        if call.new_target.is_none() {
            return Some(result);
        }
        let result = self.tagged(result);
        self.choose(
            Condition::Object,
            &[result],
            |builder| Some(builder.refine(Condition::Object, result)),
            |_| Some(call.receiver),
        )
    }
}
