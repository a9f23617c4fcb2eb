//! Copying properties between objects, for spread, rest and `Object.assign`.
//!
//! Between two records, what a copy does depends only on their shapes. So the first copy is remembered as a plan, and
//! the others move the fields and give the target its last shape in one step.

use std::rc::Rc;

use camshaft_abi::cell::{ElementsKind, ShapeId};
use camshaft_heap::Gc;

use super::Record;
use super::named::spilled_index;
use crate::shape::{FieldLocation, Shape};
use crate::{Attributes, Completion, Object, Property, PropertyKey, Value, Vm};

struct Move {
    key: PropertyKey,
    from: FieldLocation,
    to: FieldLocation,
    /// The shape that added the target's field.
    owner: Gc<Shape>,
    overwrites: bool,
}

struct CopyPlan {
    /// Of the target and the source.
    shapes: [ShapeId; 2],
    excluded: Box<[Value]>,
    result: Gc<Shape>,
    moves: Box<[Move]>,
}

/// A table with two plans to a line. It holds shapes and keys weakly, and is emptied by each full collection.
#[derive(Default)]
pub(crate) struct CopyPlans {
    plans: Vec<[Option<Rc<CopyPlan>>; 2]>,
    misses: u32,
}

impl CopyPlans {
    const COUNT_LOG2: u32 = 8;
    /// Making a plan costs as much as a copy, so plans that keep evicting each other must do so seldom.
    const MISSES_PER_PLAN: u32 = 7;

    #[inline]
    fn index([target, source]: [ShapeId; 2]) -> usize {
        ((target.0 << 16 ^ source.0).wrapping_mul(0x9E37_79B1) >> (32 - Self::COUNT_LOG2)) as usize
    }

    #[inline]
    fn find(&self, target: &Object, source: &Object, excluded: &[Value]) -> Option<Rc<CopyPlan>> {
        let shapes = [target.shape_id(), source.shape_id()];
        let mut plans = self.plans.get(Self::index(shapes))?.iter().flatten();
        plans.find(|plan| plan.shapes == shapes && *plan.excluded == *excluded).cloned()
    }

    /// Notes that a copy without a plan took a record of the shape `target` to `result`.
    fn learn(&mut self, target: Gc<Shape>, source: Record, excluded: &[Value], result: Gc<Shape>) {
        self.misses = (self.misses + 1) % Self::MISSES_PER_PLAN;
        if self.misses == 0
            && let Some(plan) = CopyPlan::new(target, source, excluded, result)
        {
            self.plans.resize(1 << Self::COUNT_LOG2, [None, None]);
            let [newer, older] = &mut self.plans[Self::index(plan.shapes)];
            *older = newer.replace(Rc::new(plan));
        }
    }

    pub(crate) fn clear(&mut self) {
        self.plans.clear();
    }
}

impl CopyPlan {
    /// There is none unless the copy only read data, and added or overwrote ordinary properties.
    fn new(target: Gc<Shape>, source: Record, excluded: &[Value], result: Gc<Shape>) -> Option<CopyPlan> {
        let copied = source
            .fields()
            .filter(|(_, key, attributes)| attributes.has(Attributes::ENUMERABLE) && !excluded.contains(&key.raw()));
        let moves = copied.map(|(index, key, attributes)| {
            let (position, field) = result.find(key).filter(|_| !attributes.has(Attributes::ACCESSOR))?;
            let old = target.find(key);
            (old.map_or(field, |(_, old)| old).attributes == Attributes::DEFAULT).then(|| Move {
                key,
                from: source.shape.location(index),
                to: result.location(position),
                owner: field.owner,
                overwrites: old.is_some(),
            })
        });
        let moves: Box<[Move]> = moves.collect::<Option<_>>()?;
        (!moves.is_empty()).then(|| CopyPlan {
            shapes: [target.id(), source.shape.id()],
            excluded: excluded.into(),
            result,
            moves,
        })
    }

    #[inline(always)]
    fn run(&self, vm: &mut Vm, target: &Object, source: &Object) {
        // Only this can collect. Held on the stack, the result keeps alive all the owners, which are its ancestors.
        let result = self.result;
        if let FieldLocation::OutOfLine(offset) = result.location(result.property_count() - 1) {
            target.reserve_out_of_line(vm, spilled_index(offset));
            std::hint::black_box(result);
        }
        for each in &self.moves {
            let value = source.field(each.from).expect("a property has a value");
            if each.overwrites {
                each.owner.make_field_mutable(vm);
            }
            each.owner.admit(vm, value);
            target.set_field(vm, each.to, Some(value));
        }
        target.set_shape(vm, result);
    }
}

impl Object {
    /// Copies to an object that is being built. `excluded` has raw keys.
    ///
    /// <https://tc39.es/ecma262/#sec-copydataproperties>
    pub(crate) fn copy_data_properties(&self, vm: &mut Vm, source: Value, excluded: &[Value]) -> Completion<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = source.to_object(vm)?;
        match vm.copy_plans.find(self, &source, excluded) {
            Some(plan) => plan.run(vm, self, &source),
            None => self.define_from(vm, &source, excluded)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn define_from(&self, vm: &mut Vm, source: &Object, excluded: &[Value]) -> Completion<()> {
        if let Some(elements) =
            source.as_indexed_table(vm).filter(|_| excluded.is_empty() && self.as_record(vm).is_some())
        {
            let copy = elements.grown(vm, elements.capacity(), elements.capacity());
            self.widen_elements(vm, ElementsKind::HOLEY);
            self.set_elements(vm, copy);
            return Ok(());
        }
        let before = self.as_record(vm).zip(source.as_record(vm));
        source.for_each_enumerable(
            vm,
            |key| !excluded.contains(&key.raw()),
            |vm, key, value| {
                self.put(vm, key, Property::data(value, Attributes::DEFAULT));
                Ok(())
            },
        )?;
        if let Some(((target, source), result)) = before.zip(self.as_record(vm)) {
            vm.copy_plans.learn(target.shape, source, excluded, result.shape);
        }
        Ok(())
    }

    /// What `Object.assign` does with each source.
    pub fn assign_from(&self, vm: &mut Vm, source: &Object) -> Completion<()> {
        if let Some(plan) = vm.copy_plans.find(self, source, &[]) {
            // A look-up can collect, and nothing else need hold the result.
            let result = plan.result;
            let are_new = plan.moves.iter().all(|each| each.overwrites || self.lacks(vm, each.key));
            std::hint::black_box(result);
            if are_new {
                plan.run(vm, self, source);
                return Ok(());
            }
        } else if self.shape(vm).traits.is_extensible && self.assigns_by_defining(vm, source) {
            return self.define_from(vm, source, &[]);
        }
        source.for_each_enumerable(vm, |_| true, |vm, key, value| self.set(vm, key, value))
    }

    /// Whether assigning a record's properties would run no code, and meet nothing but ordinary own properties.
    fn assigns_by_defining(&self, vm: &mut Vm, source: &Object) -> bool {
        self.as_record(vm).zip(source.as_record(vm)).is_some_and(|(target, source)| {
            source.fields().all(|(_, key, attributes)| match target.shape.find(key) {
                _ if attributes.has(Attributes::ACCESSOR) => false,
                Some((_, own)) => own.attributes == Attributes::DEFAULT,
                None => self.lacks(vm, key),
            })
        })
    }

    #[inline]
    fn lacks(&self, vm: &mut Vm, key: PropertyKey) -> bool {
        matches!(self.may_have_property(vm, key), Ok(false))
    }
}
