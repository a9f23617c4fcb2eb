//! The readable form of a graph.

use std::fmt::{self, Display, Formatter};

use camshaft_abi::deopt::Representation;
use camshaft_abi::value;
use hashbrown::HashMap;

use super::{Call, Collection, FrameState, Graph, NodeId, Op};

impl Graph {
    /// Values are numbered in their order, and no address is shown, so that a listing is the same on every run.
    pub fn value_numbers(&self) -> HashMap<NodeId, usize> {
        self.scheduled().filter(|&id| self[id].op.has_result() || self[id].op.passes_input_on()).zip(0..).collect()
    }

    pub fn value_name(&self, numbers: &HashMap<NodeId, usize>, id: NodeId) -> String {
        match (numbers.get(&id), self.value(id)) {
            (Some(number), _) => format!("v{number}"),
            (None, Some(bits)) => match value::as_number(bits) {
                Some(number) => number.to_string(),
                None if bits | 1 == value::TRUE => (bits == value::TRUE).to_string(),
                None => format!("<{:?}>", self[id].ty),
            },
            (None, None) => "<raw>".into(),
        }
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let names = self.value_numbers();
        let position = |block| self.order.iter().position(|&each| each == block).unwrap_or_default();
        for (index, &id) in self.order.iter().enumerate() {
            let block = &self[id];
            writeln!(
                f,
                "b{index}:{}{}",
                if block.is_loop_header { " loop" } else { "" },
                if block.is_cold { " cold" } else { "" }
            )?;
            for &id in block.phis.iter().chain(&block.nodes) {
                let node = &self[id];
                match (names.get(&id), node.representation) {
                    (Some(name), Representation::Tagged) => write!(f, "  v{name}: {:?} = ", node.ty)?,
                    (Some(name), representation) => write!(f, "  v{name}: {representation:?} = ")?,
                    (None, _) => f.write_str("  ")?,
                }
                match node.op {
                    Op::Load(access) => write!(f, "Load(+{})", access.offset),
                    Op::Store(access, barrier) => write!(f, "Store(+{}, {barrier:?})", access.offset),
                    Op::Allocate { size, collection: Collection::Folded, .. } => write!(f, "Allocate({size}, Folded)"),
                    Op::Allocate { size, .. } => write!(f, "Allocate({size})"),
                    Op::Call(Call::Function { .. }) => f.write_str("Call"),
                    Op::Call(call) => write!(f, "{call:?}"),
                    op => write!(f, "{op:?}"),
                }?;
                for (index, &input) in node.inputs.iter().enumerate() {
                    f.write_str(if index == 0 { " " } else { ", " })?;
                    f.write_str(&self.value_name(&names, input))?;
                }
                if node.op.ends_block() {
                    block.successors.iter().try_for_each(|&successor| write!(f, " -> b{}", position(successor)))?;
                }
                if let Some(state) = node.state {
                    let FrameState { function, offset, objects, .. } = &self[state];
                    let unallocated =
                        if objects.is_empty() { String::new() } else { format!(", {} virtual", objects.len()) };
                    write!(f, "  [f{function} @{offset}{unallocated}]")?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
