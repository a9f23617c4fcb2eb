//! The iterator protocol, as the language and the built-ins consume and provide it.

use camshaft_heap::Gc;

use crate::realm::ShapeKind;
use crate::{
    Array, Builtin, Collection, CollectionKind, Completion, List, NativeFunction, Object, Throw, Value, Vm, cell,
    traced,
};

/// <https://tc39.es/ecma262/#sec-createiterresultobject>
#[inline]
pub fn create_iterator_result(vm: &mut Vm, value: Value, done: bool) -> Value {
    let shape = vm.realm_shape(ShapeKind::IteratorResult);
    let result = Object::with_shape(vm, shape);
    result.initialize_fields(vm, &[value, done.into()]);
    result.into()
}

/// What `next` returns for a value, or for the end.
#[inline]
pub fn iterator_result(vm: &mut Vm, value: Option<Value>) -> Completion {
    Ok(create_iterator_result(vm, value.unwrap_or(Value::UNDEFINED), value.is_none()))
}

/// Checks what an iterator's method returned.
#[inline]
pub fn require_iterator_result(vm: &mut Vm, result: Value) -> Completion<Gc<Object>> {
    result.as_object().ok_or_else(|| {
        let shown = vm.describe(result);
        vm.type_error(format!("Iterator result {shown} is not an object"))
    })
}

/// A value and its `Symbol.iterator` method.
#[derive(Clone, Copy)]
pub struct Iterable {
    pub value: Value,
    pub method: Gc<Object>,
}

impl Iterable {
    pub fn find(vm: &mut Vm, value: Value) -> Completion<Option<Iterable>> {
        Ok(value.get_method(vm, vm.names.symbol_iterator)?.map(|method| Iterable { value, method }))
    }

    #[inline]
    pub fn require(vm: &mut Vm, value: Value) -> Completion<Iterable> {
        if value.downcast::<Array>().is_some_and(|array| array.is_plain(vm))
            && vm.is_pristine(Builtin::ArrayPrototype, vm.names.symbol_iterator)
        {
            return Ok(Iterable { value, method: vm.builtin(Builtin::ArrayValues) });
        }
        Iterable::look_up(vm, value)
    }

    fn look_up(vm: &mut Vm, value: Value) -> Completion<Iterable> {
        let method = if value.is_nullish() { None } else { value.get(vm, vm.names.symbol_iterator)?.as_callable() };
        method.map(|method| Iterable { value, method }).ok_or_else(|| {
            let shown = vm.describe_quoted(value);
            vm.type_error(format!("{shown} is not iterable"))
        })
    }

    /// <https://tc39.es/ecma262/#sec-getiteratorfrommethod>
    pub fn start(self, vm: &mut Vm) -> Completion<IteratorRecord> {
        let iterator = self.method.call(vm, self.value, &[])?.as_object();
        let iterator =
            iterator.ok_or_else(|| vm.type_error("Result of the Symbol.iterator method is not an object"))?;
        IteratorRecord::direct(vm, iterator)
    }

    /// Visits each value. If `visit` throws, the iterator is closed.
    pub fn for_each(self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, Value) -> Completion<()>) -> Completion<()> {
        if let Some(array) = self.as_array(vm) {
            let mut index = 0;
            while index < array.length() {
                vm.poll_interrupt()?;
                let value = array.direct_element(vm, index as usize).map_or_else(|| array.get(vm, index), Ok)?;
                index += 1;
                visit(vm, value).map_err(|throw| abandon_array(vm, array, index, throw))?;
            }
            return Ok(());
        }
        let iterator = self.start(vm)?;
        while let Some(value) = iterator.step_value(vm)? {
            visit(vm, value).map_err(|throw| iterator.abandon(vm, throw))?;
        }
        Ok(())
    }

    /// Visits the first two elements of each value.
    ///
    /// <https://tc39.es/ecma262/#sec-add-entries-from-iterable>
    pub fn for_each_entry(
        self,
        vm: &mut Vm,
        mut visit: impl FnMut(&mut Vm, Value, Value) -> Completion<()>,
    ) -> Completion<()> {
        self.for_each(vm, |vm, entry| {
            let Some(entry) = entry.as_object() else {
                let shown = vm.describe(entry);
                return Err(vm.type_error(format!("Iterator value {shown} is not an entry object")));
            };
            let (key, value) = (entry.get(vm, 0)?, entry.get(vm, 1)?);
            visit(vm, key, value)
        })
    }

    /// The array, if the built-in iterator would read it. That iterator then need not be made.
    #[inline]
    fn as_array(self, vm: &mut Vm) -> Option<Gc<Array>> {
        self.value.downcast().filter(|_| {
            self.method == vm.builtin(Builtin::ArrayValues)
                && vm.is_pristine(Builtin::ArrayIteratorPrototype, vm.names.next)
        })
    }

    /// The `Map` or the `Set`, if it is of this kind and iterating would only read its entries in order.
    pub fn as_collection(self, vm: &mut Vm, kind: CollectionKind) -> Option<Gc<Collection>> {
        let (method, iterators) = match kind {
            CollectionKind::Map => (Builtin::MapEntries, Builtin::MapIteratorPrototype),
            CollectionKind::Set => (Builtin::SetValues, Builtin::SetIteratorPrototype),
            CollectionKind::WeakMap | CollectionKind::WeakSet => return None,
        };
        self.value.downcast::<Collection>().filter(|collection| {
            collection.kind == kind && self.method == vm.builtin(method) && vm.is_pristine(iterators, vm.names.next)
        })
    }

    /// The array, if iterating would only read its elements, and would meet no hole.
    #[inline]
    fn as_full_array(self, vm: &mut Vm) -> Option<Gc<Array>> {
        self.as_array(vm).filter(|array| array.dense(vm).is_some() && array.is_full(vm, 0..array.length() as usize))
    }

    /// Adds the values to an array literal.
    pub(crate) fn append_to(self, vm: &mut Vm, target: Gc<Array>) -> Completion<()> {
        if let Some(array) = self.as_full_array(vm)
            && target.dense(vm).is_some()
            && target.extend_dense(vm, &array, 0..array.length() as usize)
        {
            return Ok(());
        }
        let (values, end) = (self.to_list(vm)?, target.length() as usize);
        if target.dense(vm).is_none() || !target.splice_dense(vm, end..end, &values) {
            values.iter().for_each(|&value| target.push(vm, value));
        }
        Ok(())
    }

    pub fn to_array(self, vm: &mut Vm) -> Completion<Gc<Array>> {
        match self.as_full_array(vm) {
            Some(array) => Ok(array.slice_dense(vm, 0..array.length() as usize)),
            None => self.to_list(vm).map(|values| Array::from_list(vm, values)),
        }
    }

    /// <https://tc39.es/ecma262/#sec-iteratortolist>
    pub fn to_list(self, vm: &mut Vm) -> Completion<List> {
        if self.as_array(vm).is_none() {
            return self.start(vm)?.drain(vm);
        }
        let mut list = List::new();
        self.for_each(vm, |vm, value| {
            list.push(vm, value);
            Ok(())
        })?;
        Ok(list)
    }
}

/// Makes the iterator that would have reached `index`, since a `return` method that it inherits can see it.
#[cold]
fn abandon_array(vm: &mut Vm, array: Gc<Array>, index: u32, throw: Throw) -> Throw {
    close_after(vm, throw, |vm| {
        let iterator = vm.builtin(Builtin::ArrayValuesFrom).call(vm, array.into(), &[index.into()])?.to_object(vm)?;
        IteratorRecord { iterator, next: Value::UNDEFINED }.close(vm)
    })
}

/// The pending exception wins over any that `close` throws.
fn close_after(vm: &mut Vm, throw: Throw, close: impl FnOnce(&mut Vm) -> Completion<()>) -> Throw {
    let exception = vm.catch(throw).and_then(|exception| {
        close(vm).or_else(|throw| vm.catch(throw).map(drop))?;
        Ok(exception)
    });
    exception.map_or_else(|termination| termination, |exception| vm.throw(exception))
}

traced! {
    /// <https://tc39.es/ecma262/#sec-iterator-records>
    #[derive(Clone, Copy)]
    pub struct IteratorRecord {
        pub iterator: Gc<Object>,
        pub next: Value,
    }
}

impl IteratorRecord {
    /// <https://tc39.es/ecma262/#sec-getiteratordirect>
    pub fn direct(vm: &mut Vm, iterator: Gc<Object>) -> Completion<IteratorRecord> {
        Ok(IteratorRecord { iterator, next: iterator.get(vm, vm.names.next)? })
    }

    /// <https://tc39.es/ecma262/#sec-iteratorstep>
    pub fn step(self, vm: &mut Vm) -> Completion<Option<Gc<Object>>> {
        vm.poll_interrupt()?;
        let result = self.next.call(vm, self.iterator.into(), &[])?;
        let result = require_iterator_result(vm, result)?;
        Ok((!result.get(vm, vm.names.done)?.to_boolean()).then_some(result))
    }

    /// <https://tc39.es/ecma262/#sec-iteratorstepvalue>
    pub fn step_value(self, vm: &mut Vm) -> Completion<Option<Value>> {
        if let Some(step) = self.next.downcast::<NativeFunction>().and_then(|next| next.native.step)
            && let Some(value) = step(vm, self.iterator)
        {
            vm.poll_interrupt()?;
            return value;
        }
        self.step(vm)?.map(|result| result.get(vm, vm.names.value)).transpose()
    }

    /// All the values that are left.
    pub fn drain(self, vm: &mut Vm) -> Completion<List> {
        if let Some(drain) = self.next.downcast::<NativeFunction>().and_then(|next| next.native.drain)
            && let Some(values) = drain(vm, self.iterator)
        {
            return values;
        }
        let mut values = List::new();
        while let Some(value) = self.step_value(vm)? {
            values.push(vm, value);
        }
        Ok(values)
    }

    /// <https://tc39.es/ecma262/#sec-iteratorclose>
    pub fn close(self, vm: &mut Vm) -> Completion<()> {
        if let Some(method) = self.iterator.as_value().get_method(vm, vm.names.return_)? {
            let result = method.call(vm, self.iterator.into(), &[])?;
            require_iterator_result(vm, result)?;
        }
        Ok(())
    }

    /// Closes the iterator because of the pending exception.
    #[cold]
    pub fn abandon(self, vm: &mut Vm, throw: Throw) -> Throw {
        close_after(vm, throw, |vm| self.close(vm))
    }
}

cell! {
    /// <https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects>
    pub struct AsyncFromSyncIterator: AsyncFromSyncIterator extends Object {
        pub inner: IteratorRecord,
    }
}

impl AsyncFromSyncIterator {
    pub fn new(vm: &mut Vm, iterable: Iterable) -> Completion<Gc<AsyncFromSyncIterator>> {
        let (inner, prototype) = (iterable.start(vm)?, vm.builtin(Builtin::AsyncFromSyncIteratorPrototype));
        let object = Object::base_of::<AsyncFromSyncIterator>(vm, prototype);
        Ok(vm.allocate(AsyncFromSyncIterator { object, inner }))
    }
}

impl Vm {
    /// The async iterator of a value, which wraps its sync one if it has no other.
    pub(crate) fn async_iterator(&mut self, value: Value) -> Completion {
        if !value.is_nullish() {
            if let Some(method) = value.get_method(self, self.names.symbol_async_iterator)? {
                let iterator = method.call(self, value, &[])?.as_object().map(Value::from);
                return iterator
                    .ok_or_else(|| self.type_error("Result of the Symbol.asyncIterator method is not an object"));
            } else if let Some(iterable) = Iterable::find(self, value)? {
                return AsyncFromSyncIterator::new(self, iterable).map(Value::from);
            }
        }
        let shown = self.describe_iterated(value);
        Err(self.type_error(format!("{shown} is not async iterable")))
    }

    /// Whether iterating over a value would use only the built-in array iterator.
    pub fn iterates_by_index(&mut self, value: Value) -> bool {
        let (iterator, next, close) = (self.names.symbol_iterator, self.names.next, self.names.return_);
        let Some(array) = value.downcast::<Array>() else { return false };
        let mut iterator_chain =
            std::iter::successors(Some(self.builtin(Builtin::ArrayIteratorPrototype)), |each| each.prototype(self));
        let iterator_chain: [_; 4] = std::array::from_fn(|_| iterator_chain.next());
        array.prototype(self) == Some(self.builtin(Builtin::ArrayPrototype))
            && array.find_named(self, iterator).is_none()
            && self.is_pristine(Builtin::ArrayPrototype, iterator)
            && self.is_pristine(Builtin::ArrayIteratorPrototype, next)
            && iterator_chain[3].is_none()
            && iterator_chain.iter().flatten().all(|each| each.find_named(self, close).is_none())
    }
}

impl Array {
    /// Adds to an array literal what the built-in iterator would give for `source` from `index` on.
    #[inline]
    pub(crate) fn append_rest(&self, vm: &mut Vm, source: Gc<Array>, mut index: u32) -> Completion<()> {
        let rest = index as usize..source.length() as usize;
        if rest.is_empty() || (source.is_packed(vm) && self.dense(vm).is_some() && self.extend_dense(vm, &source, rest))
        {
            return Ok(());
        }
        while index < source.length() {
            vm.poll_interrupt()?;
            let value = source.get(vm, index)?;
            self.push(vm, value);
            index += 1;
        }
        Ok(())
    }
}
