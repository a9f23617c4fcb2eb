//! Any object, seen as elements and a length: what the generic methods of arrays work on.

use std::ops::Range;

use camshaft_runtime::*;

use super::is_array;
use crate::construction::{NOT_A_SPECIES, coercible_receiver, get_species, to_species};
use crate::protector::Protector;

/// A dense array and its elements, if it has the usual prototype and no named properties.
#[inline]
pub fn as_plain_array(vm: &mut Vm, value: Value) -> Option<(Gc<Array>, Gc<Store>)> {
    let array = value.downcast::<Array>().filter(|array| array.is_plain(vm))?;
    Some((array, array.dense(vm)?))
}

/// Every access to an element polls for interrupts, so loops over them need not.
#[derive(Clone, Copy)]
pub struct ArrayLike {
    pub object: Gc<Object>,
    /// As it was when it was read.
    pub length: u64,
}

impl ArrayLike {
    #[inline]
    pub fn new(vm: &mut Vm, object: Gc<Object>) -> Completion<ArrayLike> {
        Ok(ArrayLike { object, length: object.length_of_array_like(vm)? })
    }

    #[inline(always)]
    pub fn receiver(vm: &mut Vm, args: Args) -> Completion<ArrayLike> {
        let object = coercible_receiver(vm, args, "Array")?.to_object(vm)?;
        ArrayLike::new(vm, object)
    }

    /// What `constructor` makes for a length, or else an array.
    pub fn construct(vm: &mut Vm, constructor: Option<Gc<Object>>, length: u64) -> Completion<ArrayLike> {
        let object = match constructor {
            Some(constructor) => constructor.construct(vm, &[length.into()], constructor)?,
            None => {
                let length = array_length(vm, length)?;
                Array::with_length(vm, length, None).as_object()
            }
        };
        Ok(ArrayLike { object, length })
    }

    /// <https://tc39.es/ecma262/#sec-arrayspeciescreate>
    pub fn of_species(vm: &mut Vm, original: Gc<Object>, length: u64) -> Completion<ArrayLike> {
        let species = species(vm, original)?;
        ArrayLike::construct(vm, species, length)
    }

    /// The array and its elements, if it is dense and still has the length that was read.
    #[inline]
    pub fn dense(self, vm: &Vm) -> Option<(Gc<Array>, Gc<Store>)> {
        let array = self.object.downcast::<Array>().filter(|array| u64::from(array.length()) == self.length)?;
        Some((array, array.dense(vm)?))
    }

    #[inline(always)]
    fn key(vm: &mut Vm, index: u64) -> Completion<PropertyKey> {
        vm.poll_interrupt()?;
        Ok(PropertyKey::from_position(vm, index))
    }

    #[inline]
    pub fn get(self, vm: &mut Vm, index: u64) -> Completion {
        let key = ArrayLike::key(vm, index)?;
        self.object.direct_element(vm, index as usize).map_or_else(|| self.object.get(vm, key), Ok)
    }

    /// The element, or `None` for a hole.
    #[inline]
    pub fn get_present(self, vm: &mut Vm, index: u64) -> Completion<Option<Value>> {
        let key = ArrayLike::key(vm, index)?;
        match self.object.direct_element(vm, index as usize) {
            None => self.object.has_property(vm, key)?.then(|| self.object.get(vm, key)).transpose(),
            element => Ok(element),
        }
    }

    /// Assigns the element, or for `None` deletes it.
    pub fn set(self, vm: &mut Vm, index: u64, value: impl Into<Option<Value>>) -> Completion<()> {
        let key = ArrayLike::key(vm, index)?;
        match value.into() {
            Some(value) => self.object.set(vm, key, value),
            None => self.object.delete_or_throw(vm, key),
        }
    }

    #[inline]
    pub fn define(self, vm: &mut Vm, index: u64, value: Value) -> Completion<()> {
        let key = ArrayLike::key(vm, index)?;
        match self.object.downcast::<Array>() {
            Some(array) if index == array.length().into() && array.is_packed(vm) => array.push(vm, value),
            _ => self.object.create_data_property(vm, key, value)?,
        }
        Ok(())
    }

    /// A new array with the same elements, if this one is dense, has no holes and still has the length that was read.
    pub fn copy_full(self, vm: &mut Vm) -> Option<Gc<Array>> {
        let (array, _) = self.dense(vm).filter(|(array, _)| array.is_full(vm, 0..self.length as usize))?;
        Some(array.slice_dense(vm, 0..self.length as usize))
    }

    pub fn set_length(self, vm: &mut Vm, length: u64) -> Completion<()> {
        self.object.set(vm, vm.names.length, length)
    }

    /// Moves elements and holes to `to`, first to last or last to first.
    pub fn move_range(self, vm: &mut Vm, from: Range<u64>, to: u64, is_backward: bool) -> Completion<()> {
        let count = from.end - from.start;
        (0..count).map(|step| if is_backward { count - 1 - step } else { step }).try_for_each(|offset| {
            let value = self.get_present(vm, from.start + offset)?;
            self.set(vm, to + offset, value)
        })
    }

    /// Defines the elements that `source` has in a range, from `at` on.
    pub fn define_from(self, vm: &mut Vm, at: u64, source: ArrayLike, range: Range<u64>) -> Completion<()> {
        range
            .zip(at..)
            .try_for_each(|(from, to)| source.get_present(vm, from)?.map_or(Ok(()), |value| self.define(vm, to, value)))
    }

    /// Appends a range to a list, with `undefined` for holes.
    pub fn read_into(self, vm: &mut Vm, list: &mut List, mut range: impl Iterator<Item = u64>) -> Completion<()> {
        let dense = self.dense(vm);
        range.try_for_each(|index| {
            let value = match dense {
                Some((_, store)) => store.get(index as usize).unwrap_or(Value::UNDEFINED),
                None => self.get(vm, index)?,
            };
            list.push(vm, value);
            Ok(())
        })
    }
}

pub fn array_length(vm: &mut Vm, length: u64) -> Completion<u32> {
    u32::try_from(length).map_err(|_| vm.range_error("Invalid array length"))
}

/// Throws if no array-like object can be this long.
pub fn check_length(vm: &mut Vm, length: u64) -> Completion<u64> {
    if length > MAX_SAFE_INTEGER { Err(vm.type_error("Invalid array length")) } else { Ok(length) }
}

/// The constructor of the arrays that methods derive from `original`, unless it is `Array`.
#[inline]
pub fn species(vm: &mut Vm, original: Gc<Object>) -> Completion<Option<Gc<Object>>> {
    if !is_array(vm, original.into())?
        || (as_plain_array(vm, original.into()).is_some() && Protector::ArraySpecies.holds(vm))
    {
        return Ok(None);
    }
    let constructor = original.get(vm, vm.names.constructor)?;
    let species = match constructor.as_object() {
        // The arrays of another realm make arrays of this one.
        Some(constructor)
            if constructor != vm.builtin(Builtin::Array)
                && constructor.is_constructor()
                && constructor == vm.builtin_for(constructor, Builtin::Array)? =>
        {
            Value::UNDEFINED
        }
        Some(constructor) => get_species(vm, constructor)?,
        None if constructor.is_undefined() => constructor,
        None => return Err(vm.type_error(NOT_A_SPECIES)),
    };
    Ok(to_species(vm, species)?.filter(|&species| species != vm.builtin(Builtin::Array)))
}
