//! `Promise.all` and the other functions that make one promise of many.

use std::cell::Cell;

use camshaft_runtime::*;

use super::{invoke_then, record};

cell! {
    /// The results that have come in so far.
    pub struct Combination: PromiseCombination {
        header: Header,
        results: Gc<Array>,
        /// The promises that have yet to settle, and one more until the iterable has ended.
        remaining: Cell<u32>,
        /// Is called with the results, or if it has `REJECTS`, with an error that holds them.
        finish: Gc<Object>,
    }
}

impl Combination {
    const REJECTS: u8 = 1;

    /// What to finish with, if nothing else remains.
    fn count_down(&self, vm: &mut Vm) -> Option<Value> {
        self.remaining.update(|remaining| remaining - 1);
        (self.remaining.get() == 0).then(|| {
            if !self.header.has(Self::REJECTS) {
                return self.results.into();
            }
            let prototype = vm.builtin(Builtin::AggregateErrorPrototype);
            let (message, key) = (vm.intern_str("All promises were rejected"), vm.key("errors"));
            let error = ErrorObject::new(vm, prototype, Some(message));
            error.put(vm, key, Property::data(self.results, Attributes::HIDDEN));
            error.into()
        })
    }
}

/// Stores one promise's result. The handlers of a promise share its combination and its index, which the first call takes.
fn store_result(vm: &mut Vm, args: Args, result: Value) -> Completion {
    let captured = args.captured::<Store>();
    let Some((combination, index)) = captured.get_cell::<Combination>(0).zip(captured.get(1)) else {
        return Ok(Value::UNDEFINED);
    };
    captured.clear(0..2);
    let index = index.to_property_key(vm)?;
    combination.results.create_data_property(vm, index, result)?;
    let result = combination.count_down(vm);
    result.map_or(Ok(Value::UNDEFINED), |result| combination.finish.call(vm, Value::UNDEFINED, &[result]))
}

fn store_settlement(vm: &mut Vm, args: Args, status: &str, name: &str) -> Completion {
    let status = vm.intern_str(status).into();
    let result = record(vm, ["status", name], [status, args.get(0)]);
    store_result(vm, args, result)
}

static STORE: Native = Native::new("", 1, |vm, args| store_result(vm, args, args.get(0)));
static STORE_FULFILLED: Native = Native::new("", 1, |vm, args| store_settlement(vm, args, "fulfilled", "value"));
static STORE_REJECTED: Native = Native::new("", 1, |vm, args| store_settlement(vm, args, "rejected", "reason"));

/// `collectors` handle each promise's fulfillment and rejection. Where there is none, that settles the whole at once.
fn combine(vm: &mut Vm, args: Args, collectors: [Option<&'static Native>; 2]) -> Completion {
    let constructor = args.this();
    let mut capability = Capability::new(vm, constructor)?;
    let functions = capability.functions(vm);
    let rejects = collectors[0].is_none();
    let header = Header::new(CellType::PromiseCombination, 0, if rejects { Combination::REJECTS } else { 0 });
    let (results, finish) = (Array::new(vm), functions[usize::from(rejects)]);
    let combination = vm.allocate(Combination { header, results, remaining: Cell::new(1), finish });
    let outcome = vm.attempt(|vm| {
        let resolve = vm.key("resolve");
        let resolve = constructor.get(vm, resolve)?.to_callable(vm)?;
        Iterable::require(vm, args.get(0))?.for_each(vm, |vm, value| {
            let captured = Store::from_values(vm, &[combination.into(), results.length().into()]);
            results.push(vm, Value::UNDEFINED);
            let promise = resolve.call(vm, constructor, &[value])?;
            let handlers = [0, 1].map(|side| match collectors[side] {
                Some(collector) => NativeFunction::new(vm, collector, Some(captured.into())).into(),
                None => functions[side].into(),
            });
            combination.remaining.update(|remaining| remaining + 1);
            invoke_then(vm, promise, &handlers).map(drop)
        })?;
        match collectors.iter().any(Option::is_some).then(|| combination.count_down(vm)).flatten() {
            Some(error) if rejects => Err(vm.throw(error)),
            Some(results) => capability.complete(vm, Ok(results)),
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
    combine(vm, args, [Some(&STORE), None])
}

/// <https://tc39.es/ecma262/#sec-promise.allsettled>
pub fn all_settled(vm: &mut Vm, args: Args) -> Completion {
    combine(vm, args, [Some(&STORE_FULFILLED), Some(&STORE_REJECTED)])
}

/// <https://tc39.es/ecma262/#sec-promise.any>
pub fn any(vm: &mut Vm, args: Args) -> Completion {
    combine(vm, args, [None, Some(&STORE)])
}

/// <https://tc39.es/ecma262/#sec-promise.race>
pub fn race(vm: &mut Vm, args: Args) -> Completion {
    combine(vm, args, [None, None])
}
