//! Calls of every kind, and `new`.

use std::sync::Arc;

use camshaft_bytecode::{Constant, Opcode, Register, RegisterRange, RuntimeFunction};
use camshaft_syntax::ast::{Call, Expr, Member, MemberKey, SuperCall, TaggedTemplate};
use camshaft_syntax::{Context, Name};

use crate::assignment::Place;
use crate::emitter::{Argument, Emitter};
use crate::syntax_error;

const MAX_ARGUMENTS: usize = 65_535;
const MAX_BEFORE_SPREAD: usize = 32;

#[derive(Clone, Copy)]
struct Callee {
    function: Register,
    /// `None` for `undefined`.
    receiver: Option<Register>,
}

/// Evaluated arguments.
#[derive(Clone, Copy)]
enum Arguments {
    Range(RegisterRange),
    Array(Register),
}

fn has_spread(arguments: &[Expr]) -> bool {
    arguments.iter().any(|argument| matches!(argument, Expr::Spread(_)))
}

impl Emitter<'_, '_> {
    /// Evaluates a callee and its receiver, for a call that ends at `until` and whose result goes to `dst`.
    fn callee(&mut self, expr: Expr, until: u32, dst: Register) -> Callee {
        let (place, receiver) = match expr {
            Expr::Member(member) => {
                let object = self.operand_in(member.object, until, dst);
                (self.member_place(member, object, 0), object)
            }
            Expr::SuperMember(member) => match self.super_place(member) {
                place @ Place::Super { this, .. } => (place, this),
                _ => unreachable!("a super member is a super place"),
            },
            Expr::OptionalChain(&chain @ Expr::Member(_)) => {
                let pair = self.temporaries(2);
                let evaluate = |e: &mut Self| {
                    let callee = e.callee(chain, until, pair.get(1));
                    e.copy(pair.get(0), callee.function);
                    e.copy(pair.get(1), callee.receiver.expect("a member has an object"));
                };
                self.optional_chain(evaluate, |e| e.emit(Opcode::ClearRegisters, pair));
                return Callee { function: pair.get(0), receiver: Some(pair.get(1)) };
            }
            Expr::Identifier(id) if self.dynamic_depth(id).is_some() => {
                let (function, holder) = (self.temporary(), self.find_holder(id));
                self.load_reference(id, holder, Opcode::GetGlobal, function);
                if let Some(holder) = holder {
                    self.unless(Opcode::JumpIfUndefined, holder, |e| {
                        e.runtime(holder, RuntimeFunction::DynamicReceiver, &[holder.into()])
                    });
                }
                return Callee { function, receiver: holder };
            }
            _ => return Callee { function: self.operand_in(expr, until, dst), receiver: None },
        };
        let function = if receiver == dst { self.temporary() } else { self.scratch(dst) };
        self.load_place(place, function);
        Callee { function, receiver: Some(receiver) }
    }

    fn arguments(&mut self, arguments: &[Expr], position: u32) -> Arguments {
        if let &[ref leading @ .., Expr::Spread(&iterable)] = arguments
            && leading.len() <= MAX_BEFORE_SPREAD
            && !has_spread(leading)
        {
            let array = self.temporary();
            self.scoped(|e| {
                let leading = e.argument_range(0, leading, position);
                e.evaluate(iterable, array);
                e.emit_at(position, Opcode::Spread, (array, array, leading));
            });
            return Arguments::Array(array);
        } else if has_spread(arguments) {
            let array = self.temporary();
            self.array(arguments, array);
            return Arguments::Array(array);
        }
        Arguments::Range(self.argument_range(0, arguments, position))
    }

    /// Evaluates arguments into consecutive registers, after `reserved` that the caller fills.
    fn argument_range(&mut self, reserved: usize, arguments: &[Expr], position: u32) -> RegisterRange {
        if reserved + arguments.len() > MAX_ARGUMENTS {
            self.fail(syntax_error(position, "Too many arguments in function call (only 65535 allowed)"));
        }
        self.consecutive(reserved, arguments.iter(), |e, &argument, dst| e.evaluate(argument, dst))
    }

    /// Evaluates items into consecutive registers. Each is allocated only when its turn comes, which keeps frames small.
    pub fn consecutive<T>(
        &mut self,
        reserved: usize,
        items: impl Iterator<Item = T>,
        mut evaluate: impl FnMut(&mut Self, T, Register),
    ) -> RegisterRange {
        let first = self.height();
        self.temporaries(reserved);
        for item in items {
            let dst = self.temporary();
            self.scoped(|e| evaluate(e, item, dst));
        }
        match self.height() - first {
            0 => RegisterRange::EMPTY,
            count => RegisterRange { first: Register::local(first), count },
        }
    }

    fn emit_call(&mut self, dst: Register, Callee { function, receiver }: Callee, arguments: Arguments, position: u32) {
        match (arguments, receiver) {
            (Arguments::Range(range), None) => self.emit_at(position, Opcode::Call, (dst, function, range)),
            (Arguments::Range(range), Some(this)) => {
                self.emit_at(position, Opcode::CallMethod, (dst, function, this, range))
            }
            (Arguments::Array(array), _) => {
                let this = receiver.unwrap_or_else(|| self.loaded(Opcode::LoadUndefined));
                self.emit_at(position, Opcode::CallWithArray, (dst, function, this, array));
            }
        }
    }

    pub fn call(&mut self, call: &Call, dst: Register) {
        let callee = self.callee(call.callee, call.end, dst);
        self.short_circuit(call.is_optional, callee.function);
        // A method call's errors point at the method's name.
        let position = match call.callee {
            Expr::Member(&Member { key: MemberKey::Named(_), position, .. }) => position,
            Expr::Identifier(id) => self.scopes[id].position,
            _ => call.position,
        };
        if let Some(context) = call.eval_context.filter(|_| !call.arguments.is_empty()) {
            return self.possible_eval(call, callee, context, position, dst);
        }
        if call.arguments.len() > 3 || has_spread(call.arguments) {
            let arguments = self.arguments(call.arguments, position);
            return self.emit_call(dst, callee, arguments, position);
        }
        if let (Expr::Member(Member { key: MemberKey::Named(Name::APPLY), .. }), &[this, list]) =
            (call.callee, call.arguments)
            && let (Some(arguments), Some(target)) = (self.deferred_arguments(list), callee.receiver)
        {
            let this = self.value(this);
            return self.forward_arguments(dst, [callee.function, target, this, arguments], position);
        }
        let mut registers = [dst; 3];
        for (register, &argument) in registers.iter_mut().zip(call.arguments) {
            *register = self.operand(argument, call.end);
        }
        let (function, [a, b, c]) = (callee.function, registers);
        self.code.set_position(position);
        match (callee.receiver, call.arguments.len()) {
            (None, 0) => self.emit(Opcode::Call0, (dst, function)),
            (None, 1) => self.emit(Opcode::Call1, (dst, function, a)),
            (None, 2) => self.emit(Opcode::Call2, (dst, function, a, b)),
            (None, _) => self.emit(Opcode::Call3, (dst, function, a, b, c)),
            (Some(this), 0) => self.emit(Opcode::CallMethod0, (dst, function, this)),
            (Some(this), 1) => self.emit(Opcode::CallMethod1, (dst, function, this, a)),
            (Some(this), 2) => self.emit(Opcode::CallMethod2, (dst, function, this, a, b)),
            (Some(this), _) => self.emit(Opcode::CallMethod3, (dst, function, this, a, b, c)),
        }
    }

    /// `%name(...)`. Those that the standard library's JavaScript uses are single instructions.
    pub fn native_call(&mut self, name: Name, arguments: &[Expr], position: u32, dst: Register) {
        let instruction = if self.unit.options.is_library { self.unit.text(name).to_string() } else { String::new() };
        match (instruction.as_str(), arguments) {
            ("Call", &[function, receiver, ref rest @ ..]) => {
                let callee = Callee { function: self.value(function), receiver: Some(self.value(receiver)) };
                let arguments = self.arguments(rest, position);
                self.emit_call(dst, callee, arguments, position);
            }
            ("ToObject", &[value]) => {
                let value = self.value(value);
                self.emit_at(position, Opcode::ToObject, (dst, value));
            }
            ("DefineElement", &[object, key, value]) => {
                let operands = (self.value(object), self.value(key), self.value(value));
                self.emit_at(position, Opcode::DefineElement, operands);
                self.emit(Opcode::LoadUndefined, dst);
            }
            _ => {
                let (name, values) = (self.string_constant(name), self.argument_range(0, arguments, position));
                let [a, b] = [0, 1].map(|nth| values.iter().nth(nth).map_or(Argument::Undefined, Argument::from));
                let operands = [name.into(), Argument::Smi(values.count as i32), a, b];
                self.runtime_at(Some(position), dst, RuntimeFunction::CallNative, &operands);
            }
        }
    }

    fn possible_eval(&mut self, call: &Call, callee: Callee, context: Context, position: u32, dst: Register) {
        let arguments = self.arguments(call.arguments, position);
        let source = match arguments {
            Arguments::Range(range) => range.first,
            Arguments::Array(array) => {
                let first = self.value(Expr::Number(0.0));
                self.emit(Opcode::GetElement, (first, array, first));
                first
            }
        };
        let site = Arc::new(self.unit.tree.eval_scope(self.current_scope(), context));
        let site = self.code.add_constant(Constant::EvalSite(site));
        let (scope, function) = (self.innermost_scope(), self.temporary());
        let operands = [callee.function.into(), source.into(), scope.into(), site.into()];
        self.runtime_at(Some(position), function, RuntimeFunction::ResolveDirectEval, &operands);
        self.emit_call(dst, Callee { function, ..callee }, arguments, position);
    }

    pub fn tagged_template(&mut self, tagged: &TaggedTemplate, dst: Register) {
        let callee = self.callee(tagged.tag, tagged.end, dst);
        let range = self.argument_range(1, tagged.template.substitutions, tagged.position);
        let strings = tagged.template.strings.iter();
        let strings =
            strings.map(|string| (string.cooked.map(|name| self.unit.text(name)), self.unit.text(string.raw)));
        let template = self.code.add_constant(Constant::Template(strings.collect()));
        self.runtime(range.first, RuntimeFunction::GetTemplateObject, &[template.into()]);
        self.emit_call(dst, callee, Arguments::Range(range), tagged.position);
    }

    fn emit_construct(
        &mut self,
        dst: Register,
        callee: Register,
        new_target: Register,
        arguments: &[Expr],
        position: u32,
    ) {
        match self.arguments(arguments, position) {
            Arguments::Range(range) => self.emit_at(position, Opcode::Construct, (dst, callee, new_target, range)),
            Arguments::Array(array) => {
                self.emit_at(position, Opcode::ConstructWithArray, (dst, callee, new_target, array))
            }
        }
    }

    pub fn construct(&mut self, call: &Call, dst: Register) {
        let callee = self.operand_in(call.callee, call.end, dst);
        self.emit_construct(dst, callee, callee, call.arguments, call.position);
    }

    /// `dst` must be a temporary.
    pub fn super_call(&mut self, call: &SuperCall, dst: Register) {
        let (constructor, new_target) = (self.internal_value(call.callee), self.internal_value(call.new_target));
        self.emit(Opcode::LoadPrototype, (dst, constructor));
        self.scoped(|e| e.emit_construct(dst, dst, new_target, call.arguments, call.position));
        let this = self.scopes[call.this].variable.expect("a derived constructor declares `this`");
        let old = self.variable_value(this);
        self.unless(Opcode::JumpIfHole, old, |e| {
            e.throw(
                Some(call.position),
                RuntimeFunction::ThrowReferenceError,
                "Super constructor may only be called once",
            );
        });
        self.write_variable(this, dst);
        if self.has_fields != Some(false) {
            self.initialize_fields(constructor, dst);
        }
    }
}
