//! What each instruction becomes. Any that is not specialized calls its slow path.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::CellType;
use camshaft_abi::deopt::Reason;
use camshaft_abi::feedback::{Seen, slot_offset};
use camshaft_abi::value::{FALSE, HOLE, NULL, TRUE, UNDEFINED};
use camshaft_bytecode::{Family, Opcode, OperandKind, Register, RuntimeFunction, TypeName};
use camshaft_masm::Cond;
use smallvec::SmallVec;

use super::{Builder, Step};
use crate::ir::{Call, Condition, NodeId, Op, Type};
use crate::snapshot::Feedback;

impl Builder<'_> {
    pub(super) fn visit(&mut self) {
        let (instruction, mut inputs) = (self.frame.instruction, SmallVec::<[NodeId; 8]>::new());
        instruction.for_each_input(|register| inputs.push(self.register(register)));
        let result = self.translate().flatten();
        let may_wrap = match instruction.opcode.family() {
            Family::Binary(op) if op.is_bitwise() => true,
            Family::Binary(_) => result.is_some_and(|sum| self.graph.is_only_truncated(sum)),
            _ => matches!(instruction.opcode, Opcode::Move | Opcode::BitNot),
        };
        inputs.into_iter().filter(|_| !may_wrap).for_each(|input| self.graph.observe(input));
        if let (Some(result), Some(output)) = (result, instruction.output()) {
            self.set_register(output, result);
        }
    }

    /// Gives the instruction's result, if it has one.
    fn translate(&mut self) -> Step<Option<NodeId>> {
        use Opcode::*;
        let instruction = self.frame.instruction;
        let opcode = instruction.opcode;
        match opcode.family() {
            Family::Binary(op) => return self.binary(op).map(Some),
            Family::Unary(op) => return self.unary(op).map(Some),
            Family::Compare(op, sense) => return self.compare(op, sense),
            Family::Other => {}
        }
        Some(Some(match opcode {
            Move => self.input(0),
            LoadUndefined => self.constant(UNDEFINED),
            LoadNull => self.constant(NULL),
            LoadTrue => self.constant(TRUE),
            LoadFalse => self.constant(FALSE),
            LoadHole => self.constant(HOLE),
            LoadSmi => self.graph.int32(instruction.smi()),
            LoadConstant => self.constant_operand(),
            LoadCallee => self.frame.callee,
            LoadNewTarget => self.frame.new_target.unwrap_or_else(|| self.add(Op::NewTarget, &[])),
            LoadArgumentCount => self.argument_count(),
            LoadArgument => self.load_argument()?,
            ConvertThis => self.convert_this()?,
            Not => self.add(Op::Test(Condition::Truthy, false), &[self.input(0)]),
            TypeOf => self.leaf(RuntimeCall::TypeOf, &[self.input(0)], Type::STRING),
            ToString => self.convert_to_string()?,
            ToPropertyKey => self.keep_if(Condition::TypeOf(TypeName::String), Type::VALUE)?,
            ToObject => self.keep_if(Condition::Object, Type::OBJECT)?,
            InstanceOf => self.instance_of()?,
            HasProperty if self.has_one_name() => self.has_property()?,
            HasProperty => self.has_element()?,
            DeleteProperty => self.slow_path_giving(Type::BOOLEAN),

            LoadOuterScope => self.outer_scope(0),
            CreateScope => self.create_scope(),
            GetScoped | GetOuter => self.get_scoped(),
            SetScoped | SetOuter => self.set_scoped()?,
            GetGlobal | GetGlobalForTypeOf => self.get_global()?,
            SetGlobal => self.set_global()?,
            GetProperty | GetLength | GetSuperProperty => self.get_property()?,
            LoadPrototype => self.load_prototype(),
            SetProperty | DefineProperty => self.set_property()?,
            GetElement if self.has_one_name() => self.get_property()?,
            SetElement | DefinePrivateField | DefinePrivateMethod if self.has_one_name() => self.set_property()?,
            GetElement => self.get_element()?,
            SetElement | DefineElement => self.set_element()?,
            CreateObject => self.create_object()?,
            CreateArray | CreateConstantArray => self.create_array()?,
            CreateClosure => self.create_closure(),
            CloneScope => self.clone_scope(),
            ForInPrepare => self.slow_path_giving(Type::INTERNAL),
            ForInNext => self.for_in_next()?,
            CreateRest => self.create_rest()?,
            Spread => self.spread(),
            CreateRegExp => self.slow_path_giving(Type::OTHER_OBJECT),
            CreateArguments | CreateMappedArguments => {
                // An inlined call has no frame to read, and was inlined only because this had never run.
                if self.frame.depth > 0 {
                    self.deoptimize(Reason::InsufficientFeedback)?
                } else {
                    self.feedback()?
                };
                self.slow_path_giving(Type::OTHER_OBJECT)
            }

            Call0 | Call1 | Call2 | Call3 | Call | CallMethod0 | CallMethod1 | CallMethod2 | CallMethod3
            | CallMethod => self.call_instruction()?,
            Construct => self.construct(self.arguments(2))?,
            CallWithArray | ConstructWithArray => self.call_with_array()?,
            CallForwarding => self.forward_arguments()?,

            DefinePrivateField | DefinePrivateMethod | AppendElement | AppendSpread | Catch => self.slow_path(),
            CallRuntime if RuntimeFunction::ALL[instruction.index(0) as usize].always_throws() => {
                return self.throw().map(|()| None);
            }
            CallRuntime => self.slow_path_giving(Type::ANY),
            _ => return self.translate_effect().map(|()| None),
        }))
    }

    fn translate_effect(&mut self) -> Step {
        use Opcode::*;
        let instruction = self.frame.instruction;
        let opcode = instruction.opcode;
        match opcode {
            ClearRegisters => {
                let undefined = self.undefined();
                instruction.range().iter().for_each(|register| self.set_register(register, undefined));
            }
            SaveRegisters => self.save_registers(),
            RestoreRegisters => self.restore_registers(),
            NoteReached => _ = self.feedback()?,
            CheckInitialized => self.check_initialized(),
            Jump => self.jump(instruction.target()?),
            Loop => self.back_edge(),
            JumpIfTrue | JumpIfFalse => self.jump_if(Condition::Truthy, opcode == JumpIfTrue, &[self.input(0)])?,
            JumpIfUndefined | JumpIfNotUndefined => self.jump_if_is(UNDEFINED, opcode == JumpIfUndefined)?,
            JumpIfNull | JumpIfNotNull => self.jump_if_is(NULL, opcode == JumpIfNull)?,
            JumpIfHole | JumpIfNotHole => self.jump_if_is(HOLE, opcode == JumpIfHole)?,
            JumpIfNullish | JumpIfNotNullish => self.jump_on_input(Condition::Nullish, opcode == JumpIfNullish)?,
            JumpIfObject | JumpIfNotObject => self.jump_on_input(Condition::Object, opcode == JumpIfObject)?,
            JumpIfTypeOf | JumpIfNotTypeOf => {
                self.jump_on_input(
                    Condition::TypeOf(TypeName::ALL[instruction.index(0) as usize]),
                    opcode == JumpIfTypeOf,
                )?;
            }
            JumpIfNotApply => self.jump_on_input(Condition::IsApply, false)?,
            JumpIfNotArgumentIndex => {
                self.jump_on_input(Condition::Smi, false)?;
                let operands = [self.smi(self.input(0)), self.argument_count()];
                self.jump_if(Condition::Int(Cond::Below), false, &operands)?;
            }
            JumpIfNotPlainArray => self.jump_if_not_plain_array()?,
            Switch => self.switch_instruction()?,
            Return | ReturnUndefined => {
                let result = if opcode == Return { self.input(0) } else { self.undefined() };
                self.leave(result);
            }
            Throw => self.throw()?,
            _ => unreachable!("{opcode:?} is only a prefix"),
        }
        Some(())
    }

    fn jump_on_input(&mut self, condition: Condition, sense: bool) -> Step {
        let value = self.tagged_input(0);
        self.jump_if(condition, sense, &[value])
    }

    fn jump_if_is(&mut self, bits: u64, sense: bool) -> Step {
        let operands = [self.tagged_input(0), self.constant(bits)];
        self.jump_if(Condition::Same, sense, &operands)
    }

    /// A site that has met only plain arrays, or no arrays, expects the same. That leaves out the code for the others.
    fn jump_if_not_plain_array(&mut self) -> Step {
        let value = self.tagged_input(0);
        if self.guard_plain_array(value).is_some() {
            return Some(());
        }
        self.jump_if(Condition::Cell, false, &[value])?;
        let cell = self.refine(Condition::Cell, value);
        self.jump_if(Condition::IsA(CellType::Array), false, &[cell])?;
        match self.feedback()?.or(self.frame.function.feedback.get(&self.frame.instruction.slot()?)) {
            Some(Feedback::Cache { cases, holds, .. }) if !cases.is_empty() => {
                self.assume(*holds);
                let (plain, next) =
                    (self.shape_set(cases.iter().map(|case| case.entry.shape)), self.frame.instruction.next_offset());
                self.branch(Condition::HasShape(plain), true, &[cell], |builder| builder.jump(next))?;
            }
            _ => {}
        }
        let jumps = self.slow_path_giving(Type::BOOLEAN);
        self.jump_if(Condition::Truthy, true, &[jumps])
    }

    fn has_one_name(&self) -> bool {
        let feedback = self.frame.instruction.slot().and_then(|slot| self.frame.function.feedback.get(&slot));
        matches!(feedback, Some(Feedback::NamedCache { .. }))
    }

    fn leave(&mut self, result: NodeId) {
        if self.frame.depth == 0 {
            let result = self.tagged(result);
            self.add(Op::Return, &[result]);
            self.block = None;
        } else {
            let mut returns = std::mem::take(&mut self.frame.returns);
            self.reach(&mut returns, Some(result));
            self.frame.returns = returns;
        }
    }

    fn convert_to_string(&mut self) -> Step<NodeId> {
        let (value, is_number) = (self.tagged_input(0), Condition::TypeOf(TypeName::Number));
        let of_number = |builder: &mut Self| {
            let number = builder.refine(is_number, value);
            Some(builder.leaf(RuntimeCall::NumberToString, &[number], Type::STRING))
        };
        self.choose(is_number, &[value], of_number, |builder| {
            builder.keep_if(Condition::TypeOf(TypeName::String), Type::STRING)
        })
    }

    /// A conversion that leaves the values which meet a condition as they are.
    fn keep_if(&mut self, condition: Condition, converted: Type) -> Step<NodeId> {
        let value = self.tagged_input(0);
        self.choose(
            condition,
            &[value],
            |b| Some(b.add(Op::Refine(condition, true), &[value])),
            |b| Some(b.slow_path_giving(converted)),
        )
    }

    fn convert_this(&mut self) -> Step<NodeId> {
        let receiver = self.tagged_input(0);
        let seen = match self.graph[receiver].ty {
            ty if ty.is(Type::OBJECT) => return Some(receiver),
            ty if ty.is(Type::NULLISH) => Seen::NULLISH,
            _ => self.seen()?,
        };
        if seen == Seen::OBJECT {
            return Some(self.guard(Condition::Object, &[receiver], Reason::NotAnObject));
        }
        self.choose(
            Condition::Nullish,
            &[receiver],
            |b| Some(b.constant(b.snapshot.global)),
            |b| b.keep_if(Condition::Object, Type::OBJECT),
        )
    }

    /// What an operator has met. All bits are set if that must not be trusted.
    pub(super) fn seen(&mut self) -> Step<Seen> {
        Some(if let Some(&Feedback::Seen(seen)) = self.feedback()? { seen } else { Seen(u16::MAX) })
    }

    fn switch_instruction(&mut self) -> Step {
        let (value, next) = (self.input(0), self.frame.instruction.next_offset());
        let integer = if self.seen()? == Seen::SMI {
            self.smi(value)
        } else {
            let boxed = self.tagged(value);
            self.branch(Condition::TypeOf(TypeName::Number), false, &[boxed], |builder| builder.jump(next))?;
            let number = self.add(Op::Refine(Condition::TypeOf(TypeName::Number), true), &[boxed]);
            let double = self.convert(Op::ToFloat64(crate::ir::Accept::Number), number);
            let integer = self.convert(Op::Truncate(crate::ir::Accept::Number), double);
            let exact = self.convert(Op::ToFloat64(crate::ir::Accept::Number), integer);
            self.branch(Condition::Float(camshaft_masm::FloatCond::Ne), true, &[double, exact], |builder| {
                builder.jump(next)
            })?;
            integer
        };
        self.switch(integer);
        Some(())
    }

    pub(super) fn slot_address(&mut self) -> NodeId {
        let slot = self.frame.instruction.slot().expect("the instruction has feedback");
        self.graph.raw(self.frame.function.vector + slot_offset(slot) as u64)
    }

    pub(super) fn slow_path(&mut self) -> NodeId {
        self.slow_path_giving(Type::VALUE)
    }

    /// Does the whole instruction by its slow path.
    pub(super) fn slow_path_giving(&mut self, ty: Type) -> NodeId {
        let instruction = self.frame.instruction;
        let mut arguments = Vec::new();
        for (&kind, operand) in instruction.opcode.operands().iter().zip(instruction.operands) {
            arguments.push(match kind {
                OperandKind::Out | OperandKind::Target => continue,
                OperandKind::In => self.tagged(self.register(Register::from_word(operand))),
                OperandKind::Smi => self.constant(camshaft_abi::value::box_smi(operand)),
                OperandKind::Constant => self.constant_operand(),
                OperandKind::Slot(_) => self.slot_address(),
                OperandKind::Index | OperandKind::Count => self.graph.raw(operand as u64),
                OperandKind::OutRange => unreachable!("an instruction that writes a range is built inline"),
                OperandKind::InRange => {
                    let values: Vec<NodeId> =
                        instruction.range().iter().map(|register| self.tagged(self.register(register))).collect();
                    values
                        .iter()
                        .rev()
                        .zip(0..)
                        .for_each(|(&value, index)| _ = self.add(Op::Pass(8 * index), &[value]));
                    self.add(Op::PassedAddress(8 * values.len() as i32 - 8), &[])
                }
            });
        }
        self.completing_call(Call::SlowPath(instruction.opcode), &arguments, ty)
    }
}
