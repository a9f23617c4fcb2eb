//! The readable forms of a function's tree and of its scopes.
//!
//! Both read the tree as an outline: each node expands to a line and the nodes under it. The walk keeps its
//! own stack, since operator chains nest without limit. An inner function is one entry, and has a listing of its own
//! when it is compiled.

mod expression;
mod outline;
mod scopes;
mod statement;

use std::fmt::{self, Write};

use crate::ast::{Code, Signature};
use crate::name::Name;
use crate::scope::{Location, ReferenceId, ScopeId, VariableId, VariableKind};
use crate::tree::{Program, Tree};
use outline::{Node, line};

/// Deeper lines say their depth instead, so that the listing of a long chain stays linear in size.
const MAX_INDENTATION: usize = 64;

/// The part of a tree that becomes one function's bytecode.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Program(Program<'a>),
    Function(Signature, &'a Code<'a>),
}

/// Where the bytecode generator has put a variable that has no slot.
#[derive(Clone, Copy)]
pub enum FrameHome {
    Receiver,
    Parameter(u32),
    Local(u32),
}

pub struct Listing<'a> {
    pub tree: &'a Tree<'a>,
    pub name: &'a str,
    pub subject: Subject<'a>,
    /// Gives `None` for a variable of code that is never reached.
    pub frame_home: &'a dyn Fn(VariableId) -> Option<FrameHome>,
}

impl<'a> Listing<'a> {
    pub fn write_tree(&self, out: &mut impl Write) -> fmt::Result {
        self.walk(|node, place| match node {
            Node::Line(label, _) => indented(out, ". ", place.depth, label),
            _ => Ok(()),
        })
    }

    fn root(&self) -> Node<'a> {
        let heading = |position: u32, is_strict: bool, rest: Vec<Node<'a>>| {
            let name = line(format!("NAME {:?}", self.name), []);
            line(
                format!("FUNC at {position}"),
                [name].into_iter().chain(is_strict.then(|| line("STRICT", []))).chain(rest),
            )
        };
        match self.subject {
            Subject::Program(Program { body, is_strict }) => heading(0, is_strict, vec![Node::block(body)]),
            Subject::Function(signature, code) => {
                let flags = [(signature.is_async, "ASYNC"), (signature.is_generator, "GENERATOR")];
                let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| line(flag.1, []));
                let body = match Node::block(code.body) {
                    Node::Scope(scope, statements) if scope == code.scope => statements,
                    separate => vec![separate],
                };
                let contents = flags.chain(self.parameters(code)).chain(body).collect();
                heading(
                    self.tree.scopes[code.scope].start,
                    signature.is_strict,
                    vec![Node::Scope(code.scope, contents)],
                )
            }
        }
    }

    fn quoted(&self, name: Name) -> String {
        format!("{:?}", self.tree.names.display(name))
    }

    fn location(&self, id: VariableId) -> String {
        match (self.tree.scopes[id].location, (self.frame_home)(id)) {
            (Location::Slot(slot), _) => format!("context[{slot}]"),
            (Location::External, _) => "by name".into(),
            (Location::Register, Some(FrameHome::Receiver)) => "receiver".into(),
            (Location::Register, Some(FrameHome::Parameter(index))) => format!("parameter[{index}]"),
            (Location::Register, Some(FrameHome::Local(index))) => format!("local[{index}]"),
            (Location::Register, None) => "unallocated".into(),
        }
    }

    /// A variable's location, mode and name.
    fn variable(&self, id: VariableId) -> String {
        let variable = &self.tree.scopes[id];
        format!("{} (mode = {}) {}", self.location(id), mode(variable.kind), self.quoted(variable.name))
    }

    /// A use in `scope`. A dynamic one searches `with` objects and `eval` variables before the place that is shown.
    fn proxy(&self, id: ReferenceId, scope: ScopeId) -> String {
        let reference = &self.tree.scopes[id];
        let search = if self.tree.scopes.dynamic_depth(scope, id).is_some() { "dynamic, else " } else { "" };
        match reference.variable.filter(|&variable| self.tree.scopes[variable].location != Location::External) {
            Some(variable) => format!("VAR PROXY {search}{}", self.variable(variable)),
            None => format!("VAR PROXY {search}global {}", self.quoted(reference.name)),
        }
    }
}

fn mode(kind: VariableKind) -> &'static str {
    use VariableKind::*;
    match kind {
        Var | Function | Parameter | CatchParameter | Arguments => "VAR",
        Let | LexicalFunction => "LET",
        Const | SelfName | This | NewTarget | HomeObject | Callee | PrivateName => "CONST",
        Import => "IMPORT",
        Hidden => "TEMPORARY",
    }
}

fn indented(out: &mut impl Write, unit: &str, depth: usize, text: &str) -> fmt::Result {
    out.write_str(&unit.repeat(depth.min(MAX_INDENTATION)))?;
    if depth > MAX_INDENTATION {
        write!(out, "(depth {depth}) ")?;
    }
    writeln!(out, "{text}")
}

/// Spells the name of a variant as the listings do: `ShiftLeft` is `SHIFT_LEFT`.
fn keyword(variant: impl fmt::Debug) -> String {
    let mut keyword = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !keyword.is_empty() {
            keyword.push('_');
        }
        keyword.push(letter.to_ascii_uppercase());
    }
    keyword
}
