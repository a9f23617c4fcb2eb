//! Assembles instructions into a [`Bytecode`]: allocates feedback slots, resolves labels and picks encodings.

use crate::{
    Bytecode, Constant, ConstantIndex, Handler, Instruction, Opcode, OperandKind, PositionTable, Register,
    RegisterRange, Scale, SwitchTable,
};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Label(u32);

/// What [`Builder::emit`] takes: one operand, or a tuple of them in the table's order, without the feedback slot.
///
/// A `Smi` is an `i32`, an `Index` is a `u32`, and a [`RegisterRange`] stands for both its operands.
pub trait Operands {
    fn append_to(self, pending: &mut Pending);
}

/// An instruction whose operands are being collected.
pub struct Pending {
    instruction: Instruction,
    filled: usize,
}

impl Pending {
    #[inline]
    fn push(&mut self, value: i32, allowed: &[OperandKind]) {
        let opcode = self.instruction.opcode;
        let kind = opcode.operands()[self.filled];
        debug_assert!(allowed.contains(&kind), "operand {} of {opcode:?} is {kind:?}", self.filled);
        if kind != OperandKind::Target && !kind.fits_narrow(value) {
            self.instruction.scale = Scale::Wide;
        }
        self.instruction.operands[self.filled] = value;
        self.filled += 1;
    }
}

macro_rules! operands {
    ($($type:ty: |$this:ident| $value:expr => $($kind:ident)|+;)*) => {$(
        impl Operands for $type {
            fn append_to(self, pending: &mut Pending) {
                let $this = self;
                pending.push($value, &[$(OperandKind::$kind),+]);
            }
        }
    )*};
    ($(($($part:ident),*))*) => {$(
        impl<$($part: Operands),*> Operands for ($($part,)*) {
            #[allow(non_snake_case, unused_variables)]
            fn append_to(self, pending: &mut Pending) {
                let ($($part,)*) = self;
                $($part.append_to(pending);)*
            }
        }
    )*};
}

operands! { () (A) (A, B) (A, B, C) (A, B, C, D) (A, B, C, D, E) (A, B, C, D, E, F) }
operands! {
    Register: |register| register.word() => In | Out;
    i32: |value| value => Smi;
    u32: |index| index as i32 => Index;
    ConstantIndex: |index| index.0 as i32 => Constant;
    Label: |label| label.0 as i32 => Target;
}

impl Operands for RegisterRange {
    fn append_to(self, pending: &mut Pending) {
        pending.push(self.first.word(), &[OperandKind::InRange, OperandKind::OutRange]);
        pending.push(self.count as i32, &[OperandKind::Count]);
    }
}

#[derive(Clone, Copy, Default)]
struct LabelState {
    /// The index of the instruction that the label is bound before.
    instruction: u32,
    is_used: bool,
}

/// Instructions that nothing can reach are dropped as they are emitted.
#[derive(Default)]
pub struct Builder {
    instructions: Vec<Instruction>,
    labels: Vec<LabelState>,
    constants: Vec<Constant>,
    handlers: Vec<[Label; 3]>,
    /// Pairs of an instruction's index and its source position.
    positions: Vec<(u32, u32)>,
    next_position: Option<u32>,
    feedback_words: u32,
    /// The index of a `ClearRegisters` that extends to the last local, and its first local.
    open_clear: Option<(usize, u32)>,
    is_unreachable: bool,
}

impl Builder {
    pub fn new() -> Builder {
        Builder::default()
    }

    pub fn emit(&mut self, opcode: Opcode, operands: impl Operands) {
        let instruction = Instruction { opcode, scale: Scale::Narrow, offset: 0, operands: [0; Opcode::MAX_OPERANDS] };
        let mut pending = Pending { instruction, filled: 0 };
        operands.append_to(&mut pending);
        self.push(pending);
    }

    fn push(&mut self, mut pending: Pending) {
        let position = self.next_position.take();
        if self.is_unreachable {
            return;
        }
        let opcode = pending.instruction.opcode;
        if let Some(kind) = opcode.slot_kind() {
            pending.push(self.feedback_words as i32, &[OperandKind::Slot(kind)]);
            self.feedback_words += kind.words();
        }
        debug_assert_eq!(pending.filled, opcode.operands().len(), "{opcode:?} lacks operands");
        if let Some(index) = opcode.position_of(OperandKind::Target, 0) {
            self.labels[pending.instruction.operands[index] as usize].is_used = true;
        }
        if let Some(position) = position {
            self.positions.push((self.instructions.len() as u32, position));
        }
        self.instructions.push(pending.instruction);
        self.is_unreachable = !opcode.falls_through();
    }

    /// Emits a `Switch` that sends the integers from `first` on to `targets`.
    pub fn emit_switch(&mut self, value: Register, first: i32, targets: &[Label]) {
        if !self.is_unreachable {
            targets.iter().for_each(|label| self.labels[label.0 as usize].is_used = true);
            let targets = targets.iter().map(|label| label.0).collect();
            let table = self.add_constant(Constant::Switch(SwitchTable { first, targets }));
            self.emit(Opcode::Switch, (value, table));
        }
    }

    /// Emits a `Switch` whose cases, from `first` on, come later from `add_case`. Gives its table, if it is reachable.
    pub fn emit_open_switch(&mut self, value: Register, first: i32) -> Option<ConstantIndex> {
        self.emit_switch(value, first, &[]);
        (!self.is_unreachable).then(|| ConstantIndex(self.constants.len() as u32 - 1))
    }

    pub fn add_case(&mut self, table: ConstantIndex, target: Label) {
        let Constant::Switch(table) = &mut self.constants[table.0 as usize] else { panic!("not a switch table") };
        table.targets.push(target.0);
        self.labels[target.0 as usize].is_used = true;
    }

    /// Emits a `ClearRegisters` for the locals from `first` on, however many `finish` says that there are.
    pub fn emit_clear_locals_from(&mut self, first: u32) {
        self.open_clear = Some((self.instructions.len(), first));
        self.emit(Opcode::ClearRegisters, RegisterRange { first: Register::local(first), count: 1 });
    }

    /// Whether anything jumps to `label` so far.
    pub fn is_used(&self, label: Label) -> bool {
        self.labels[label.0 as usize].is_used
    }

    /// Gives the next instruction a source position.
    pub fn set_position(&mut self, position: u32) {
        self.next_position = Some(position);
    }

    /// Appends to the pool. The caller shares entries that repeat.
    pub fn add_constant(&mut self, constant: Constant) -> ConstantIndex {
        self.constants.push(constant);
        ConstantIndex(self.constants.len() as u32 - 1)
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        let state = &mut self.labels[label.0 as usize];
        state.instruction = self.instructions.len() as u32;
        self.is_unreachable &= !state.is_used;
    }

    /// A new label, bound here.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn is_unreachable(&self) -> bool {
        self.is_unreachable
    }

    /// Sends exceptions from between the bound labels `start` and `end` to `target`, which is bound later.
    /// Inner handlers are added first.
    pub fn add_handler(&mut self, start: Label, end: Label, target: Label) {
        if self.labels[start.0 as usize].instruction < self.labels[end.0 as usize].instruction {
            self.labels[target.0 as usize].is_used = true;
            self.handlers.push([start, end, target]);
        }
    }

    pub fn finish(mut self, parameter_count: u32, local_count: u32) -> Bytecode {
        debug_assert!(self.is_unreachable, "control runs off the end of the function");
        if let Some((index, first)) = self.open_clear {
            let (clear, count) = (&mut self.instructions[index], (local_count - first) as i32);
            clear.operands[1] = count;
            if !OperandKind::Count.fits_narrow(count) {
                clear.scale = Scale::Wide;
            }
        }
        let mut length = self.lay_out();
        // Widening a jump moves others, but by less than a factor that one conservative round allows for.
        const SAFE_DISTANCE: u32 = i16::MAX as u32 / 4;
        if length > i16::MAX as u32 {
            for index in 0..self.instructions.len() {
                if self.jump_distance(index, length).is_some_and(|(_, d)| d.unsigned_abs() > SAFE_DISTANCE) {
                    self.instructions[index].scale = Scale::Wide;
                }
            }
            length = self.lay_out();
        }

        let mut code = Vec::with_capacity(length as usize);
        let mut wide = Vec::new();
        for index in 0..self.instructions.len() {
            let mut instruction = self.instructions[index];
            if let Some((operand, distance)) = self.jump_distance(index, length) {
                instruction.operands[operand] = distance;
            }
            if instruction.scale == Scale::Wide {
                wide.push(instruction.offset);
            }
            instruction.encode(&mut code);
        }

        let mut constants = std::mem::take(&mut self.constants);
        let offset_of = |label: Label| self.offset_of(label, length);
        for constant in &mut constants {
            if let Constant::Switch(table) = constant {
                table.targets.iter_mut().for_each(|target| *target = offset_of(Label(*target)));
            }
        }
        let handler = |labels: &[Label; 3]| {
            let [start, end, target] = labels.map(offset_of);
            Handler { covers: start..end, target }
        };
        let positions = self.positions.iter().map(|&(index, at)| (self.instructions[index as usize].offset, at));
        Bytecode {
            strict_spans: Box::default(),
            parameter_names: Box::default(),
            code: code.into(),
            parameter_count,
            local_count,
            feedback_words: self.feedback_words,
            constants: constants.into(),
            handlers: self.handlers.iter().map(handler).collect(),
            positions: PositionTable::new(positions),
            wide: wide.into(),
        }
    }

    /// Assigns every instruction its offset, and returns the total length.
    fn lay_out(&mut self) -> u32 {
        self.instructions.iter_mut().fold(0, |offset, instruction| {
            instruction.offset = offset;
            instruction.next_offset()
        })
    }

    fn offset_of(&self, label: Label, length: u32) -> u32 {
        self.instructions.get(self.labels[label.0 as usize].instruction as usize).map_or(length, |each| each.offset)
    }

    /// For a jump, which operand is its target, and the distance to that.
    fn jump_distance(&self, index: usize, length: u32) -> Option<(usize, i32)> {
        let instruction = &self.instructions[index];
        let operand = instruction.opcode.position_of(OperandKind::Target, 0)?;
        let target = self.offset_of(Label(instruction.operands[operand] as u32), length);
        Some((operand, target.wrapping_sub(instruction.opcode_offset()) as i32))
    }
}
