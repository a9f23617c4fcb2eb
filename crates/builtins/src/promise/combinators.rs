//! `Promise.all` and the other functions that make one promise of many.

use std::cell::Cell;

use camshaft_runtime::*;

use super::{invoke_then, record};
use crate::construction::is_native;

#[derive(Clone, Copy, PartialEq)]
enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

impl Combinator {
    /// Whether it waits for the other promises when one is fulfilled, or when one is rejected.
    fn collects(self, is_fulfilled: bool) -> bool {
        self == Combinator::AllSettled || self == if is_fulfilled { Combinator::All } else { Combinator::Any }
    }
}

cell! {
    /// The results that have come in so far. The header's word is the [`Combinator`].
    pub struct Combination: PromiseCombination {
        header: Header,
        results: Gc<Array>,
        /// The promises that have yet to settle, and one more until the iterable has ended.
        remaining: Cell<u32>,
        /// Resolve and reject the whole.
        functions: [Gc<Object>; 2],
    }
}

impl Combination {
    fn combinator(&self) -> Combinator {
        [Combinator::All, Combinator::AllSettled, Combinator::Any, Combinator::Race][self.header.word.get() as usize]
    }

    fn finish(&self, vm: &mut Vm, settlement: Settlement) -> Completion {
        let (Ok(value) | Err(value)) = settlement;
        self.functions[usize::from(settlement.is_err())].call(vm, Value::UNDEFINED, &[value])
    }

    /// What to finish with, if nothing else remains.
    fn count_down(&self, vm: &mut Vm) -> Option<Settlement> {
        self.remaining.update(|remaining| remaining - 1);
        match self.combinator() {
            _ if self.remaining.get() > 0 => None,
            Combinator::Race => None,
            Combinator::All | Combinator::AllSettled => Some(Ok(self.results.into())),
            Combinator::Any => {
                let prototype = vm.builtin(Builtin::AggregateErrorPrototype);
                let (message, key) = (vm.intern_str("All promises were rejected"), vm.key("errors"));
                let error = ErrorObject::new(vm, prototype, Some(message));
                error.put(vm, key, Property::data(self.results, Attributes::HIDDEN));
                Some(Err(error.into()))
            }
        }
    }
}

/// Takes one promise's settlement. `ticket` has its combination and its index, and is emptied by the first call.
fn take_settlement(vm: &mut Vm, ticket: Gc<Store>, settlement: Settlement) -> Completion {
    let Some((combination, index)) = ticket.get_cell::<Combination>(0).zip(ticket.get(1)) else {
        return Ok(Value::UNDEFINED);
    };
    ticket.clear(0..2);
    let Names { status, fulfilled, rejected, value: value_key, reason, .. } = vm.names;
    let result = match (combination.combinator(), settlement) {
        (combinator, _) if !combinator.collects(settlement.is_ok()) => return combination.finish(vm, settlement),
        (Combinator::AllSettled, Ok(value) | Err(value)) => {
            let (outcome, key) = if settlement.is_ok() { (fulfilled, value_key) } else { (rejected, reason) };
            let outcome = outcome.to_value(vm);
            record(vm, [status, key], [outcome, value])
        }
        (_, Ok(value) | Err(value)) => value,
    };
    let index = index.to_property_key(vm)?;
    combination.results.create_data_property(vm, index, result)?;
    combination.count_down(vm).map_or(Ok(Value::UNDEFINED), |whole| combination.finish(vm, whole))
}

/// Waits for a promise through its `then`, with handlers that a program may see.
fn wait_visibly(vm: &mut Vm, combination: Gc<Combination>, promise: Value, ticket: Gc<Store>) -> Completion<()> {
    static COLLECTORS: [Native; 2] = [
        Native::new("", 1, |vm, args| take_settlement(vm, args.captured(), Ok(args.get(0)))),
        Native::new("", 1, |vm, args| take_settlement(vm, args.captured(), Err(args.get(0)))),
    ];
    let handlers = [0, 1].map(|side| {
        if combination.combinator().collects(side == 0) {
            NativeFunction::new(vm, &COLLECTORS[side], Some(ticket.into())).into()
        } else {
            combination.functions[side].into()
        }
    });
    invoke_then(vm, promise, &handlers).map(drop)
}

fn combine(vm: &mut Vm, args: Args, combinator: Combinator) -> Completion {
    let (constructor, intrinsic) = (args.this(), vm.builtin(Builtin::Promise));
    let mut capability = Capability::new(vm, constructor)?;
    let (functions, results) = (capability.functions(vm), Array::new(vm));
    let header = Header::new(CellType::PromiseCombination, combinator as u32, 0);
    let combination = vm.allocate(Combination { header, results, remaining: Cell::new(1), functions });
    let outcome = vm.attempt(|vm| {
        let resolve = constructor.get(vm, vm.names.resolve)?.to_callable(vm)?;
        // The intrinsic resolving functions never throw, so nothing could tell that `then` derived no promise.
        let is_intrinsic = constructor == intrinsic.into();
        let only_coerces = is_intrinsic && is_native(resolve, super::resolve);
        Iterable::require(vm, args.get(0))?.for_each(vm, |vm, value| {
            let ticket = Store::from_values(vm, &[combination.into(), results.length().into()]);
            results.push(vm, Value::UNDEFINED);
            let promise = if only_coerces {
                Promise::coerce(vm, intrinsic, value)?.into()
            } else {
                resolve.call(vm, constructor, &[value])?
            };
            combination.remaining.update(|remaining| remaining + 1);
            let Some(plain) = Promise::as_plain(vm, promise).filter(|_| is_intrinsic) else {
                return wait_visibly(vm, combination, promise, ticket);
            };
            let take: Continuation = |vm, ticket, settlement| {
                take_settlement(vm, ticket.downcast().expect("it was registered with its ticket"), settlement).map(drop)
            };
            plain.when_settled(vm, take, ticket.into());
            Ok(())
        })?;
        match combination.count_down(vm) {
            Some(Err(error)) => Err(vm.throw(error)),
            Some(results) => capability.complete(vm, results),
            None => Ok(()),
        }
    })?;
    if let Err(reason) = outcome {
        capability.complete(vm, Err(reason))?;
    }
    Ok(capability.promise.into())
}

/// <https://tc39.es/ecma262/#sec-promise.all>
pub fn all(vm: &mut Vm, args: Args) -> Completion {
    combine(vm, args, Combinator::All)
}

/// <https://tc39.es/ecma262/#sec-promise.allsettled>
pub fn all_settled(vm: &mut Vm, args: Args) -> Completion {
    combine(vm, args, Combinator::AllSettled)
}

/// <https://tc39.es/ecma262/#sec-promise.any>
pub fn any(vm: &mut Vm, args: Args) -> Completion {
    combine(vm, args, Combinator::Any)
}

/// <https://tc39.es/ecma262/#sec-promise.race>
pub fn race(vm: &mut Vm, args: Args) -> Completion {
    combine(vm, args, Combinator::Race)
}
