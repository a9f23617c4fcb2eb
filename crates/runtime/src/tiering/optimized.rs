//! Optimized code as a cell: how it is entered, invalidated and freed.

use std::cell::{Cell, OnceCell};

use camshaft_abi::calls::Stub;
use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::deopt::{Metadata, Site};
use camshaft_heap::{Gc, Trace, Tracer};
use camshaft_masm::Code;

use super::Tiering;
use crate::code::FunctionCode;
use crate::stack::{Activation, Frame, FrameKind};
use crate::watchpoints::Watchpoint;
use crate::{HeapCell, Vm};

/// Why code is thrown away although none of its guards has failed.
#[derive(Clone, Copy)]
pub(crate) enum Invalidation {
    Broken(Watchpoint),
    Requested,
}

/// It is allocated before it is compiled, since its frames hold its address.
#[repr(C)]
pub(crate) struct OptimizedCode {
    header: Header,
    pub(super) owner: Gc<FunctionCode>,
    /// The loop that it is entered at, if not at the function's start.
    pub(super) loop_head: Option<u32>,
    pub(super) is_valid: Cell<bool>,
    pub(super) compiled: OnceCell<Box<Compiled>>,
}

pub(super) struct Compiled {
    pub code: Code,
    pub metadata: Metadata,
    /// The cells that the code or its metadata point to, and the shapes that it names.
    pub cells: Vec<Gc<Header>>,
}

// SAFETY: it starts with a header, and is made only here.
unsafe impl HeapCell for OptimizedCode {
    const TYPE: CellType = CellType::OptimizedCode;
}

impl Trace for OptimizedCode {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.owner);
        self.compiled.get().inspect(|compiled| compiled.cells.trace(tracer));
    }
}

impl OptimizedCode {
    pub(super) fn new(vm: &mut Vm, owner: Gc<FunctionCode>, loop_head: Option<u32>) -> Gc<OptimizedCode> {
        let header = Header::new(CellType::OptimizedCode, vm.tiering.optimizations, 0);
        vm.tiering.optimizations = vm.tiering.optimizations.wrapping_add(1);
        let code = vm.allocate(OptimizedCode {
            header,
            owner,
            loop_head,
            is_valid: Cell::new(true),
            compiled: OnceCell::new(),
        });
        vm.heap.tenure(code);
        code
    }

    /// How many optimizations its runtime had started before it.
    pub(super) fn id(&self) -> u32 {
        self.header.word.get()
    }

    pub(super) fn machine_code(&self) -> &Code {
        &self.installed().code
    }

    fn installed(&self) -> &Compiled {
        self.compiled.get().expect("the code is installed")
    }

    pub(super) fn metadata(&self) -> &Metadata {
        &self.installed().metadata
    }

    pub(super) fn entry(&self) -> usize {
        self.installed().code.start().expose_provenance()
    }

    pub(super) fn frame_size(&self) -> u32 {
        self.metadata().frame_size
    }

    /// The calls that are under way at a site, innermost first, each with its index among the inlined functions.
    pub(super) fn activations_at(&self, site: &Site, frame: Frame) -> impl Iterator<Item = (u32, Activation)> + use<> {
        let code = self.gc();
        let places = std::iter::successors(Some((site.function, site.offset)), move |&(index, _)| {
            code.metadata().functions[index as usize].caller
        });
        places.map(move |(index, offset)| {
            let function = code.metadata().functions[index as usize];
            let is_construct = if function.caller.is_some() { function.is_construct } else { frame.is_construct() };
            // SAFETY: the code keeps the functions that it inlined.
            (index, Activation { code: unsafe { Gc::from_address(function.code as usize) }, offset, is_construct })
        })
    }

    /// The calls that one of this code's frames holds, innermost first.
    pub(crate) fn activations(&self, frame: Frame) -> impl Iterator<Item = Activation> + use<> {
        self.activations_at(&self.metadata().calls[frame.position() as usize].site, frame)
            .map(|(_, activation)| activation)
    }

    /// Keeps the code from being entered again.
    fn unlink(&self, vm: &Vm) {
        let (owner, this) = (self.owner, self.gc());
        owner.tiers.optimized.set(owner.tiers.optimized.get().filter(|&code| code != this));
        owner.tiers.loop_entries.borrow_mut().retain(|&code| code != this);
        owner.choose_entry(vm);
        owner.reset_budget(vm);
    }

    /// Throws the code away. Its frames deoptimize when control returns to them.
    pub(super) fn discard(&self, vm: &mut Vm) {
        if self.is_valid.replace(false) {
            self.unlink(vm);
            for frame in
                vm.frames().filter(|frame| matches!(frame.kind(), FrameKind::Optimized(code) if code == self.gc()))
            {
                // An optimized frame's stack pointer never moves, so each of its calls leaves its return address here.
                frame.word(-(self.frame_size() as i32) - 8).set(vm.context.stubs[Stub::DeoptimizeLazy as usize] as u64);
            }
        }
    }

    /// [`OptimizedCode::discard`], for a cause outside the code.
    pub(crate) fn invalidate(&self, vm: &mut Vm, cause: Invalidation) {
        if self.is_valid.get() {
            vm.report_invalidation(self, cause);
            if let Invalidation::Broken(_) = cause {
                vm.note_setback(self.owner);
            }
        }
        self.discard(vm);
    }
}

impl Tiering {
    /// Marks the code that can still be of use: its function is alive, and so is all that it was specialized to.
    pub(crate) fn mark_useful_code(&self, tracer: &mut Tracer) {
        let is_needed_for_itself = |cell: &Gc<Header>| {
            cell.cell_type >= CellType::FIRST_OBJECT || matches!(cell.cell_type, CellType::Shape | CellType::Scope)
        };
        for &code in &self.optimized {
            if code.is_valid.get()
                && code.owner.is_marked()
                && code.installed().cells.iter().all(|cell| cell.is_marked() || !is_needed_for_itself(cell))
            {
                tracer.mark(code);
            }
        }
        tracer.drain();
    }
}

impl Vm {
    pub(crate) fn prune_optimized_code(&mut self) {
        self.tiering
            .optimized
            .iter()
            .filter(|code| !code.is_marked() && code.owner.is_marked())
            .for_each(|code| code.unlink(self));
        self.tiering.optimized.retain(|code| code.is_marked());
    }
}
