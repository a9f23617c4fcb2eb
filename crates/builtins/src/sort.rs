//! A stable merge sort that finds the runs already in its input. Whatever the comparison answers, the result is a
//! permutation, and the comparison may throw.

use camshaft_runtime::*;

/// Shorter runs are extended to this by insertion.
const MIN_RUN: usize = 16;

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
        let (item, mut low, mut high) = (items[length], 0, length);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if is_less(item, items[middle])? { (low, middle) } else { (middle + 1, high) };
        }
        items.copy_within(low..length, low + 1);
        items[low] = item;
        length += 1;
    }
    Ok(length)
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
        let takes_right = is_less(items[right], spare[left])?;
        items[left + right - middle] = if takes_right { items[right] } else { spare[left] };
        right += usize::from(takes_right);
        left += usize::from(!takes_right);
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
    // Positions are sorted in place of the values, which stay where the collector sees them.
    let mut order: Vec<u32> = (0..values.len() as u32).filter(|&at| !values[at as usize].is_undefined()).collect();
    if let Some(comparator) = comparator {
        merge_sort(&mut order, |a, b| {
            let pair = [values[a as usize], values[b as usize]];
            Ok(comparator.call(vm, Value::UNDEFINED, &pair)?.to_number(vm)? < 0.0)
        })?;
    } else if order.len() > 1 {
        let mut texts = List::with_capacity(vm, values.len());
        for value in values {
            let text = value.to_string(vm)?;
            texts.push(vm, text);
        }
        merge_sort(&mut order, |a, b| {
            vm.poll_interrupt()?;
            let (a, b) = (texts[a as usize].to_string(vm)?, texts[b as usize].to_string(vm)?);
            Ok(a.chars(vm) < b.chars(vm))
        })?;
    }
    let mut sorted = List::with_capacity(vm, values.len());
    order.iter().for_each(|&at| sorted.push(vm, values[at as usize]));
    (order.len()..values.len()).for_each(|_| sorted.push(vm, Value::UNDEFINED));
    Ok(sorted)
}
