//! The state of code generation, and its smallest steps: registers, jumps and calls into the runtime.
//!
//! Registers are a stack. A scope's variables are pushed on entry, temporaries above them, and [`Emitter::scoped`]
//! pops whatever a piece of code pushed.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use camshaft_bytecode::{Builder, ConstantIndex, Label, Opcode, Operands, Register, RegisterRange, RuntimeFunction};
use camshaft_syntax::scope::{ScopeId, Scopes};
use camshaft_syntax::{Name, Tree};

use crate::control::Control;
use crate::suspension::Coroutine;
use crate::{CompileError, Options, Result};

/// What the functions compiled from one tree share.
pub(crate) struct Unit<'t> {
    pub tree: &'t Tree<'t>,
    pub stack_limit: usize,
    /// By variable, for those in registers.
    pub registers: Vec<Option<Register>>,
    /// By name: the latest function to put that string in its pool, and where.
    pub strings: Vec<(u32, ConstantIndex)>,
    pub function_count: u32,
    /// Generation goes on after an error, but descends no further, and its result is dropped.
    pub error: Option<CompileError>,
    pub options: Options<'t>,
    /// What the observer wants of each function, by its serial number.
    pub listings: BTreeMap<u32, String>,
}

impl<'t> Unit<'t> {
    pub fn compile<T>(tree: &'t Tree<'t>, options: Options<'t>, generate: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let mut unit = Unit {
            tree,
            stack_limit: options.parser.stack_limit,
            registers: vec![None; tree.scopes.variable_count()],
            strings: vec![(0, ConstantIndex(0)); tree.names.count()],
            function_count: 0,
            error: None,
            options,
            listings: BTreeMap::new(),
        };
        let result = generate(&mut unit);
        if let Some(observer) = unit.options.observer {
            unit.listings.values().filter(|listing| !listing.is_empty()).for_each(|listing| observer.show(listing));
        }
        unit.error.map_or(Ok(result), Err)
    }
}

/// Generates one function.
pub(crate) struct Emitter<'u, 't> {
    pub unit: &'u mut Unit<'t>,
    pub scopes: &'t Scopes,
    pub code: Builder,
    /// Tells this function's entries in `Unit::strings` from those of others.
    pub serial: u32,
    pub numbers: HashMap<u64, ConstantIndex>,
    /// For each allocated local, whether the program can observe it, as it can a variable.
    is_observable: Vec<bool>,
    pub local_count: u32,
    pub is_strict: bool,
    pub strict_spans: Vec<Range<u32>>,

    /// The innermost scope, or `None` before the first is entered.
    pub scope: Option<ScopeId>,
    /// The run-time depth of the scope that the closure captured.
    pub outer_depth: u32,
    /// The scopes that this frame has created and not left, from the outside in.
    pub scope_registers: Vec<Register>,

    pub controls: Vec<Control>,
    /// Labels waiting for the loop that they name.
    pub loop_labels: Vec<Name>,
    /// Where the innermost optional chain goes when it is cut short.
    pub chain_exit: Option<Label>,
    /// Holds a script's completion value.
    pub completion: Option<Register>,
    /// If returning takes more than an instruction: where the value goes, and the code that takes it from there.
    pub epilogue: Option<(Register, Label)>,
    pub coroutine: Option<Coroutine>,
    /// Holds the resources of the innermost scope that has a `using` declaration.
    pub resources: Option<Register>,
    /// In a derived constructor, whether its class has anything to add to each instance.
    pub has_fields: Option<bool>,
    /// Whether nothing has been emitted since the head of a loop.
    pub at_loop_head: bool,
}

/// An argument of a runtime function.
#[derive(Clone, Copy)]
pub(crate) enum Argument {
    Register(Register),
    Constant(ConstantIndex),
    Smi(i32),
    Boolean(bool),
    Undefined,
}

impl From<Register> for Argument {
    fn from(register: Register) -> Self {
        Argument::Register(register)
    }
}

impl From<ConstantIndex> for Argument {
    fn from(index: ConstantIndex) -> Self {
        Argument::Constant(index)
    }
}

impl From<bool> for Argument {
    fn from(value: bool) -> Self {
        Argument::Boolean(value)
    }
}

impl<'u, 't> Emitter<'u, 't> {
    /// Starts a function whose closure is made in the scope `outer`.
    pub fn new(unit: &'u mut Unit<'t>, outer: Option<ScopeId>, is_strict: bool) -> Self {
        unit.function_count += 1;
        let scopes = &unit.tree.scopes;
        Emitter {
            serial: unit.function_count,
            unit,
            scopes,
            code: Builder::new(),
            numbers: HashMap::new(),
            is_observable: Vec::new(),
            local_count: 0,
            is_strict,
            strict_spans: Vec::new(),
            scope: outer,
            outer_depth: outer.map_or(0, |outer| scopes[outer].depth),
            scope_registers: Vec::new(),
            controls: Vec::new(),
            loop_labels: Vec::new(),
            chain_exit: None,
            completion: None,
            epilogue: None,
            coroutine: None,
            resources: None,
            has_fields: None,
            at_loop_head: false,
        }
    }

    pub fn fail(&mut self, error: CompileError) {
        self.unit.error.get_or_insert(error);
    }

    /// Whether recursion has to stop, for lack of stack or because of an earlier error.
    #[inline]
    pub fn must_stop(&mut self) -> bool {
        if let Err(error) = camshaft_syntax::check_stack(self.unit.stack_limit, 0) {
            self.fail(*error);
        }
        self.unit.error.is_some()
    }

    #[inline]
    pub fn emit(&mut self, opcode: Opcode, operands: impl Operands) {
        self.at_loop_head = false;
        self.code.emit(opcode, operands);
    }

    /// Emits an instruction that can throw, and whose errors point at `position`.
    #[inline]
    pub fn emit_at(&mut self, position: u32, opcode: Opcode, operands: impl Operands) {
        self.code.set_position(position);
        self.emit(opcode, operands);
    }

    pub fn label(&mut self) -> Label {
        self.code.label()
    }

    pub fn bind(&mut self, label: Label) {
        self.code.bind(label);
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Opcode::Jump, target);
    }

    /// Emits `body` so that it is skipped when the one-operand jump `opcode` is taken for `value`.
    pub fn unless(&mut self, opcode: Opcode, value: Register, body: impl FnOnce(&mut Self)) {
        let skip = self.label();
        self.emit(opcode, (value, skip));
        self.scoped(body);
        self.bind(skip);
    }

    /// Emits `taken` for when the one-operand jump `opcode` is taken for `value`, and `otherwise` for when it is not.
    pub fn either(
        &mut self,
        opcode: Opcode,
        value: Register,
        taken: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let end = self.label();
        self.unless(opcode, value, |e| {
            otherwise(e);
            e.jump(end);
        });
        self.scoped(taken);
        self.bind(end);
    }

    pub fn copy(&mut self, dst: Register, src: Register) {
        if dst != src {
            self.emit(Opcode::Move, (dst, src));
        }
    }

    /// How many locals are allocated.
    pub fn height(&self) -> u32 {
        self.is_observable.len() as u32
    }

    /// Runs `generate`, then frees the registers that it allocated.
    #[inline]
    pub fn scoped<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.is_observable.len();
        let result = generate(self);
        self.is_observable.truncate(height);
        result
    }

    fn allocate(&mut self, is_observable: bool) -> Register {
        self.is_observable.push(is_observable);
        self.local_count = self.local_count.max(self.height());
        Register::local(self.height() - 1)
    }

    pub fn temporary(&mut self) -> Register {
        self.allocate(false)
    }

    /// A register that must never hold an intermediate result.
    pub fn observable(&mut self) -> Register {
        self.allocate(true)
    }

    pub fn temporaries(&mut self, count: usize) -> RegisterRange {
        if count == 0 {
            return RegisterRange::EMPTY;
        }
        let first = Register::local(self.height());
        (0..count).for_each(|_| _ = self.temporary());
        RegisterRange { first, count: count as u32 }
    }

    pub fn is_temporary(&self, register: Register) -> bool {
        register.local_index().is_some_and(|index| !self.is_observable[index as usize])
    }

    /// A register for intermediate results on the way to `dst`: `dst` itself if nothing can observe it.
    pub fn scratch(&mut self, dst: Register) -> Register {
        if self.is_temporary(dst) { dst } else { self.temporary() }
    }

    /// A new temporary, written by an instruction that has no inputs.
    pub fn loaded(&mut self, opcode: Opcode) -> Register {
        let register = self.temporary();
        self.emit(opcode, register);
        register
    }

    /// A new temporary with the value of `src`.
    pub fn copied(&mut self, src: Register) -> Register {
        let register = self.temporary();
        self.copy(register, src);
        register
    }

    pub fn load_boolean(&mut self, dst: Register, value: bool) {
        self.emit(if value { Opcode::LoadTrue } else { Opcode::LoadFalse }, dst);
    }

    pub fn load_argument(&mut self, dst: Register, argument: Argument) {
        match argument {
            Argument::Register(src) => self.copy(dst, src),
            Argument::Constant(index) => self.emit(Opcode::LoadConstant, (dst, index)),
            Argument::Smi(value) => self.emit(Opcode::LoadSmi, (dst, value)),
            Argument::Boolean(value) => self.load_boolean(dst, value),
            Argument::Undefined => self.emit(Opcode::LoadUndefined, dst),
        }
    }

    /// Calls a runtime function. Its errors point at `position`, if there is one.
    pub fn runtime_at(
        &mut self,
        position: Option<u32>,
        dst: Register,
        function: RuntimeFunction,
        arguments: &[Argument],
    ) {
        debug_assert_eq!(arguments.len(), function.arguments().len(), "{function:?}");
        self.scoped(|e| {
            let range = match *arguments {
                [Argument::Register(first)] if first.local_index().is_some() => RegisterRange { first, count: 1 },
                _ => e.temporaries(arguments.len()),
            };
            range.iter().zip(arguments).for_each(|(register, &argument)| e.load_argument(register, argument));
            if let Some(position) = position {
                e.code.set_position(position);
            }
            e.emit(Opcode::CallRuntime, (dst, function as u32, range));
        });
    }

    pub fn runtime(&mut self, dst: Register, function: RuntimeFunction, arguments: &[Argument]) {
        self.runtime_at(None, dst, function, arguments);
    }

    /// Calls a runtime function for its effect alone.
    pub fn perform(&mut self, function: RuntimeFunction, arguments: &[Argument]) {
        self.perform_at(None, function, arguments);
    }

    pub fn perform_at(&mut self, position: Option<u32>, function: RuntimeFunction, arguments: &[Argument]) {
        self.scoped(|e| {
            let ignored = e.temporary();
            e.runtime_at(position, ignored, function, arguments);
        });
    }

    /// Calls `ThrowTypeError` or `ThrowReferenceError`.
    pub fn throw(&mut self, position: Option<u32>, function: RuntimeFunction, message: &str) {
        let message = self.text_constant(message);
        self.perform_at(position, function, &[message.into()]);
    }

    pub fn throw_type_error(&mut self, message: &str) {
        self.throw(None, RuntimeFunction::ThrowTypeError, message);
    }
}
