//! What the pre-parser remembers, so that compiling a function later reads none of the functions inside it.
//!
//! Two facts stand in for a skipped function: where it ends, and which outer variables it uses. The second is recorded
//! on the variables' side, by declaration position, so its size does not grow with the depth of nesting.

use std::sync::Arc;

use crate::ast::Signature;
use crate::context::Context;
use crate::scope::{OuterScope, VariableKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SummaryId(pub(crate) u32);

/// All that was read of a function before its parameters, from which parsing can resume.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub signature: Signature,
    /// The context around the function.
    pub context: Context,
    pub name_position: Option<u32>,
    pub parameters_position: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub head: Head,
    pub contains_eval: bool,
}

/// A variable of a pre-parsed function that an inner function uses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capture {
    pub position: u32,
    pub kind: VariableKind,
    pub is_assigned: bool,
}

/// The summaries of all pre-parsed functions of one source text. Both lists are in source order.
#[derive(Debug, Default)]
pub(crate) struct Summaries {
    pub functions: Vec<Summary>,
    pub captures: Vec<Capture>,
}

impl Summaries {
    /// The function whose parameters start at `position`.
    pub fn find(&self, position: u32) -> Option<SummaryId> {
        let index = self.functions.binary_search_by_key(&position, |summary| summary.head.parameters_position);
        index.ok().map(|index| SummaryId(index as u32))
    }

    pub fn get(&self, id: SummaryId) -> &Summary {
        &self.functions[id.0 as usize]
    }

    pub fn captures_within(&self, start: u32, end: u32) -> &[Capture] {
        let rest = &self.captures[self.captures.partition_point(|capture| capture.position < start)..];
        &rest[..rest.partition_point(|capture| capture.position < end)]
    }
}

/// A function that has been checked but not parsed, with all that [`parse_function`](crate::parse_function) needs
/// apart from the source text.
#[derive(Clone, Debug)]
pub struct LazyFunction {
    pub(crate) summaries: Arc<Summaries>,
    pub(crate) id: SummaryId,
    pub(crate) outer: Option<Arc<OuterScope>>,
    /// The earliest position, in the code around it, at which the function exists.
    pub(crate) created_at: u32,
}

/// A call that may be a direct `eval`, with all that the evaluated code can see from there.
#[derive(Clone, Debug)]
pub struct EvalScope {
    pub(crate) outer: Option<Arc<OuterScope>>,
    pub(crate) context: Context,
}
