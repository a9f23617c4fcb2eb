//! The methods that combine or compare a set with anything that is like one.

use camshaft_runtime::*;

/// <https://tc39.es/ecma262/#sec-set-records>
#[derive(Clone, Copy)]
struct SetLike {
    object: Value,
    size: usize,
    has: Gc<Object>,
    keys: Gc<Object>,
}

impl SetLike {
    /// <https://tc39.es/ecma262/#sec-getsetrecord>
    fn new(vm: &mut Vm, args: Args) -> Completion<SetLike> {
        let (object, size, keys) = (args.get(0), vm.key("size"), vm.key("keys"));
        if object.as_object().is_none() {
            return Err(
                vm.type_error(format!("Set.prototype.{} argument must be an object", args.callee().native.name))
            );
        }
        let size = object.get(vm, size)?.to_number(vm)?;
        if size.is_nan() {
            return Err(vm.type_error("The .size property must not be NaN"));
        } else if size <= -1.0 {
            return Err(vm.range_error("The .size property must not be negative"));
        }
        let has = object.get(vm, vm.names.has)?.to_callable(vm)?;
        Ok(SetLike { object, size: size as usize, has, keys: object.get(vm, keys)?.to_callable(vm)? })
    }

    fn has(self, vm: &mut Vm, key: Value) -> Completion<bool> {
        vm.poll_interrupt()?;
        self.has.call(vm, self.object, &[key]).map(Value::to_boolean)
    }

    fn keys(self, vm: &mut Vm) -> Completion<IteratorRecord> {
        let iterator = self.keys.call(vm, self.object, &[])?;
        let iterator =
            iterator.as_object().ok_or_else(|| vm.type_error("Result of the keys method is not an object"))?;
        IteratorRecord::direct(vm, iterator)
    }

    /// Whether each key of `set` is in this one, or each is not.
    fn has_each_of(self, vm: &mut Vm, set: Gc<Collection>, wanted: bool) -> Completion {
        let mut cursor = set.cursor();
        while let Some((key, _)) = cursor.advance() {
            if self.has(vm, key)? != wanted {
                return Ok(Value::FALSE);
            }
        }
        Ok(Value::TRUE)
    }

    /// Whether each key of this one is in `set`, or each is not.
    fn has_each_in(self, vm: &mut Vm, set: Gc<Collection>, wanted: bool) -> Completion {
        let keys = self.keys(vm)?;
        while let Some(key) = keys.step_value(vm)? {
            if set.lookup(vm, key).is_some() != wanted {
                return keys.close(vm).map(|()| Value::FALSE);
            }
        }
        Ok(Value::TRUE)
    }
}

fn duplicate(vm: &mut Vm, set: Gc<Collection>) -> Gc<Collection> {
    let prototype = vm.builtin(Builtin::SetPrototype);
    let copy = Collection::new(vm, Some(prototype), CollectionKind::Set);
    copy.fill_from(vm, &set);
    copy
}

/// <https://tc39.es/ecma262/#sec-set.prototype.union>
pub fn union(vm: &mut Vm, set: Gc<Collection>, args: Args) -> Completion {
    let (keys, result) = (SetLike::new(vm, args)?.keys(vm)?, duplicate(vm, set));
    while let Some(key) = keys.step_value(vm)? {
        result.insert(vm, key, None)?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.intersection>
pub fn intersection(vm: &mut Vm, set: Gc<Collection>, args: Args) -> Completion {
    let (other, prototype) = (SetLike::new(vm, args)?, vm.builtin(Builtin::SetPrototype));
    let result = Collection::new(vm, Some(prototype), CollectionKind::Set);
    if set.len() <= other.size {
        let mut cursor = set.cursor();
        while let Some((key, _)) = cursor.advance() {
            if other.has(vm, key)? {
                result.insert(vm, key, None)?;
            }
        }
    } else {
        let keys = other.keys(vm)?;
        while let Some(key) = keys.step_value(vm)? {
            if set.lookup(vm, key).is_some() {
                result.insert(vm, key, None)?;
            }
        }
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.difference>
pub fn difference(vm: &mut Vm, set: Gc<Collection>, args: Args) -> Completion {
    let (other, result) = (SetLike::new(vm, args)?, duplicate(vm, set));
    if set.len() <= other.size {
        let mut cursor = result.cursor();
        while let Some((key, _)) = cursor.advance() {
            if other.has(vm, key)? {
                result.remove(vm, key);
            }
        }
    } else {
        let keys = other.keys(vm)?;
        while let Some(key) = keys.step_value(vm)? {
            result.remove(vm, key);
        }
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference>
pub fn symmetric_difference(vm: &mut Vm, set: Gc<Collection>, args: Args) -> Completion {
    let (keys, result) = (SetLike::new(vm, args)?.keys(vm)?, duplicate(vm, set));
    while let Some(key) = keys.step_value(vm)? {
        if set.lookup(vm, key).is_some() {
            result.remove(vm, key);
        } else {
            result.insert(vm, key, None)?;
        }
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issubsetof>
pub fn is_subset_of(vm: &mut Vm, set: Gc<Collection>, args: Args) -> Completion {
    let other = SetLike::new(vm, args)?;
    if set.len() > other.size { Ok(Value::FALSE) } else { other.has_each_of(vm, set, true) }
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issupersetof>
pub fn is_superset_of(vm: &mut Vm, set: Gc<Collection>, args: Args) -> Completion {
    let other = SetLike::new(vm, args)?;
    if set.len() < other.size { Ok(Value::FALSE) } else { other.has_each_in(vm, set, true) }
}

/// <https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom>
pub fn is_disjoint_from(vm: &mut Vm, set: Gc<Collection>, args: Args) -> Completion {
    let other = SetLike::new(vm, args)?;
    if set.len() <= other.size { other.has_each_of(vm, set, false) } else { other.has_each_in(vm, set, false) }
}
