//! The runtime's part in a collection: the types of cell, the roots, and the tables that hold cells weakly.

use std::time::Instant;

use camshaft_abi::cell::{CellType, Header};
use camshaft_heap::{CellClass, ClassTable, Generation, Trace, Tracer};

use crate::code::{FunctionCode, OpaqueConstant};
use crate::feedback::FeedbackVector;
use crate::object::{Enumerator, MappedArguments, PlainObject, PropertyCell};
use crate::options::show;
use crate::realm::Realm;
use crate::scope::ScopeDescriptor;
use crate::store::TrimmedStore;
use crate::tiering::OptimizedCode;
use crate::*;

/// Adds a type of cell to a table.
pub const fn with_class<T: HeapCell>(mut classes: ClassTable) -> ClassTable {
    classes[T::TYPE as usize] = CellClass::of::<T>();
    classes
}

/// The types that the runtime defines. A library adds its own with [`with_class`].
pub const CORE_CLASSES: ClassTable = {
    let mut classes = [CellClass::of::<Header>(); CellType::COUNT];
    macro_rules! add {
        ($($type:ty),*) => { $(classes = with_class::<$type>(classes);)* };
    }
    add!(Store, Bytes, Shape, PropertyCell, Accessor, Scope, ScopeDescriptor, FunctionCode, FeedbackVector);
    add!(OptimizedCode, Enumerator, OpaqueConstant, RegExpProgram, Realm, JsString, Symbol, Array, MappedArguments);
    add!(ErrorObject, PrimitiveWrapper, StringWrapper, RegExp, ArrayBuffer, TypedArray);
    add!(BigInt, Collection, WeakCell, FinalizationRegistry, Proxy);
    classes[CellType::CallableProxy as usize] = CellClass::of::<Proxy>();
    add!(HostData, Function, NativeFunction, BoundFunction);
    add!(Promise, promise::PendingReaction, Coroutine, coroutine::Request, AsyncFromSyncIterator);
    add!(ResourceStack, disposal::Resource, module::Namespace);
    classes[CellType::TrimmedStore as usize] = CellClass::of::<TrimmedStore>();
    classes[CellType::Object as usize] = CellClass::of::<PlainObject>();
    classes[CellType::Arguments as usize] = CellClass::of::<PlainObject>();
    classes
};

impl Vm {
    pub(crate) fn collect_if_due(&mut self) {
        if let Some(generation) = self.heap.wanted_collection() {
            self.collect(generation);
        }
    }

    /// Does nothing unless the runtime is entered.
    pub fn collect(&mut self, generation: Generation) {
        let Some(stack_base) = self.stack_base else { return };
        let started = self.options.traces.collections.then(Instant::now);
        // SAFETY: `enter` recorded the base, and nothing below allocates or changes the table of shapes until marking ends.
        let mut collection = unsafe { self.heap.begin_collection(generation, stack_base, self.shapes.addresses()) };
        let tracer = &mut collection.tracer;
        self.trace_roots(tracer);
        tracer.drain();
        if generation == Generation::Full {
            weak::mark_ephemerons(tracer);
            self.shapes.mark_retained(tracer);
            tracer.drain();
            self.tiering.mark_useful_code(tracer);
            // What was kept for the sake of caches and code may include keys.
            weak::mark_ephemerons(tracer);
            self.clear_weak_references(tracer);
            self.prune_weak_tables();
        }
        self.views.prune(generation);
        self.jobs.note_collection();
        let statistics = self.heap.finish_collection(collection);
        if let Some(started) = started {
            let [before, after] =
                [statistics.bytes_before, statistics.bytes_after].map(|bytes| bytes as f64 / f64::from(1 << 20));
            let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
            show!(self, "[{generation:?} collection: {before:.1} -> {after:.1} MB, {milliseconds:.2} ms]");
        }
    }

    fn trace_roots(&self, tracer: &mut Tracer) {
        tracer.mark_value(self.context.new_target);
        self.names.trace(tracer);
        self.library_state.trace(tracer);
        self.atoms.trace(tracer);
        self.integer_strings.trace(tracer);
        self.roots.trace(tracer);
        self.realms.trace(tracer);
        self.thrown.trace(tracer);
        self.weak.trace(tracer);
        self.waits.trace(tracer);
        self.jobs.trace(tracer);
        self.modules.trace(tracer);
        self.tiering.trace(tracer);
    }

    /// All that these tables point to is tenured, so a minor collection leaves them as they are.
    fn prune_weak_tables(&mut self) {
        self.prune_optimized_code();
        self.feedback_vectors.retain(|vector| vector.is_marked());
        self.feedback_vectors.iter().for_each(|vector| vector.prune(&self.shapes));
        self.allocation_sites.prune();
        self.megamorphic.clear();
        self.copy_plans.clear();
        self.watchpoints.prune();
        self.regexps.prune();
        self.elementless_prototype.set(None);
        self.atoms.prune();
        self.shapes.prune();
    }
}
