//! Regular expression objects, and the compiled programs that they share.

use std::sync::atomic::AtomicUsize;

use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::layout::object::INLINE_SLOTS;
use camshaft_abi::layout::store::VALUES;
use camshaft_heap::{Field, Gc, Heap, Trace, Tracer};
use camshaft_masm::{Code, CodeSpace};
use camshaft_regexp::{Abort, Flags, Host, Input, Regexp, Scratch, TierUp};
use hashbrown::HashMap;

use crate::cell::assert_layout;
use crate::realm::ShapeKind;
use crate::shape::{FieldLocation, Shape, Transition};
use crate::{
    Array, Attributes, Chars, Completion, HeapCell, JsString, Object, Options, Store, Throw, Tier, Value, Vm, cell, set,
};

#[derive(Default)]
pub(crate) struct RegExpState {
    scratch: Scratch,
    code_space: CodeSpace,
    /// By source atom and flags. Held weakly.
    programs: HashMap<(Gc<JsString>, Flags), Gc<RegExpProgram>>,
}

impl RegExpState {
    pub(crate) fn prune(&mut self) {
        self.programs.retain(|_, program| program.is_marked());
        self.scratch.release_stack();
    }
}

/// The parts of a runtime that a match uses.
struct MatchHost<'a> {
    /// The polled stack limit, which a request sets to [`camshaft_regexp::INTERRUPTED`].
    interrupt: &'a AtomicUsize,
    options: &'a Options,
    code_space: &'a mut CodeSpace,
    heap: &'a mut Heap,
    program: &'a RegExpProgram,
}

impl Host for MatchHost<'_> {
    #[inline(always)]
    fn interrupt(&self) -> &AtomicUsize {
        self.interrupt
    }

    fn tier_up(&self) -> TierUp {
        if self.options.max_tier < Tier::Baseline {
            TierUp::Never
        } else if self.options.always_baseline || self.options.always_optimize {
            TierUp::AtOnce
        } else {
            TierUp::WhenHot
        }
    }

    fn code_space(&mut self) -> &mut CodeSpace {
        self.code_space
    }

    fn allocated(&mut self, bytes: usize) {
        self.heap.report_outside_allocation(bytes);
    }

    fn installed(&mut self, code: &Code) {
        if self.options.perf_map {
            let source = self.program.source.flat_chars().to_string().replace(['\n', '\r'], " ");
            crate::perf_map::add(code, format_args!("RegExp:{source:.60}"));
        }
    }
}

#[repr(C)]
pub struct RegExpProgram {
    header: Header,
    pub source: Gc<JsString>,
    pub regexp: Regexp,
    /// The shape of the `groups` of a match, once one has been made.
    groups_shape: Field<Option<Gc<Shape>>>,
}

// SAFETY: it starts with a header, and is made only here.
unsafe impl HeapCell for RegExpProgram {
    const TYPE: CellType = CellType::RegExpProgram;
}

impl Trace for RegExpProgram {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.source);
        self.groups_shape.trace(tracer);
        tracer.report_outside(self.regexp.memory_size());
    }
}

impl RegExpProgram {
    /// Throws a SyntaxError for a bad pattern or bad flags.
    pub fn new(vm: &mut Vm, source: Chars, flags: Chars) -> Completion<Gc<RegExpProgram>> {
        let Some(parsed) = Flags::parse(flags.iter().map(u32::from)) else {
            return Err(vm.syntax_error(format!("Invalid flags supplied to RegExp constructor '{flags}'")));
        };
        let atom = vm.intern(source);
        if let Some(&program) = vm.regexps.programs.get(&(atom, parsed)) {
            return Ok(program);
        }
        let regexp = Regexp::new(&source.iter().collect::<Vec<_>>(), parsed)
            .map_err(|error| vm.syntax_error(format!("Invalid regular expression: /{source}/{flags}: {error}")))?;
        vm.heap.report_outside_allocation(regexp.memory_size());
        let program = vm.allocate(RegExpProgram {
            header: Header::new(Self::TYPE, 0, 0),
            source: atom,
            regexp,
            groups_shape: Field::new(None),
        });
        vm.heap.tenure(program);
        vm.regexps.programs.insert((atom, parsed), program);
        Ok(program)
    }

    /// The `groups` of a match: an object with one of `values` for each name in the pattern.
    pub fn groups(&self, vm: &mut Vm, values: &[Value]) -> Gc<Object> {
        let shape = self.groups_shape.get().unwrap_or_else(|| self.make_groups_shape(vm));
        let groups = Object::with_shape(vm, shape);
        groups.initialize_fields(vm, values);
        groups
    }

    #[cold]
    fn make_groups_shape(&self, vm: &mut Vm) -> Gc<Shape> {
        let names = self.regexp.group_names();
        let root = Shape::root(
            vm,
            None,
            CellType::Object,
            (names.len() as u32).next_multiple_of(2).min(Shape::MAX_INLINE_SLOTS),
        );
        let shape = names.iter().fold(root, |shape, group| {
            let key = vm.key(&group.name);
            shape.with_keys(vm, [key])
        });
        set!(vm, self.groups_shape, Some(shape));
        shape
    }

    /// Looks for a match at or after `start`. The captures are then in [`Vm::last_match`].
    #[inline(always)]
    pub fn search(&self, vm: &mut Vm, subject: Chars, start: usize) -> Completion<bool> {
        let input = match subject {
            Chars::Latin1(bytes) => Input::Latin1(bytes),
            Chars::Utf16(units) => Input::Utf16(units),
        };
        let RegExpState { scratch, code_space, .. } = &mut vm.regexps;
        let (interrupt, options, heap) = (&vm.context.stack_limit, &vm.options, &mut vm.heap);
        let host = MatchHost { interrupt, options, code_space, heap, program: self };
        self.regexp.exec(input, start, scratch, host).map_err(|abort| throw_for(vm, abort))
    }
}

#[cold]
fn throw_for(vm: &mut Vm, abort: Abort) -> Throw {
    match abort {
        Abort::Interrupted => vm.poll_interrupt().expect_err("only its runtime withdraws a request"),
        Abort::StackOverflow => vm.stack_overflow(),
    }
}

impl Vm {
    /// The captures of the last successful search, until the next search.
    #[inline]
    pub fn last_match(&self) -> &Scratch {
        &self.regexps.scratch
    }
}

impl Array {
    /// The result of a match. `fields` are its `index`, `input` and `groups`.
    #[inline]
    pub fn of_match(vm: &mut Vm, captures: Gc<Store>, fields: [Value; 3]) -> Gc<Array> {
        /// An array has no inline slots, and the first slot of any out-of-line store is kept for elements.
        const FIRST_FIELD: usize = 1;
        let shape = vm.realm_shape(ShapeKind::Match);
        debug_assert!(
            matches!(shape.location(0), FieldLocation::OutOfLine(at) if at == VALUES as u32 + 8 * FIRST_FIELD as u32)
        );
        // Every field admits a Smi, which the index is.
        shape.descriptor(1).owner.admit(vm, fields[1]);
        shape.admit(vm, fields[2]);
        let array = Array::with_store(vm, shape, captures, captures.capacity() as u32);
        let store = array.reserve_out_of_line(vm, FIRST_FIELD + fields.len() - 1);
        (FIRST_FIELD..).zip(fields).for_each(|(slot, value)| store.set(&mut vm.heap, slot, value));
        array
    }
}

cell! {
    pub struct RegExp: RegExp extends Object {
        /// The inline slot of `lastIndex`, while the object is in fast mode.
        last_index: Field<Option<Value>>,
        pub program: Field<Gc<RegExpProgram>>,
    }
}

assert_layout!(RegExp { last_index == INLINE_SLOTS });

impl RegExp {
    /// With the usual prototype, unless another is given.
    #[inline]
    pub fn new(vm: &mut Vm, program: Gc<RegExpProgram>, prototype: Option<Gc<Object>>) -> Gc<RegExp> {
        let shape = match prototype {
            Some(prototype) => RegExp::shape_for(vm, prototype),
            None => vm.realm_shape(ShapeKind::RegExp),
        };
        let last_index = Field::new(Some(Value::smi(0)));
        vm.allocate(RegExp { object: Object::base(shape), last_index, program: Field::new(program) })
    }

    pub(crate) fn shape_for(vm: &mut Vm, prototype: Gc<Object>) -> Gc<Shape> {
        let root = Shape::root(vm, Some(prototype), CellType::RegExp, 1);
        let shape = root.follow(vm, Transition::Add(vm.names.last_index, Attributes::WRITABLE));
        // The fast path below stores without telling the shape.
        shape.make_field_mutable(vm);
        shape
    }

    /// Whether the object has the usual prototype, and no own property but a writable `lastIndex`.
    #[inline(always)]
    fn is_unmodified(&self, vm: &mut Vm) -> bool {
        self.shape_id() == vm.realm_shape(ShapeKind::RegExp).id()
    }

    /// `lastIndex`, if the object is unmodified and that is already a length.
    #[inline(always)]
    pub fn plain_last_index(&self, vm: &mut Vm) -> Option<usize> {
        usize::try_from(self.last_index.get()?.as_smi()?).ok().filter(|_| self.is_unmodified(vm))
    }

    /// `lastIndex`, converted to a length.
    #[inline(always)]
    pub fn last_index(&self, vm: &mut Vm) -> Completion<usize> {
        match self.plain_last_index(vm) {
            Some(index) => Ok(index),
            None => Ok(self.get(vm, vm.names.last_index)?.to_length(vm)? as usize),
        }
    }

    #[inline(always)]
    pub fn set_last_index(&self, vm: &mut Vm, index: usize) -> Completion<()> {
        match i32::try_from(index) {
            Ok(index) if self.is_unmodified(vm) => set!(vm, self.last_index, Some(Value::smi(index))),
            _ => self.set(vm, vm.names.last_index, index)?,
        }
        Ok(())
    }
}
