//! The iterator protocol, as built-ins consume and provide it.

use camshaft_runtime::*;

use crate::array::as_plain_array;
use crate::protector::Protector;
use crate::state::CachedShape;

/// <https://tc39.es/ecma262/#sec-%iterator.prototype%-object>
pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[Definition::method("[Symbol.iterator]", 0, |_, args| Ok(args.this())).keyed_by(|names| names.symbol_iterator)],
);

/// What `next` returns for a value, or for the end.
///
/// <https://tc39.es/ecma262/#sec-createiterresultobject>
pub fn iterator_result(vm: &mut Vm, value: Option<Value>) -> Completion {
    let shape = CachedShape::IteratorResult.get(vm);
    let result = Object::with_shape(vm, shape);
    result.initialize_fields(vm, &[value.unwrap_or(Value::UNDEFINED), value.is_none().into()]);
    Ok(result.into())
}

/// A value and its `Symbol.iterator` method.
#[derive(Clone, Copy)]
pub struct Iterable {
    value: Value,
    method: Gc<Object>,
}

impl Iterable {
    pub fn find(vm: &mut Vm, value: Value) -> Completion<Option<Iterable>> {
        Ok(value.get_method(vm, vm.names.symbol_iterator)?.map(|method| Iterable { value, method }))
    }

    pub fn require(vm: &mut Vm, value: Value) -> Completion<Iterable> {
        let found = if value.is_nullish() { None } else { Iterable::find(vm, value)? };
        found.ok_or_else(|| {
            let shown = vm.describe_quoted(value);
            vm.type_error(format!("{shown} is not iterable"))
        })
    }

    /// Visits each value. If `visit` throws, the iterator is closed.
    pub fn for_each(self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, Value) -> Completion<()>) -> Completion<()> {
        let iterator = self.method.call(vm, self.value, &[])?;
        if iterator.as_object().is_none() {
            return Err(vm.type_error("Result of the Symbol.iterator method is not an object"));
        }
        let next = iterator.get(vm, vm.names.next)?;
        while let Some(value) = step(vm, iterator, next)? {
            visit(vm, value).or_else(|throw| close(vm, iterator, throw))?;
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-iteratortolist>
    pub fn to_list(self, vm: &mut Vm) -> Completion<List> {
        let mut list = List::new();
        if let Some((array, store)) = as_plain_array(vm, self.value)
            && Protector::ArrayIteration.holds(vm)
        {
            list = List::with_capacity(vm, array.length() as usize);
            store.iter(0..array.length() as usize).for_each(|value| list.push(vm, value.unwrap_or(Value::UNDEFINED)));
        } else {
            self.for_each(vm, |vm, value| {
                list.push(vm, value);
                Ok(())
            })?;
        }
        Ok(list)
    }
}

/// <https://tc39.es/ecma262/#sec-iteratorstepvalue>
fn step(vm: &mut Vm, iterator: Value, next: Value) -> Completion<Option<Value>> {
    vm.poll_interrupt()?;
    let result = next.call(vm, iterator, &[])?;
    let Some(result) = result.as_object() else {
        let shown = vm.describe(result);
        return Err(vm.type_error(format!("Iterator result {shown} is not an object")));
    };
    if result.get(vm, vm.names.done)?.to_boolean() { Ok(None) } else { result.get(vm, vm.names.value).map(Some) }
}

/// <https://tc39.es/ecma262/#sec-iteratorclose>, where the pending exception wins over any that closing throws.
#[cold]
fn close(vm: &mut Vm, iterator: Value, throw: Throw) -> Completion<()> {
    let exception = vm.catch(throw)?;
    let closing = iterator
        .get_method(vm, vm.names.return_)
        .and_then(|method| method.map(|method| method.call(vm, iterator, &[])).transpose());
    if let Err(throw) = closing {
        vm.catch(throw)?;
    }
    Err(vm.throw(exception))
}
