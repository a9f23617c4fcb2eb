//! Stack traces, in the format that V8 has made customary.

use std::fmt::{self, Display};

use camshaft_heap::Gc;

use crate::stack::Activation;
use crate::{Builtin, Function, JsString, List, Location, Object, Store, Value, Vm, traced};

#[derive(Clone)]
pub struct StackFrame {
    /// Empty for a script or an anonymous function.
    pub function: String,
    pub is_construct: bool,
    pub location: Location,
}

impl Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.function.as_str(), self.is_construct) {
            ("", false) => write!(f, "at {}", self.location),
            (name, false) => write!(f, "at {name} ({})", self.location),
            ("", true) => write!(f, "at new <anonymous> ({})", self.location),
            (name, true) => write!(f, "at new {name} ({})", self.location),
        }
    }
}

impl Activation {
    pub(crate) fn describe(&self) -> StackFrame {
        StackFrame {
            function: self.code.literal.name.to_string(),
            // A coroutine is resumed as if by `new`.
            is_construct: self.is_construct && self.code.literal.is_constructor(),
            location: self.location(),
        }
    }
}

traced! {
    /// The calls that were running at some moment, innermost first.
    #[derive(Clone, Copy)]
    pub struct CallStack {
        /// For each call its code, its offset, and whether it is a `new`.
        calls: Gc<Store>,
    }
}

impl CallStack {
    /// As many calls as `Error.stackTraceLimit` says, or `None` if that is not a number. If there is a function `below`,
    /// its innermost call and all that came after it are left out.
    pub fn capture(vm: &mut Vm, below: Option<Gc<Function>>) -> Option<CallStack> {
        const USUAL_LIMIT: usize = 10;
        let error = vm.builtin(Builtin::Error);
        let limit = vm.peek(error, vm.names.stack_trace_limit)?.as_number()?;
        let mut activations = vm.visible_activations();
        if let Some(function) = below {
            activations.find(|activation| activation.code == function.code);
        }
        let mut calls = List::with_capacity(vm, 3 * (limit as usize).min(USUAL_LIMIT));
        for Activation { code, offset, is_construct } in activations.take(limit as usize) {
            [code.into(), offset.into(), is_construct.into()].into_iter().for_each(|part: Value| calls.push(vm, part));
        }
        Some(CallStack { calls: calls.into_store(vm) })
    }

    pub fn frames(self) -> impl Iterator<Item = StackFrame> {
        (0..self.calls.capacity()).step_by(3).filter_map(move |at| {
            let (code, offset) = (self.calls.get_cell(at)?, self.calls.get(at + 1)?.as_array_index()?);
            Some(Activation { code, offset, is_construct: self.calls.get(at + 2)?.to_boolean() }.describe())
        })
    }

    /// The text of an error's `stack`.
    pub fn format(self, vm: &mut Vm, error: Gc<Object>) -> Gc<JsString> {
        let default_name = vm.literal("Error");
        let mut text = vm.name_and_message(error, Some(default_name));
        self.frames().for_each(|frame| text.push_str(&format!("\n    {frame}")));
        JsString::new(vm, text.chars())
    }
}
