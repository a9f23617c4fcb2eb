//! The optimizer's graph: SSA values in basic blocks, with the frame states that guards and calls leave by.

mod edges;
mod effects;
mod notation;
mod op;
mod print;
mod types;
mod verify;

use std::ops::{Index, IndexMut};

use camshaft_abi::cell::ShapeId;
use camshaft_abi::deopt::{Destination, InlinedFunction, Representation};
use camshaft_abi::value;
use camshaft_masm::Alu;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

pub use effects::{Region, Regions, Role};
pub use op::{Accept, Access, Barrier, ByteOrder, Call, Condition, GcPoint, MinusZero, Op};
pub use types::Type;

use crate::Assumption;

macro_rules! ids {
    ($($name:ident in $arena:ident: $element:ty,)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$name> for Graph {
            type Output = $element;

            fn index(&self, id: $name) -> &$element {
                &self.$arena[id.index()]
            }
        }

        impl IndexMut<$name> for Graph {
            fn index_mut(&mut self, id: $name) -> &mut $element {
                &mut self.$arena[id.index()]
            }
        }
    )*};
}

ids! {
    NodeId in nodes: Node,
    BlockId in blocks: Block,
    StateId in states: FrameState,
    ShapeSetId in shape_sets: ShapeSet,
}

pub type Inputs = SmallVec<[NodeId; 4]>;

#[derive(Clone)]
pub struct Node {
    pub op: Op,
    pub inputs: Inputs,
    pub representation: Representation,
    pub ty: Type,
    pub state: Option<StateId>,
    /// Constants are in no block's list, and count as being in the entry.
    pub block: BlockId,
}

#[derive(Default)]
pub struct Block {
    pub phis: Vec<NodeId>,
    /// The last one leaves the block.
    pub nodes: Vec<NodeId>,
    /// A loop's header has two: the block before the loop, and the one with the back edge.
    pub predecessors: SmallVec<[BlockId; 2]>,
    /// No edge goes from a block with several successors to one with several predecessors.
    pub successors: SmallVec<[BlockId; 2]>,
    pub is_cold: bool,
    /// For a loop's header, the state on entry, unless guards may not be moved there.
    pub entry_state: Option<StateId>,
    pub is_loop_header: bool,
}

/// Where the interpreter goes on from a frame state.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Resume {
    /// At the instruction.
    Before,
    /// After it, with the result of the call that has this state.
    After,
    /// The same, and if the call throws, the code goes on with the hole as its result.
    AfterCatching,
    /// At a loop's head, for a guard that was moved there.
    BeforeLoop,
}

#[derive(Clone)]
pub struct FrameState {
    /// An index into the graph's functions.
    pub function: u32,
    pub offset: u32,
    pub resume: Resume,
    pub parent: Option<StateId>,
    /// As [`camshaft_abi::deopt::Site`] lists them. Only a state that is no parent has virtual objects.
    pub values: Vec<(Destination, NodeId)>,
    /// The allocation that each of those stands for.
    pub objects: Vec<NodeId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ShapeSet {
    /// Sorted.
    pub ids: SmallVec<[ShapeId; 4]>,
    pub ty: Type,
    /// What can change whether an object is in the set. Nothing can if all the shapes are stable.
    pub region: Region,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    pub states: Vec<FrameState>,
    pub shape_sets: Vec<ShapeSet>,
    /// Every block after its predecessors, back edges aside. The first is the entry.
    pub order: Vec<BlockId>,
    pub functions: Vec<InlinedFunction>,
    /// For each `Switch`: its first case, and for each case which successor it goes to. The default is the first.
    pub switch_tables: Vec<(i32, Vec<u32>)>,
    pub assumptions: Vec<Assumption>,
    /// What values that come from outside have been, where that is known.
    pub profiles: HashMap<NodeId, Type>,
    /// The checked sums that something has used other than by truncating them. Their types and ranges may have been
    /// relied on, so their checks stay even if no use does.
    observed: HashSet<NodeId>,
    /// Whether the phis have been given their representations.
    pub has_settled_phis: bool,
    constants: HashMap<(u64, Representation), NodeId>,
}

impl Graph {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn link(&mut self, from: BlockId, to: BlockId) {
        self[from].successors.push(to);
        self[to].predecessors.push(from);
    }

    /// A node that is in no block's list yet.
    pub fn node(&self, block: BlockId, op: Op, inputs: &[NodeId], state: Option<StateId>) -> Node {
        let (representation, ty) = op.result(self, inputs);
        Node { op, inputs: inputs.into(), representation, ty, state, block }
    }

    pub fn insert(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Adds a node to the end of its block.
    pub fn append(&mut self, node: Node) -> NodeId {
        let (block, id) = (node.block, self.insert(node));
        self[block].nodes.push(id);
        id
    }

    pub fn constant(&mut self, bits: u64, representation: Representation, ty: Type) -> NodeId {
        let next = NodeId(self.nodes.len() as u32);
        let id = *self.constants.entry((bits, representation)).or_insert(next);
        if id == next {
            self.insert(Node {
                op: Op::Constant(bits),
                inputs: Inputs::new(),
                representation,
                ty,
                state: None,
                block: Graph::ENTRY,
            });
        }
        id
    }

    pub fn int32(&mut self, integer: i32) -> NodeId {
        self.constant(u64::from(integer as u32), Representation::Int32, Type::SMI)
    }

    pub fn float64(&mut self, number: f64) -> NodeId {
        let number = if number.is_nan() { f64::NAN } else { number };
        self.constant(number.to_bits(), Representation::Float64, Type::of_immediate(value::box_number(number)))
    }

    pub fn boolean(&mut self, truth: bool) -> NodeId {
        self.constant(truth.into(), Representation::Boolean, Type::BOOLEAN)
    }

    pub fn raw(&mut self, bits: u64) -> NodeId {
        self.constant(bits, Representation::Raw, Type::NONE)
    }

    /// A tagged constant that is not a cell.
    pub fn immediate(&mut self, bits: u64) -> NodeId {
        self.constant(bits, Representation::Tagged, Type::of_immediate(bits))
    }

    /// The node itself, or the value that a chain of guards has passed on.
    pub fn unguarded(&self, mut id: NodeId) -> NodeId {
        while self[id].op.passes_input_on() {
            id = self[id].inputs[0];
        }
        id
    }

    /// A value's representation, unless it is a phi's and is still to be chosen.
    pub fn settled_representation(&self, id: NodeId) -> Option<Representation> {
        (self.has_settled_phis || self[id].op != Op::Phi).then_some(self[id].representation)
    }

    /// Whether a value needs no register or slot, because it is a constant or a virtual object.
    pub fn is_placeless(&self, id: NodeId) -> bool {
        matches!(self[self.unguarded(id)].op, Op::Constant(_) | Op::Virtual)
    }

    /// What was boxed, if `id` is a boxing that a deoptimization or a phi could do just as well.
    pub fn before_boxing(&self, id: NodeId) -> NodeId {
        if self[id].op == Op::ToTagged { self.before_boxing(self[id].inputs[0]) } else { id }
    }

    /// The bits of a constant, in its own representation.
    pub fn bits(&self, id: NodeId) -> Option<u64> {
        if let Op::Constant(bits) = self[self.unguarded(id)].op { Some(bits) } else { None }
    }

    /// A constant as a boxed value.
    pub fn value(&self, id: NodeId) -> Option<u64> {
        let bits = self.bits(id)?;
        match self[id].representation {
            Representation::Tagged => Some(bits),
            Representation::Int32 => Some(value::box_smi(bits as i32)),
            Representation::Boolean => Some(value::box_boolean(bits != 0)),
            Representation::Float64 => Some(value::box_number(f64::from_bits(bits))),
            Representation::Raw => None,
        }
    }

    pub fn as_int32(&self, id: NodeId) -> Option<i32> {
        value::as_smi(self.value(id)?)
    }

    pub fn shape_set(&mut self, set: ShapeSet) -> ShapeSetId {
        let known = self.shape_sets.iter().position(|each| *each == set);
        ShapeSetId(known.unwrap_or_else(|| {
            self.shape_sets.push(set);
            self.shape_sets.len() - 1
        }) as u32)
    }

    /// Visits a state's values, outermost frame first.
    pub fn for_each_value(&self, state: StateId, visit: &mut impl FnMut(Destination, NodeId)) {
        self[state].parent.inspect(|&parent| self.for_each_value(parent, visit));
        self[state].values.iter().for_each(|&(register, value)| visit(register, value));
    }

    /// Replaces every use of a node by what `replacement` gives for it.
    pub fn replace_uses(&mut self, replacement: impl Fn(NodeId) -> NodeId) {
        self.nodes.iter_mut().flat_map(|node| &mut node.inputs).for_each(|input| *input = replacement(*input));
        self.states.iter_mut().flat_map(|state| &mut state.values).for_each(|(_, value)| *value = replacement(*value));
    }

    /// Whether a node is a checked sum of which only the low 32 bits have been used.
    pub fn is_only_truncated(&self, id: NodeId) -> bool {
        matches!(self[id].op, Op::Checked(Alu::Add | Alu::Sub, _)) && !self.observed.contains(&id)
    }

    /// Notes a use of a value that is not a truncation. That also uses the terms of a sum.
    pub fn observe(&mut self, id: NodeId) {
        let mut pending: SmallVec<[NodeId; 8]> = SmallVec::from_elem(id, 1);
        while let Some(id) = pending.pop() {
            if self.is_only_truncated(id) {
                self.observed.insert(id);
                pending.extend_from_slice(&self[id].inputs);
            }
        }
    }

    /// The phis and then the other nodes of every block, in order.
    pub fn scheduled(&self) -> impl Iterator<Item = NodeId> {
        self.order.iter().flat_map(|&block| self[block].phis.iter().chain(&self[block].nodes)).copied()
    }

    /// The cells that were constants at any time. Facts about them may have been folded in.
    pub fn cells(&self) -> impl Iterator<Item = u64> {
        self.constants
            .keys()
            .filter(|&&(bits, representation)| representation == Representation::Tagged && value::is_cell(bits))
            .map(|&(bits, _)| bits)
    }

    pub fn shapes(&self) -> impl Iterator<Item = ShapeId> {
        self.shape_sets.iter().flat_map(|set| set.ids.iter().copied())
    }
}
