//! A stable merge sort that finds the runs already in its input. Whatever the comparison answers, the result is a
//! permutation, and the comparison may throw.

use camshaft_runtime::*;

/// Shorter runs are extended to this by insertion.
const MIN_RUN: usize = 16;
/// When a merge takes this many items from one run, it searches for how many more it will.
const STREAK: usize = 8;

/// Sorts by `is_less(later, earlier)`, which is given the item that now comes later first.
pub fn merge_sort<T: Copy>(items: &mut [T], mut is_less: impl FnMut(T, T) -> Completion<bool>) -> Completion<()> {
    let (mut starts, mut spare, mut end) = (Vec::new(), Vec::new(), 0);
    while end < items.len() {
        let mut start = end;
        end += make_run(&mut items[start..], &mut is_less)?;
        // Each run left waiting is over twice as long as the next, which keeps the merges balanced.
        while let Some(previous) =
            starts.pop_if(|previous| end == items.len() || start - *previous <= 2 * (end - start))
        {
            merge(&mut items[previous..end], start - previous, &mut spare, &mut is_less)?;
            start = previous;
        }
        if end < items.len() {
            starts.push(start);
        }
    }
    Ok(())
}

/// Puts a prefix in order, and returns its length.
fn make_run<T: Copy>(items: &mut [T], is_less: &mut impl FnMut(T, T) -> Completion<bool>) -> Completion<usize> {
    let [first, second, ..] = *items else { return Ok(items.len()) };
    let (is_descending, mut length) = (is_less(second, first)?, 2);
    while length < items.len() && is_less(items[length], items[length - 1])? == is_descending {
        length += 1;
    }
    if is_descending {
        items[..length].reverse();
    }
    while length < items.len().min(MIN_RUN) {
        let item = items[length];
        let low = bisect(&items[..length], |other| Ok(!is_less(item, other)?))?;
        items.copy_within(low..length, low + 1);
        items[low] = item;
        length += 1;
    }
    Ok(length)
}

/// How many items at the start pass `test`, in about twice the logarithm of that many calls.
fn gallop<T: Copy>(items: &[T], mut test: impl FnMut(T) -> Completion<bool>) -> Completion<usize> {
    let (mut low, mut high) = (0, 0);
    while high < items.len() && test(items[high])? {
        (low, high) = (high + 1, 2 * high + 1);
    }
    Ok(low + bisect(&items[low..high.min(items.len())], test)?)
}

/// How many items at the start pass `test`, by halves.
#[inline]
fn bisect<T: Copy>(items: &[T], mut test: impl FnMut(T) -> Completion<bool>) -> Completion<usize> {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = std::hint::select_unpredictable(test(items[middle])?, (middle + 1, high), (low, middle));
    }
    Ok(low)
}

fn merge<T: Copy>(
    items: &mut [T],
    middle: usize,
    spare: &mut Vec<T>,
    is_less: &mut impl FnMut(T, T) -> Completion<bool>,
) -> Completion<()> {
    if !is_less(items[middle], items[middle - 1])? {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle && right < items.len() {
        let (old_left, old_right) = (left, right);
        for _ in 0..STREAK.min(middle - left).min(items.len() - right) {
            let takes_right = is_less(items[right], spare[left])?;
            items[left + right - middle] = std::hint::select_unpredictable(takes_right, items[right], spare[left]);
            right += usize::from(takes_right);
            left += usize::from(!takes_right);
        }
        if right == old_right {
            let count = gallop(&spare[left..], |item| Ok(!is_less(items[right], item)?))?;
            items[left + right - middle..][..count].copy_from_slice(&spare[left..][..count]);
            left += count;
        } else if left == old_left {
            let count = gallop(&items[right..], |item| is_less(item, spare[left]))?;
            items.copy_within(right..right + count, left + right - middle);
            right += count;
        }
    }
    items[left + right - middle..right].copy_from_slice(&spare[left..]);
    Ok(())
}

/// The comparison function that a sorting method was given, if any.
pub fn to_comparator(vm: &mut Vm, value: Value) -> Completion<Option<Gc<Object>>> {
    if value.is_undefined() || value.as_callable().is_some() {
        return Ok(value.as_callable());
    }
    let shown = vm.describe(value);
    Err(vm.type_error(format!("The comparison function must be either a function or undefined: {shown}")))
}

/// Sorts by a comparison function, or else as strings. `undefined` goes last.
///
/// <https://tc39.es/ecma262/#sec-comparearrayelements>
pub fn sort_values(vm: &mut Vm, values: &[Value], comparator: Option<Gc<Object>>) -> Completion<List> {
    let mut items: Vec<Value> = values.iter().copied().filter(|value| !value.is_undefined()).collect();
    if let Some(comparator) = comparator {
        merge_sort(&mut items, |a, b| is_ordered_by(vm, comparator, [a, b]))?;
    } else if items.len() > 1 {
        sort_as_text(vm, &mut items)?;
    }
    items.resize(values.len(), Value::UNDEFINED);
    // Until here the collector has seen the items only through `values`.
    let mut sorted = List::with_capacity(vm, items.len());
    items.into_iter().for_each(|item| sorted.push(vm, item));
    std::hint::black_box(values);
    Ok(sorted)
}

/// Whether a comparison function puts the first of a pair before the second.
#[inline(always)]
pub fn is_ordered_by(vm: &mut Vm, comparator: Gc<Object>, pair: [Value; 2]) -> Completion<bool> {
    // A native function has no poll of its own.
    vm.poll_interrupt()?;
    let order = comparator.call(vm, Value::UNDEFINED, &pair)?;
    order.as_smi().map_or_else(|| Ok(order.to_number(vm)? < 0.0), |order| Ok(order < 0))
}

/// The first characters as a number, which is less only if the text is.
fn prefix(chars: Chars) -> u64 {
    let mut bytes = [0; 8];
    for (index, unit) in chars.iter().take(bytes.len()).enumerate() {
        if unit >= 0xFF {
            bytes[index..].fill(0xFF);
            break;
        }
        bytes[index] = unit as u8;
    }
    u64::from_be_bytes(bytes)
}

/// Sorts by prefixes first, which touches no string. Positions break their ties, so that the sort stays stable.
fn sort_as_text(vm: &mut Vm, items: &mut Vec<Value>) -> Completion<()> {
    let (mut texts, mut keys) = (List::with_capacity(vm, items.len()), Vec::with_capacity(items.len()));
    for (position, item) in items.iter().enumerate() {
        vm.poll_interrupt()?;
        let text = item.to_string(vm)?;
        texts.push(vm, text);
        keys.push((prefix(text.chars(vm)), position));
    }
    keys.sort_unstable();
    for tied in keys.chunk_by_mut(|a, b| a.0 == b.0) {
        merge_sort(tied, |(_, a), (_, b)| {
            vm.poll_interrupt()?;
            let (a, b) = (texts[a].to_string(vm)?, texts[b].to_string(vm)?);
            Ok(a.chars(vm) < b.chars(vm))
        })?;
    }
    *items = keys.iter().map(|&(_, position)| items[position]).collect();
    Ok(())
}
