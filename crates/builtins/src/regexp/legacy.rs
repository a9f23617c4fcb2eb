//! `RegExp.$1` and its kin: <https://github.com/tc39/proposal-regexp-legacy-features>

use camshaft_runtime::*;

use crate::construction::incompatible_receiver;
use crate::state::State;

traced! {
    /// Enough to find the last successful match again, so that one which nobody asks about copies no captures.
    #[derive(Clone, Copy)]
    pub struct LastMatch {
        pub program: Gc<RegExpProgram>,
        pub subject: Gc<JsString>,
        pub start: usize,
        /// The subject, until a program assigns another.
        pub input: Gc<JsString>,
    }
}

#[derive(Clone, Copy)]
pub enum Part {
    Capture(usize),
    LastCapture,
    Before,
    After,
}

macro_rules! legacy_getter {
    ($name:literal, $part:expr) => {
        crate::definitions::getter!($name, |vm, args| legacy::read(vm, args, $part))
    };
}
pub(super) use legacy_getter;

pub const fn input_accessor(name: &'static str) -> Definition {
    Definition::accessor(name, Some(Native::new("get input", 0, input)), Some(Native::new("set input", 1, set_input)))
}

fn last_match(vm: &mut Vm, args: Args) -> Completion<LastMatch> {
    if args.this() != vm.builtin(Builtin::RegExp).into() {
        return Err(incompatible_receiver(vm, args, "RegExp"));
    }
    if let Some(last) = vm.state::<State>().last_match {
        return Ok(last);
    }
    let (nothing, empty) = (Chars::Latin1(b""), vm.empty_string());
    Ok(LastMatch { program: RegExpProgram::new(vm, nothing, nothing)?, subject: empty, start: 0, input: empty })
}

pub fn read(vm: &mut Vm, args: Args, part: Part) -> Completion {
    let LastMatch { program, subject, start, .. } = last_match(vm, args)?;
    let (chars, count) = (subject.chars(vm), program.regexp.capture_count());
    program.search(vm, chars, start)?;
    let capture = |index| (index < count).then(|| vm.last_match().capture(index)).flatten().unwrap_or_default();
    let range = match part {
        Part::Capture(index) => capture(index),
        Part::LastCapture => capture((count - 1).max(1)),
        Part::Before => 0..capture(0).start,
        Part::After => capture(0).end..subject.len(),
    };
    Ok(subject.substring(vm, range).into())
}

fn input(vm: &mut Vm, args: Args) -> Completion {
    Ok(last_match(vm, args)?.input.into())
}

fn set_input(vm: &mut Vm, args: Args) -> Completion {
    let (last, input) = (last_match(vm, args)?, args.get(0).to_string(vm)?);
    vm.state::<State>().last_match.get_or_insert(last).input = input;
    Ok(Value::UNDEFINED)
}
