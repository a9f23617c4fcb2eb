//! The readable form of a graph. `docs/introspection.md` has its legend.

use std::fmt::{self, Display, Formatter};

use camshaft_abi::deopt::Representation;
use camshaft_abi::value;
use hashbrown::HashMap;

use super::{FrameState, Graph, NodeId, Op};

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
                    (Some(name), representation) => {
                        write!(f, "  v{name}: {} = ", format!("{representation:?}").to_lowercase())?
                    }
                    (None, _) => f.write_str("  ")?,
                }
                let inputs = Vec::from_iter(node.inputs.iter().map(|&input| self.value_name(&names, input)));
                f.write_str(&node.op.applied_to(&inputs))?;
                let targets = || block.successors.iter().map(|&successor| format!("b{}", position(successor)));
                match node.op {
                    Op::Branch(_) => write!(f, " -> {}", Vec::from_iter(targets()).join(" else "))?,
                    Op::Jump | Op::Switch(_) => write!(f, " -> {}", Vec::from_iter(targets()).join(", "))?,
                    _ => {}
                }
                if let Some(state) = node.state {
                    let FrameState { function, offset, objects, .. } = &self[state];
                    f.write_str("  [")?;
                    if let Op::Guard(.., reason) | Op::Deoptimize(reason) = node.op {
                        write!(f, "{}, ", reason.as_str())?;
                    }
                    write!(f, "f{function} @{offset}")?;
                    if !objects.is_empty() {
                        write!(f, ", {} virtual", objects.len())?;
                    }
                    f.write_str("]")?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
