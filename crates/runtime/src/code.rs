//! What the closures of one function literal share, and the linking of its bytecode to the heap.

use std::cell::Cell;
use std::sync::Arc;

use camshaft_abi::calls::Stub;
use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::frame::{self, MIN_ARGUMENT_SLOTS, argument_word};
use camshaft_abi::layout::{code as layout, function};
use camshaft_bytecode::{Bytecode, Constant, ConstantIndex, FunctionLiteral, Opcode, Register};
use camshaft_heap::{Field, Gc};

use crate::cell::assert_layout;
use crate::feedback::{FeedbackNotes, FeedbackVector};
use crate::realm::Realm;
use crate::scope::ScopeDescriptor;
use crate::tiering::Tiers;
use crate::watchpoints::Fact;
use crate::{BigInt, Chars, Completion, HeapCell, Source, Store, Value, Vm, cell, set};

cell! {
    pub(crate) struct FunctionCode: FunctionCode {
        header: Header,
        pub entry: Cell<usize>,
        bytecode_address: Cell<usize>,
        /// The scratch vector until the function has its own.
        pub feedback: Field<Gc<FeedbackVector>>,
        /// Empty until the function is linked.
        pub constants: Field<Gc<Store>>,
        pub closure_header: Cell<u64>,
        pub closure_size: u32,
        pub frame_size: Cell<u32>,
        parameter_count: Cell<u32>,
        least_argument_word: Cell<u32>,
        pub literal: Arc<FunctionLiteral>,
        pub source: Arc<Source>,
        pub realm: Gc<Realm>,
        pub notes: FeedbackNotes,
        pub tiers: Tiers,
    }
}

assert_layout!(FunctionCode {
    entry == layout::ENTRY,
    bytecode_address == layout::BYTECODE,
    feedback == layout::FEEDBACK,
    constants == layout::CONSTANTS,
    closure_header == layout::CLOSURE_HEADER,
    closure_size == layout::CLOSURE_SIZE,
    frame_size == layout::FRAME_SIZE,
    parameter_count == layout::PARAMETER_COUNT,
    least_argument_word == layout::LEAST_ARGUMENT_WORD,
});

impl FunctionCode {
    const HAS_CLOSURE: u8 = 1;

    pub(crate) fn new(
        vm: &mut Vm,
        literal: Arc<FunctionLiteral>,
        source: Arc<Source>,
        realm: Gc<Realm>,
    ) -> Gc<FunctionCode> {
        vm.allocate(FunctionCode {
            header: Header::new(CellType::FunctionCode, 0, 0),
            entry: Cell::new(vm.context.stubs[Stub::PollEntry as usize]),
            bytecode_address: Cell::new(0),
            feedback: Field::new(vm.roots().scratch_feedback),
            constants: Field::new(vm.empty_store()),
            closure_header: Cell::new(0),
            closure_size: if literal.is_constructor() { function::CONSTRUCTOR_SIZE } else { function::SIZE },
            frame_size: Cell::new(0),
            parameter_count: Cell::new(0),
            least_argument_word: Cell::new(0),
            literal,
            source,
            realm,
            notes: FeedbackNotes::default(),
            tiers: Tiers::default(),
        })
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.bytecode_address.get() != 0
    }

    /// The bytecode of a function that has been linked.
    #[inline]
    pub(crate) fn bytecode(&self) -> &Arc<Bytecode> {
        self.literal.bytecode.get().expect("the function is compiled")
    }

    pub(crate) fn address_of(&self, offset: u32) -> usize {
        self.bytecode_address.get() + offset as usize
    }

    pub(crate) fn constant(&self, index: ConstantIndex) -> Value {
        self.constants.get().get(index.0 as usize).expect("the pool has no holes")
    }

    /// Whether the literal has been instantiated only once. [`Fact::Value`] says when that ends.
    pub(crate) fn has_one_closure(&self) -> bool {
        self.closure_header.get() == 0
    }

    pub(crate) fn note_closure(&self, vm: &mut Vm, header: u64) {
        if self.header.has(Self::HAS_CLOSURE) && self.closure_header.replace(header) == 0 {
            vm.fire(self.gc(), Fact::Value);
        }
        self.header.set(Self::HAS_CLOSURE);
    }

    /// How many properties a constructor's own code can give its receiver.
    pub(crate) fn stores_to_this(&self) -> u32 {
        let Some(bytecode) = self.literal.bytecode.get() else { return 0 };
        let mut this = Register::THIS;
        let mut names = Vec::new();
        for instruction in bytecode.instructions() {
            match instruction.opcode {
                Opcode::ConvertThis => this = instruction.output().unwrap_or(this),
                Opcode::SetProperty if instruction.input(0) == this => names.push(instruction.constant().0),
                _ => {}
            }
        }
        names.sort_unstable();
        names.dedup();
        names.len() as u32
    }

    /// Compiles the function if need be, puts its constants in the heap, and points its entry at the interpreter.
    pub(crate) fn link(&self, vm: &mut Vm) -> Completion<()> {
        let bytecode = vm.compile_function(self)?;
        vm.heap.report_outside_allocation(4 * bytecode.code.len());
        let constants = Store::new(vm, bytecode.constants.len());
        for (index, constant) in bytecode.constants.iter().enumerate() {
            let value = self.link_constant(vm, constant, ConstantIndex(index as u32))?;
            constants.set(&mut vm.heap, index, value);
        }
        set!(vm, self.constants, constants);
        let parameters = bytecode.parameter_count;
        self.bytecode_address.set(bytecode.code.as_ptr().expose_provenance());
        self.frame_size.set(frame::size(bytecode.local_count));
        self.parameter_count.set(parameters);
        self.least_argument_word.set(if parameters > MIN_ARGUMENT_SLOTS {
            argument_word::new(parameters) as u32
        } else {
            0
        });
        self.entry.set(vm.context.stubs[Stub::InterpreterEntry as usize]);
        Ok(())
    }

    fn link_constant(&self, vm: &mut Vm, constant: &Constant, index: ConstantIndex) -> Completion {
        fn store<T>(
            vm: &mut Vm,
            items: &[T],
            mut link: impl FnMut(&mut Vm, &T) -> Completion<Option<Value>>,
        ) -> Completion {
            let store = Store::new(vm, items.len());
            for (index, item) in items.iter().enumerate() {
                let value = link(vm, item)?;
                store.set(&mut vm.heap, index, value);
            }
            Ok(store.into())
        }
        Ok(match constant {
            Constant::Undefined => Value::UNDEFINED,
            Constant::Null => Value::NULL,
            Constant::Boolean(value) => (*value).into(),
            Constant::Number(number) => (*number).into(),
            Constant::String(text) => vm.intern(text.into()).into(),
            Constant::IteratorSymbol => vm.names.symbol_iterator.raw(),
            Constant::HomeObjectName => vm.names.home_object.raw(),
            Constant::FieldInitializerName => vm.names.field_initializer.raw(),
            Constant::Function(literal) => {
                FunctionCode::new(vm, literal.clone(), self.source.clone(), self.realm).into()
            }
            Constant::BigInt(digits) => BigInt::from_text(vm, Chars::Latin1(digits.as_bytes()))?.into(),
            Constant::Scope(layout) => ScopeDescriptor::new(vm, layout.clone()).into(),
            Constant::Keys(keys) => store(vm, keys, |vm, key| Ok(Some(vm.intern(key.into()).into())))?,
            Constant::Elements(elements) => {
                store(vm, elements, |vm, each| self.link_constant(vm, each, index).map(Some))?
            }
            Constant::Slots(slots) => store(vm, slots, |_, slot| Ok(slot.map(Value::from)))?,
            Constant::Switch(table) => {
                let words: Vec<i32> =
                    [table.first].into_iter().chain(table.targets.iter().map(|&to| to as i32)).collect();
                store(vm, &words, |_, &word| Ok(Some(word.into())))?
            }
            Constant::RegExp { .. } | Constant::Template(_) | Constant::Declarations(_) | Constant::EvalSite(_) => {
                let header = Header::new(CellType::OpaqueConstant, index.0, 0);
                vm.allocate(OpaqueConstant { header, owner: self.gc(), made: Field::new(None) }).into()
            }
        })
    }
}

cell! {
    /// An entry of a pool that only the runtime reads.
    pub(crate) struct OpaqueConstant: OpaqueConstant {
        header: Header,
        pub owner: Gc<FunctionCode>,
        made: Field<Option<Value>>,
    }
}

impl OpaqueConstant {
    pub(crate) fn constant(&self) -> &Constant {
        self.owner.bytecode().constant(ConstantIndex(self.header.word.get()))
    }

    /// What `make` gave for this constant the first time.
    #[inline]
    pub(crate) fn made_once(&self, vm: &mut Vm, make: impl FnOnce(&mut Vm, &Constant) -> Completion) -> Completion {
        if let Some(made) = self.made.get() {
            return Ok(made);
        }
        let made = make(vm, self.constant())?;
        set!(vm, self.made, Some(made));
        Ok(made)
    }
}
