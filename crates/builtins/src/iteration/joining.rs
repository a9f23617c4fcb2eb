//! The functions that make one iterator of several: in sequence, or side by side.

use camshaft_runtime::*;

use super::helper::{IteratorHelper, Sources, Step};
use super::{choose, flatten, require_object};

fn list_of(helper: &IteratorHelper) -> Gc<Store> {
    helper.data.get().downcast().expect("the helper was made with a store")
}

/// <https://tc39.es/ecma262/#sec-iterator.concat>
pub fn concat(vm: &mut Vm, args: Args) -> Completion {
    /// The list has each iterable and then its method.
    static STEP: Step = |vm, helper| loop {
        if let Some(value) = helper.sources.step(vm, 0)? {
            return Ok(Some(value));
        }
        let (list, at) = (list_of(helper), 2 * helper.tick() as usize);
        let pair = (at < list.capacity()).then(|| list.get(at).zip(list.get_cell(at + 1))).flatten();
        let Some((value, method)) = pair else { return Ok(None) };
        let record = Iterable { value, method }.start(vm)?;
        helper.sources.open(vm, 0, record);
    };
    let mut list = List::new();
    for &value in args.iter() {
        require_object(vm, value)?;
        let method = Iterable::require(vm, value)?.method;
        [value, method.into()].into_iter().for_each(|each| list.push(vm, each));
    }
    let sources = Sources::new(vm, 1);
    IteratorHelper::create(vm, sources, list.into_store(vm).into(), 0, &STEP)
}

/// A zipping helper's count is the index of its mode here.
const MODES: [&str; 3] = ["shortest", "longest", "strict"];
const LONGEST: u64 = 1;
const STRICT: u64 = 2;

/// What a zip has gathered so far.
#[derive(Default)]
struct Zip {
    /// Each iterator and then its `next`.
    pairs: List,
    /// Each iterator's padding, and then for `zipKeyed` each one's key.
    extras: List,
}

impl Zip {
    fn add(&mut self, vm: &mut Vm, value: Value) -> Completion<()> {
        let record = flatten(vm, value)?;
        [record.iterator.into(), record.next].into_iter().for_each(|each| self.pairs.push(vm, each));
        Ok(())
    }

    /// Reads the options, and has `gather` find the iterators and their padding. If it throws, they are closed.
    fn create(
        vm: &mut Vm,
        args: Args,
        step: &'static Step,
        gather: impl FnOnce(&mut Vm, &mut Zip, Gc<Object>, Option<Gc<Object>>) -> Completion<()>,
    ) -> Completion {
        let (inputs, options) = (require_object(vm, args.get(0))?, args.get(1));
        let option = |vm: &mut Vm, name| {
            let key = vm.key(name);
            if options.is_undefined() { Ok(options) } else { require_object(vm, options)?.get(vm, key) }
        };
        let mode = option(vm, "mode").and_then(|mode| choose(vm, mode, &MODES))? as u64;
        let padding = if mode == LONGEST { option(vm, "padding")? } else { Value::UNDEFINED };
        let (padding, mut zip) =
            ((!padding.is_undefined()).then(|| require_object(vm, padding)).transpose()?, Zip::default());
        let gathered = gather(vm, &mut zip, inputs, padding);
        let sources = Sources::from_pairs(vm, &zip.pairs);
        gathered.or_else(|throw| sources.close(vm, Err(throw)))?;
        IteratorHelper::create(vm, sources, zip.extras.into_store(vm).into(), mode, step)
    }
}

/// One value from each iterator.
///
/// <https://tc39.es/ecma262/#sec-IteratorZip>
fn next_row(vm: &mut Vm, helper: &IteratorHelper) -> Completion<Option<List>> {
    const UNEVEN: &str = "The zipped iterators differ in length";
    let (sources, mut row, mut has_value) = (helper.sources, List::new(), false);
    for index in 0..sources.count() {
        let value = sources.step(vm, index)?;
        has_value |= value.is_some();
        match (value, helper.count.get()) {
            (Some(_), _) | (None, LONGEST) => {
                row.push(vm, value.or(list_of(helper).get(index)).unwrap_or(Value::UNDEFINED))
            }
            (None, STRICT) => {
                for other in 0..sources.count() {
                    if index > 0 || sources.step_with(vm, other, IteratorRecord::step)?.is_some() {
                        return Err(vm.type_error(UNEVEN));
                    }
                }
                return Ok(None);
            }
            (None, _) => return Ok(None),
        }
    }
    Ok(has_value.then_some(row))
}

/// <https://tc39.es/ecma262/#sec-iterator.zip>
pub fn zip(vm: &mut Vm, args: Args) -> Completion {
    static STEP: Step = |vm, helper| Ok(next_row(vm, helper)?.map(|row| Array::from_values(vm, &row).into()));
    Zip::create(vm, args, &STEP, |vm, zip, inputs, padding| {
        let inputs = Iterable::require(vm, inputs.into())?.start(vm)?;
        while let Some(input) = inputs.step_value(vm)? {
            zip.add(vm, input).or_else(|throw| {
                // The list of inputs is closed last.
                let opened = std::mem::take(&mut zip.pairs);
                Sources::from_pairs(vm, &opened).close(vm, Err(throw)).map_err(|throw| inputs.abandon(vm, throw))
            })?;
        }
        let pads = Sources::new(vm, 1);
        if let Some(padding) = padding {
            let record = Iterable::require(vm, padding.into())?.start(vm)?;
            pads.open(vm, 0, record);
        }
        for _ in 0..zip.pairs.len() / 2 {
            let pad = pads.step(vm, 0)?;
            zip.extras.push(vm, pad.unwrap_or(Value::UNDEFINED));
        }
        pads.close(vm, Ok(()))
    })
}

/// <https://tc39.es/ecma262/#sec-iterator.zipkeyed>
pub fn zip_keyed(vm: &mut Vm, args: Args) -> Completion {
    static STEP: Step = |vm, helper| {
        let Some(row) = next_row(vm, helper)? else { return Ok(None) };
        let (result, extras) = (Object::with_prototype(vm, None), list_of(helper));
        for (key, &value) in extras.iter(row.len()..extras.capacity()).flatten().zip(row.iter()) {
            let key = key.to_property_key(vm)?;
            result.create_data_property(vm, key, value)?;
        }
        Ok(Some(result.into()))
    };
    Zip::create(vm, args, &STEP, |vm, zip, inputs, padding| {
        let mut keys = Keys::default();
        inputs.for_each_enumerable(
            vm,
            |_| true,
            |vm, key, input| {
                if input.is_undefined() {
                    return Ok(());
                }
                keys.push(vm, key);
                zip.add(vm, input)
            },
        )?;
        for key in keys.iter() {
            let pad = padding.map_or(Ok(Value::UNDEFINED), |padding| padding.get(vm, key))?;
            zip.extras.push(vm, pad);
        }
        for key in keys.iter() {
            let key = key.to_value(vm);
            zip.extras.push(vm, key);
        }
        Ok(())
    })
}
