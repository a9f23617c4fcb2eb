//! Iterator helper objects: lazy iterators over others, which close whatever is still open when they end or throw.

use std::cell::Cell;

use camshaft_runtime::*;

use crate::construction::receiver;
use crate::definitions::to_string_tag;

/// <https://tc39.es/ecma262/#sec-%iteratorhelperprototype%-object>
pub static HELPER_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::native(&NEXT), Definition::method("return", 0, finish), to_string_tag("Iterator Helper")],
);

static NEXT: Native = Native::new("next", 0, |vm, args| {
    let value = this_helper(vm, args)?.advance(vm)?;
    iterator_result(vm, value)
})
.stepping(|vm, object| Some(object.downcast::<IteratorHelper>()?.advance(vm)));

traced! {
    /// A fixed number of places, each for an iterator that is open.
    #[derive(Clone, Copy)]
    pub struct Sources {
        pairs: Gc<Store>,
    }
}

impl Sources {
    pub fn new(vm: &mut Vm, count: usize) -> Sources {
        Sources { pairs: Store::new(vm, 2 * count) }
    }

    /// `pairs` has each iterator and then its `next`.
    pub fn from_pairs(vm: &mut Vm, pairs: &[Value]) -> Sources {
        Sources { pairs: Store::from_values(vm, pairs) }
    }

    pub fn count(self) -> usize {
        self.pairs.capacity() / 2
    }

    pub fn get(self, index: usize) -> Option<IteratorRecord> {
        Some(IteratorRecord { iterator: self.pairs.get_cell(2 * index)?, next: self.pairs.get(2 * index + 1)? })
    }

    pub fn open(self, vm: &mut Vm, index: usize, record: IteratorRecord) {
        self.pairs.set(&mut vm.heap, 2 * index, record.iterator.as_value());
        self.pairs.set(&mut vm.heap, 2 * index + 1, record.next);
    }

    /// Steps an iterator, if it is open. One that ends or throws no longer is.
    pub fn step_with<T>(
        self,
        vm: &mut Vm,
        index: usize,
        step: impl FnOnce(IteratorRecord, &mut Vm) -> Completion<Option<T>>,
    ) -> Completion<Option<T>> {
        let result = self.get(index).map_or(Ok(None), |record| step(record, vm));
        if !matches!(result, Ok(Some(_))) {
            self.pairs.clear(2 * index..2 * index + 2);
        }
        result
    }

    pub fn step(self, vm: &mut Vm, index: usize) -> Completion<Option<Value>> {
        self.step_with(vm, index, IteratorRecord::step_value)
    }

    /// <https://tc39.es/ecma262/#sec-iteratorcloseall>
    pub fn close(self, vm: &mut Vm, outcome: Completion<()>) -> Completion<()> {
        (0..self.count()).rev().filter_map(|index| self.get(index)).fold(outcome, |outcome, record| match outcome {
            Ok(()) => record.close(vm),
            Err(throw) => Err(record.abandon(vm, throw)),
        })
    }
}

/// Gives a helper's next value, or `None` at its end.
pub type Step = fn(&mut Vm, &IteratorHelper) -> Completion<Option<Value>>;

cell! {
    pub struct IteratorHelper: IteratorHelper extends Object {
        step: &'static Step,
        pub sources: Sources,
        /// What `step` keeps: a callback or a list, and a number.
        pub data: Field<Value>,
        pub count: Cell<u64>,
        has_started: Cell<bool>,
        is_running: Cell<bool>,
        is_done: Cell<bool>,
    }
}

impl IteratorHelper {
    pub fn create(vm: &mut Vm, sources: Sources, data: Value, count: u64, step: &'static Step) -> Completion {
        let prototype = vm.builtin(Builtin::IteratorHelperPrototype);
        let object = Object::base_of::<IteratorHelper>(vm, prototype);
        let (data, count, [has_started, is_running, is_done]) =
            (Field::new(data), Cell::new(count), Default::default());
        Ok(vm.allocate(IteratorHelper { object, step, sources, data, count, has_started, is_running, is_done }).into())
    }

    /// The count so far, which then goes up.
    pub fn tick(&self) -> u64 {
        self.count.replace(self.count.get() + 1)
    }

    fn run(&self, vm: &mut Vm, step: Step) -> Completion<Option<Value>> {
        if self.is_running.get() {
            return Err(vm.type_error("The iterator is already running"));
        } else if self.is_done.get() {
            return Ok(None);
        }
        vm.check_stack()?;
        self.is_running.set(self.has_started.get());
        self.is_done.set(true);
        let result = match step(vm, self) {
            Ok(Some(value)) => Ok(Some(value)),
            end => self.sources.close(vm, end.map(drop)).map(|()| None),
        };
        self.is_done.set(!matches!(result, Ok(Some(_))));
        self.is_running.set(false);
        result
    }

    fn advance(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        self.has_started.set(true);
        self.run(vm, *self.step)
    }
}

fn this_helper(vm: &mut Vm, args: Args) -> Completion<Gc<IteratorHelper>> {
    receiver(vm, args, "Iterator Helper.prototype")
}

/// <https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return>
fn finish(vm: &mut Vm, args: Args) -> Completion {
    this_helper(vm, args)?.run(vm, |_, _| Ok(None))?;
    iterator_result(vm, None)
}
