//! What each node's machine code is for, in words, for a listing.

use camshaft_abi::deopt::Representation;
use camshaft_abi::frame;
use camshaft_bytecode::{Bytecode, Register};
use camshaft_masm::{Alu, Cond};
use hashbrown::HashMap;

use crate::ir::{Accept, Barrier, Call, Condition, Graph, NodeId, Op, Type};

pub struct Commentary<'a> {
    graph: &'a Graph,
    bytecode: &'a Bytecode,
    numbers: HashMap<NodeId, usize>,
}

fn verb(op: impl std::fmt::Debug) -> String {
    format!("{op:?}").to_lowercase()
}

impl<'a> Commentary<'a> {
    pub fn new(graph: &'a Graph, bytecode: &'a Bytecode) -> Commentary<'a> {
        Commentary { graph, bytecode, numbers: graph.value_numbers() }
    }

    /// A value keeps its name through checks and conversions. Any but a parameter has the one in the graph's listing.
    fn name(&self, id: NodeId) -> String {
        let node = &self.graph[self.graph.unguarded(id)];
        match node.op {
            Op::FrameSlot(frame::CALLEE) => "the callee".into(),
            Op::FrameSlot(offset) => self.bytecode.name_of(Register::from_word(offset / 8)),
            Op::ToTagged | Op::BoxDouble | Op::ToInt32(_) | Op::ToFloat64(_) | Op::Flatten => self.name(node.inputs[0]),
            _ => self.graph.value_name(&self.numbers, self.graph.unguarded(id)),
        }
    }

    pub fn on(&self, id: NodeId) -> String {
        use Op::*;
        let (node, result) = (&self.graph[id], self.name(id));
        let inputs: Vec<String> = node.inputs.iter().map(|&input| self.name(input)).collect();
        let [a, b, c] = [0, 1, 2].map(|index| inputs.get(index).map_or("", String::as_str));
        let barrier = |barrier| if barrier == Barrier::Needed { ", with write barrier" } else { "" };
        let giving = |action: String| format!("{result} = {action}");
        match node.op {
            Constant(_) | FrameSlot(_) => format!("load {result}"),
            ToTagged | BoxDouble if node.ty == Type::SMI => format!("box {a} as a Smi"),
            ToTagged | BoxDouble => format!("box {a}"),
            ToInt32(_) if node.state.is_none() => format!("unbox {a}"),
            ToInt32(Accept::Smi) if self.graph[node.inputs[0]].representation == Representation::Tagged => {
                format!("check {a} is Smi, and unbox it")
            }
            ToInt32(_) => format!("check {a} is an integer"),
            ToFloat64(_) if node.state.is_none() => format!("convert {a} to a double"),
            ToFloat64(_) => format!("check {a} is a Number, and unbox it"),
            Truncate(_) => giving(format!("truncate {a} to 32 bits")),
            Checked(Alu::Add, _) => giving(format!("add {a} and {b} with overflow check")),
            Checked(op, _) => giving(format!("{} {a}, {b} with overflow check", verb(op))),
            Int(op) => giving(format!("{} {a}, {b}", verb(op))),
            Float(op) => giving(format!("{} {a}, {b} as doubles", verb(op))),
            Test(condition, sense) => giving(format!("whether {}", question(condition, sense, a, b))),
            Guard(condition, sense, _) => format!("check {}", question(condition, sense, a, b)),
            Branch(condition) => format!("branch on whether {}", question(condition, true, a, b)),
            Poll => "poll for an interrupt".into(),
            Load(access) => giving(format!("load from {a} at +{}", access.offset)),
            Store(access, kind) => format!("store {b} in {a} at +{}{}", access.offset, barrier(kind)),
            SetShape(_) => format!("give {a} its new map"),
            LoadElement | LoadTyped(_) => giving(format!("load {a}[{b}]")),
            StoreElement(kind) => format!("store {c} in {a}[{b}]{}", barrier(kind)),
            StoreTyped(_) => format!("store {c} in {a}[{b}]"),
            Allocate { size, .. } => giving(format!("allocate {size} bytes")),
            Pass(_) => format!("pass {a}"),
            Call(self::Call::Function { .. } | self::Call::Forwarding) => giving(format!("call {a}")),
            Call(self::Call::SlowPath(opcode)) => giving(format!("the generic {opcode:?}")),
            Jump => "jump".into(),
            Return => format!("epilogue: return {a}"),
            Deoptimize(reason) => format!("leave: {}", reason.as_str()),
            op if op.has_result() => giving(op.applied_to(&inputs)),
            op => op.applied_to(&inputs),
        }
    }
}

fn question(condition: Condition, sense: bool, a: &str, b: &str) -> String {
    use Condition::*;
    let predicate = match condition {
        Int(Cond::Below) => format!("within the bounds 0 to {b}"),
        Smi => "Smi".into(),
        HasShape(_) => "of the expected map".into(),
        _ => return condition.applied_to(sense, &[a.into(), b.into()]),
    };
    format!("{a} is {}{predicate}", if sense { "" } else { "not " })
}
