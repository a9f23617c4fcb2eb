//! One runtime: its state, how it is entered, and how it allocates.

use std::any::Any;
use std::cell::Cell;
use std::hash::BuildHasher;
use std::ptr::NonNull;

use camshaft_abi::context::Context;
use camshaft_heap::{Gc, Heap, stack_address, thread_stack_bottom};

use crate::buffer::{Views, Waits};
use crate::cache::{AllocationSites, MegamorphicCaches};
use crate::error::Thrown;
use crate::feedback::FeedbackVector;
use crate::global::ReplDeclarations;
use crate::interrupt::Interrupts;
use crate::jobs::Jobs;
use crate::module::Modules;
use crate::number::IntegerStrings;
use crate::object::CopyPlans;
use crate::realm::{Realm, Realms, Roots};
use crate::regexp::RegExpState;
use crate::shape::ShapeTable;
use crate::string::Atoms;
use crate::tiering::Tiering;
use crate::watchpoints::Watchpoints;
use crate::weak::WeakState;
use crate::{Completion, HeapCell, Library, LibraryState, Names, Object, Options, Store};

/// Generated code holds a pointer to this, and reads the context and the start of the heap through it.
#[repr(C)]
pub struct Vm {
    pub(crate) context: Context,
    pub heap: Heap,
    pub names: Names,
    pub options: Options,
    pub(crate) library: &'static Library,
    pub(crate) library_state: Box<dyn LibraryState>,
    /// Kept so that reaching the state takes no virtual call.
    library_state_type: std::any::TypeId,
    pub(crate) library_edits: u64,
    pub(crate) atoms: Atoms,
    pub(crate) integer_strings: IntegerStrings,
    pub(crate) shapes: ShapeTable,
    pub(crate) roots: Option<Roots>,
    pub(crate) realms: Realms,
    pub(crate) thrown: Thrown,
    pub(crate) repl_declarations: ReplDeclarations,
    pub(crate) jobs: Jobs,
    pub(crate) modules: Modules,
    pub(crate) watchpoints: Watchpoints,
    pub(crate) megamorphic: MegamorphicCaches,
    pub(crate) allocation_sites: AllocationSites,
    pub(crate) copy_plans: CopyPlans,
    /// Held weakly, so that a full collection can prune their caches.
    pub(crate) feedback_vectors: Vec<Gc<FeedbackVector>>,
    pub(crate) regexps: RegExpState,
    pub(crate) weak: WeakState,
    pub(crate) views: Views,
    pub(crate) waits: Waits,
    /// Keeps a program from choosing keys that collide.
    pub(crate) hash_seed: u64,
    /// The prototype whose chain was last found to have no elements. Prototypes die only in full collections.
    pub(crate) elementless_prototype: Cell<Option<Gc<Object>>>,
    pub(crate) tiering: Tiering,
    pub(crate) interrupts: Interrupts,
    /// The top of the stack that the collector scans, while the runtime is entered.
    pub(crate) stack_base: Option<usize>,
    /// A panic on its way past generated frames, which cannot be unwound.
    pub(crate) panic: Option<Box<dyn Any + Send>>,
}

// SAFETY: a runtime owns all that it points to, shares only immutable data with others, and reads the bounds of the
// stack each time it is entered.
unsafe impl Send for Vm {}

/// Stack kept back from JavaScript, for the runtime's own frames and for building the error.
const STACK_RESERVE: usize = if cfg!(debug_assertions) { 128 << 10 } else { 64 << 10 };

impl Vm {
    pub fn new(library: &'static Library, options: Options) -> Box<Vm> {
        let library_state = (library.new_state)();
        let heap_options = camshaft_heap::Options {
            interval: options.gc_interval,
            verify: options.verify_heap,
            is_single_threaded: options.single_threaded_gc,
        };
        let mut vm = Box::new(Vm {
            context: Context::default(),
            heap: Heap::new(&library.classes, heap_options),
            names: Names::UNSET,
            options,
            library,
            library_state_type: (&*library_state as &dyn Any).type_id(),
            library_state,
            library_edits: 0,
            atoms: Atoms::new(),
            integer_strings: IntegerStrings::default(),
            shapes: ShapeTable::new(),
            roots: None,
            realms: Realms::default(),
            thrown: Thrown::default(),
            repl_declarations: ReplDeclarations::new(),
            jobs: Jobs::default(),
            modules: Modules::default(),
            watchpoints: Watchpoints::default(),
            megamorphic: MegamorphicCaches::default(),
            allocation_sites: AllocationSites::default(),
            copy_plans: CopyPlans::default(),
            feedback_vectors: Vec::new(),
            regexps: RegExpState::default(),
            weak: WeakState::default(),
            views: Views::default(),
            waits: Waits::default(),
            hash_seed: foldhash::fast::RandomState::default().hash_one(0),
            elementless_prototype: Cell::new(None),
            tiering: Tiering::default(),
            interrupts: Interrupts::default(),
            stack_base: None,
            panic: None,
        });
        vm.interrupts.attach(&vm.context.stack_limit);
        camshaft_interpreter::link(&mut vm.context);
        crate::slow_paths::link(&mut vm.context);
        vm.context.deopt_countdown = vm.options.deopt_interval.unwrap_or(0).into();
        vm.context.character_strings = vm.atoms.characters.as_ptr().expose_provenance();
        // Nothing is collected until the runtime is entered.
        vm.names = Names::new(&mut vm);
        Roots::create(&mut vm);
        vm.realms.first = Some(Realm::new(&mut vm));
        vm
    }

    /// Runs `body` with this thread's stack as the runtime's. No value may outlive it, except in a root.
    pub fn enter<R>(&mut self, body: impl FnOnce(&mut Vm) -> R) -> R {
        #[inline(never)]
        fn below<R>(vm: &mut Vm, body: impl FnOnce(&mut Vm) -> R) -> R {
            body(vm)
        }

        struct Entered<'a>(&'a mut Vm);

        impl Drop for Entered<'_> {
            fn drop(&mut self) {
                self.0.stack_base = None;
            }
        }

        if self.stack_base.is_some() {
            return body(self);
        }
        let base = stack_address();
        let floor = thread_stack_bottom().map_or(0, |bottom| bottom + STACK_RESERVE);
        self.set_stack_limit(floor.max(base.saturating_sub(self.options.stack_size)));
        self.stack_base = Some(base);
        let entered = Entered(self);
        below(entered.0, body)
    }

    /// Every recursion that input can make deep calls this.
    #[inline]
    pub fn check_stack(&mut self) -> Completion<()> {
        if stack_address() < self.context.true_stack_limit { Err(self.stack_overflow()) } else { Ok(()) }
    }

    /// What the standard library keeps for each runtime.
    #[inline]
    pub fn state<T: LibraryState>(&mut self) -> &mut T {
        assert!(self.library_state_type == std::any::TypeId::of::<T>(), "the library asks for its own state");
        // SAFETY: the state is never replaced, and was made with this type.
        unsafe { &mut *(&raw mut *self.library_state).cast::<T>() }
    }

    #[inline(always)]
    pub(crate) fn roots(&self) -> &Roots {
        self.roots.as_ref().expect("the roots are made first")
    }

    #[inline(always)]
    pub fn empty_store(&self) -> Gc<Store> {
        self.roots().empty_store
    }

    /// Moves a cell into the heap. If it has a destructor, that runs when the cell dies.
    #[inline(always)]
    pub fn allocate<T: HeapCell>(&mut self, cell: T) -> Gc<T> {
        self.allocate_with_tail(cell, 0)
    }

    /// The same, with `tail` zeroed bytes after the cell.
    #[inline(always)]
    pub(crate) fn allocate_with_tail<T: HeapCell>(&mut self, cell: T, tail: usize) -> Gc<T> {
        let size = size_of::<T>() + tail;
        let memory = self.heap.bump_allocate(size).unwrap_or_else(|| self.allocate_slowly(size));
        self.initialize(memory, cell)
    }

    pub(crate) fn try_allocate_with_tail<T: HeapCell>(&mut self, cell: T, tail: usize) -> Option<Gc<T>> {
        let size = size_of::<T>() + tail;
        let memory = self.heap.bump_allocate(size).or_else(|| {
            self.collect_if_due();
            self.heap.allocate(size)
        })?;
        Some(self.initialize(memory, cell))
    }

    #[inline(never)]
    pub(crate) fn allocate_slowly(&mut self, size: usize) -> NonNull<u8> {
        self.collect_if_due();
        self.heap.allocate_or_abort(size)
    }

    #[inline(always)]
    fn initialize<T: HeapCell>(&mut self, memory: NonNull<u8>, cell: T) -> Gc<T> {
        // SAFETY: the memory is fresh, aligned and large enough, and every type of object starts with one.
        let cell: Gc<T> = unsafe {
            memory.cast().write(cell);
            if Object::admits(T::TYPE) {
                memory.cast::<Object>().as_mut().take_shape();
            }
            Gc::from_pointer(memory)
        };
        assert!(T::admits(cell.header().cell_type), "a cell's header gives its type");
        if std::mem::needs_drop::<T>() {
            self.heap.finalize_later(cell);
        }
        cell
    }
}
