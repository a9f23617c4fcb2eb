//! Expressions, by what is wanted of them: a value in a given register, a value in any register, or only their effects.
//! A fourth way, as the condition of a jump, is in `condition.rs`.

use camshaft_bytecode::{Constant, Opcode, Register, RuntimeFunction};
use camshaft_syntax::ast::*;

use crate::emitter::{Argument, Emitter};
use crate::function::FunctionName;

impl Emitter<'_, '_> {
    /// Evaluates `expr` into `dst`. If `dst` is a variable, only the last instruction writes it, so `expr` may read it
    /// and may throw. A temporary `dst` also serves for intermediate results.
    pub fn evaluate(&mut self, expr: Expr, dst: Register) {
        if !self.must_stop() {
            self.scoped(|e| e.dispatch(expr, dst));
        }
    }

    fn dispatch(&mut self, expr: Expr, dst: Register) {
        match expr {
            Expr::Null => self.emit(Opcode::LoadNull, dst),
            Expr::Boolean(value) => self.load_boolean(dst, value),
            Expr::Number(number) => self.load_number(dst, number),
            Expr::String(name) => self.load_string(dst, name),
            Expr::BigInt(digits) => {
                let digits = self.code.add_constant(Constant::BigInt(self.unit.tree.names.display(digits).into()));
                self.emit(Opcode::LoadConstant, (dst, digits));
            }
            Expr::RegExp { pattern, flags } => {
                let regexp = Constant::RegExp { pattern: self.unit.text(pattern), flags: self.unit.text(flags) };
                let regexp = self.code.add_constant(regexp);
                self.emit(Opcode::CreateRegExp, (dst, regexp));
            }
            Expr::Identifier(_) if self.is_undefined(expr) => self.emit(Opcode::LoadUndefined, dst),
            Expr::Identifier(id) => {
                let holder = self.find_holder(id);
                self.load_reference(id, holder, Opcode::GetGlobal, dst);
            }
            Expr::This(id) if self.scopes[id].variable.is_none() => {
                let undefined = self.loaded(Opcode::LoadUndefined);
                self.emit(Opcode::ConvertThis, (dst, undefined));
            }
            Expr::This(id) | Expr::NewTarget(id) => self.load_reference(id, None, Opcode::GetGlobal, dst),
            Expr::Template(template) => self.in_steps(dst, |e, dst| e.template(template, dst)),
            Expr::TaggedTemplate(tagged) => self.tagged_template(tagged, dst),
            Expr::Array(list) => self.array(list.items, dst),
            Expr::Object(object) => self.object(object, dst),
            Expr::Function(_) | Expr::Class(_) => self.evaluate_named(expr, FunctionName::NONE, dst),
            Expr::Unary(unary) => self.unary(unary, dst),
            Expr::Update(update) => self.update(update, Some(dst)),
            Expr::Binary(binary) => self.binary(binary, dst),
            Expr::Logical(logical) => self.in_steps(dst, |e, dst| e.logical(logical, dst)),
            Expr::PrivateIn(name, object) => {
                let (object, position) = (self.value(*object), self.scopes[name].position);
                let name = self.internal_value(name);
                self.emit_at(position, Opcode::HasProperty, (dst, object, name));
            }
            Expr::Conditional(conditional) => self.conditional(conditional, |e, arm| e.evaluate(arm, dst)),
            Expr::Assign(assign) => {
                let value = self.assign(assign, Some(dst));
                self.copy(dst, value);
            }
            Expr::Sequence(list) => {
                let last = self.all_but_last(list);
                self.evaluate(last, dst);
            }
            Expr::Member(member) => self.member(member, dst),
            Expr::SuperMember(member) => {
                let place = self.super_place(member);
                self.load_place(place, dst);
            }
            Expr::Call(call) => self.call(call, dst),
            Expr::New(call) => self.construct(call, dst),
            Expr::SuperCall(call) => self.in_steps(dst, |e, dst| e.super_call(call, dst)),
            Expr::OptionalChain(&chain) => {
                self.optional_chain(|e| e.evaluate(chain, dst), |e| e.emit(Opcode::LoadUndefined, dst))
            }
            Expr::Yield(operand) => self.in_steps(dst, |e, dst| e.yield_expression(operand.copied(), dst)),
            Expr::YieldStar(&operand, position) => self.in_steps(dst, |e, dst| e.delegate(operand, position, dst)),
            Expr::Await(&operand) => {
                let value = self.operand_in(operand, 0, dst);
                self.await_value(value, dst);
            }
            Expr::ImportCall(list) => {
                let specifier = self.operand(list.items[0], u32::MAX);
                let options = list.items.get(1).map_or(Argument::Undefined, |&options| self.value(options).into());
                self.runtime_at(
                    Some(list.position),
                    dst,
                    RuntimeFunction::ImportDynamically,
                    &[specifier.into(), options],
                );
            }
            Expr::NativeCall(name, list) => self.native_call(name, list.items, list.position, dst),
            Expr::ImportMeta => self.runtime(dst, RuntimeFunction::ImportMeta, &[]),
            Expr::Spread(_) | Expr::Elision | Expr::Unbuilt(_) => unreachable!("not an expression on its own"),
        }
    }

    /// Runs code that writes its destination more than once, or before it is done.
    pub fn in_steps(&mut self, dst: Register, generate: impl FnOnce(&mut Self, Register)) {
        let scratch = self.scratch(dst);
        generate(self, scratch);
        self.copy(dst, scratch);
    }

    /// Evaluates `expr` for immediate use. The result may be a variable's own register.
    pub fn value(&mut self, expr: Expr) -> Register {
        self.operand(expr, 0)
    }

    /// Evaluates `expr` to a register that keeps its value while the source up to the position `until` runs.
    pub fn operand(&mut self, expr: Expr, until: u32) -> Register {
        self.operand_in_place(expr, until).unwrap_or_else(|| {
            let dst = self.temporary();
            self.evaluate(expr, dst);
            dst
        })
    }

    /// Like `operand`, for an operation that will write `dst`, which may therefore hold the operand meanwhile.
    pub fn operand_in(&mut self, expr: Expr, until: u32, dst: Register) -> Register {
        self.operand_in_place(expr, until).unwrap_or_else(|| {
            let scratch = self.scratch(dst);
            self.evaluate(expr, scratch);
            scratch
        })
    }

    /// Evaluates an expression whose value ends up in a variable's register anyway, if that register is safe to use.
    #[inline]
    fn operand_in_place(&mut self, expr: Expr, until: u32) -> Option<Register> {
        let (id, register) = match expr {
            Expr::Identifier(id) | Expr::This(id) => {
                return self.plain_register(id).filter(|_| self.scopes[id].next_write >= until);
            }
            Expr::Assign(&Assign { target: Pattern::Identifier(id), .. })
            | Expr::Update(&Update { is_prefix: true, target: Expr::Identifier(id), .. }) => {
                (id, self.assignable_register(id)?)
            }
            _ => return None,
        };
        (self.scopes[id].next_write >= until).then(|| {
            self.effect(expr);
            register
        })
    }

    /// Evaluates `expr` and drops its value.
    pub fn effect(&mut self, expr: Expr) {
        if self.must_stop() {
            return;
        }
        self.scoped(|e| match expr {
            Expr::Assign(assign) => _ = e.assign(assign, None),
            Expr::Update(update) => e.update(update, None),
            Expr::Sequence(list) => list.items.iter().for_each(|&item| e.effect(item)),
            Expr::Conditional(conditional) => e.conditional(conditional, Self::effect),
            Expr::Unary(&Unary { op: UnaryOp::Void | UnaryOp::Not, operand, .. }) => e.effect(operand),
            Expr::Logical(&Binary { op: op @ (LogicalOp::And | LogicalOp::Or), left, right, .. }) => {
                let end = e.label();
                e.branch(left, op == LogicalOp::Or, end);
                e.effect(right);
                e.bind(end);
            }
            _ if e.is_primitive_literal(expr) => {}
            _ => _ = e.value(expr),
        });
    }

    /// Runs a comma expression up to its last operand, and returns that.
    pub fn all_but_last<'a>(&mut self, list: &List<'a>) -> Expr<'a> {
        let (&last, others) = list.items.split_last().expect("a sequence has operands");
        others.iter().for_each(|&item| self.effect(item));
        last
    }

    /// Emits a conditional, and any that follow as its alternate, with `arm` for each possible result.
    pub fn conditional<'a>(&mut self, conditional: &'a Conditional<'a>, mut arm: impl FnMut(&mut Self, Expr<'a>)) {
        let end = self.label();
        let mut rest = Expr::Conditional(conditional);
        while let Expr::Conditional(conditional) = rest {
            let otherwise = self.label();
            self.branch(conditional.test, false, otherwise);
            arm(self, conditional.consequent);
            self.jump(end);
            self.bind(otherwise);
            rest = conditional.alternate;
        }
        arm(self, rest);
        self.bind(end);
    }

    /// Emits an optional chain, and what takes its place when it is cut short.
    pub fn optional_chain(&mut self, chain: impl FnOnce(&mut Self), cut_short: impl FnOnce(&mut Self)) {
        let (exit, end) = (self.label(), self.label());
        let outer = self.chain_exit.replace(exit);
        self.scoped(chain);
        self.chain_exit = outer;
        self.jump(end);
        self.bind(exit);
        cut_short(self);
        self.bind(end);
    }

    /// Emits the test of `?.`, if there is one.
    pub fn short_circuit(&mut self, is_optional: bool, value: Register) {
        if is_optional {
            let exit = self.chain_exit.expect("`?.` is inside a chain");
            self.emit(Opcode::JumpIfNullish, (value, exit));
        }
    }

    fn member(&mut self, member: &Member, dst: Register) {
        if !self.peek_at_arguments(member, dst) {
            let object = self.operand_in(member.object, member.end, dst);
            let place = self.member_place(member, object, 0);
            self.load_place(place, dst);
        }
    }
}
