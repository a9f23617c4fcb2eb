//! One walk over the graph, which follows the contents of the candidates and the branches that those decide.

use std::rc::Rc;

use camshaft_abi::cell::{Header, ShapeId};
use camshaft_abi::deopt::Representation;
use camshaft_abi::layout::store;
use camshaft_abi::value::HOLE;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::ir::{BlockId, Condition, Graph, Inputs, Node, NodeId, Op, Type};
use crate::passes::{decide, fold};

#[derive(Clone, Copy)]
pub struct Field {
    pub offset: i32,
    /// As it was before it was boxed.
    pub value: NodeId,
    pub is_integer: bool,
}

#[derive(Clone)]
pub struct Object {
    pub header: u64,
    /// The rest are zero.
    pub fields: SmallVec<[Field; 4]>,
}

impl Object {
    fn get(&self, offset: i32) -> Option<NodeId> {
        self.fields.iter().find(|field| field.offset == offset).map(|field| field.value)
    }

    fn set(&mut self, field: Field) {
        match self.fields.iter_mut().find(|each| each.offset == field.offset) {
            Some(old) => *old = field,
            None => self.fields.push(field),
        }
    }
}

/// The candidates at some point, by their index. One is absent unless every path to there has allocated it.
pub type Objects = Rc<Vec<Option<Rc<Object>>>>;

#[derive(Clone, Copy)]
pub enum StateHolder {
    Node(NodeId),
    Loop(BlockId),
}

#[derive(Default)]
pub struct Findings {
    /// The nodes that go, each with what stands for it.
    pub removed: HashMap<NodeId, NodeId>,
    /// The loads that find a value which is not virtual.
    pub loads: Vec<(NodeId, NodeId)>,
    pub phis: Vec<NodeId>,
    pub states: Vec<(StateHolder, Objects)>,
    pub decided: Vec<(BlockId, bool)>,
}

/// What is kept from round to round.
pub struct Walk {
    /// The candidates that have not been seen to escape, with their indices.
    indices: HashMap<NodeId, usize>,
    candidates: Vec<NodeId>,
    /// The fields that each loop has been seen to change, by candidate and offset, and whether each is an integer.
    loop_fields: HashMap<BlockId, Vec<(usize, i32, bool)>>,
}

impl Walk {
    pub fn new(candidates: Vec<NodeId>) -> Walk {
        Walk { indices: candidates.iter().copied().zip(0..).collect(), candidates, loop_fields: HashMap::new() }
    }

    pub fn has_candidates(&self) -> bool {
        !self.indices.is_empty()
    }

    pub fn virtuals(&self) -> impl Iterator<Item = NodeId> {
        self.indices.keys().copied()
    }

    pub fn is_virtual(&self, id: NodeId) -> bool {
        self.indices.contains_key(&id)
    }

    pub fn object<'a>(&self, objects: &'a Objects, id: NodeId) -> &'a Object {
        objects[self.indices[&id]].as_ref().expect("an allocation comes before its uses")
    }

    /// Gives `None` if the round has learned something that makes its own findings wrong.
    pub fn round(&mut self, graph: &mut Graph) -> Option<Findings> {
        let mut round = Round {
            objects: Rc::new(vec![None; self.candidates.len()]),
            aliases: (0..graph.nodes.len() as u32).map(NodeId).collect(),
            at_end: vec![None; graph.blocks.len()],
            at_header: HashMap::new(),
            untaken: HashSet::new(),
            findings: Findings::default(),
            is_wrong: false,
            walk: self,
            graph,
        };
        (0..round.graph.order.len()).for_each(|position| round.visit_block(round.graph.order[position]));
        (!round.is_wrong).then_some(round.findings)
    }
}

struct Round<'a> {
    walk: &'a mut Walk,
    graph: &'a mut Graph,
    objects: Objects,
    /// The value that each node is known to give, perhaps before boxing.
    aliases: Vec<NodeId>,
    /// `None` for a block that is not reached.
    at_end: Vec<Option<Objects>>,
    at_header: HashMap<BlockId, Objects>,
    /// The sides of branches that have been decided the other way.
    untaken: HashSet<BlockId>,
    findings: Findings,
    is_wrong: bool,
}

impl Round<'_> {
    fn resolve(&self, id: NodeId) -> NodeId {
        self.aliases.get(id.index()).copied().unwrap_or(id)
    }

    fn escape(&mut self, value: NodeId) {
        if let Some(index) = self.walk.indices.remove(&value) {
            self.is_wrong = true;
            self.objects[index]
                .clone()
                .iter()
                .flat_map(|object| &object.fields)
                .for_each(|field| self.escape(field.value));
        }
    }

    fn remove(&mut self, id: NodeId, replacement: NodeId) {
        self.aliases[id.index()] = replacement;
        self.findings.removed.insert(id, replacement);
    }

    fn alias(&mut self, id: NodeId, value: NodeId) {
        self.aliases[id.index()] = value;
        if self.walk.is_virtual(value) {
            self.remove(id, value);
        }
    }

    fn object_mut(&mut self, index: usize) -> &mut Object {
        Rc::make_mut(Rc::make_mut(&mut self.objects)[index].as_mut().expect("an allocation comes before its uses"))
    }

    fn visit_block(&mut self, block: BlockId) {
        let predecessors = self.graph[block].predecessors.iter();
        let edges: SmallVec<[(usize, Objects); 2]> = predecessors
            .enumerate()
            .filter_map(|(edge, from)| Some((edge, self.at_end[from.index()].clone()?)))
            .collect();
        if block != Graph::ENTRY && (edges.is_empty() || self.untaken.contains(&block)) {
            return;
        } else if let Some((_, first)) = edges.first() {
            self.objects = first.clone();
            self.findings
                .states
                .extend(self.graph[block].entry_state.map(|_| (StateHolder::Loop(block), first.clone())));
            if self.graph[block].is_loop_header { self.enter_loop(block) } else { self.merge(block, &edges) }
        }
        (0..self.graph[block].nodes.len()).for_each(|index| self.visit(self.graph[block].nodes[index]));
        self.at_end[block.index()] = Some(self.objects.clone());
        if let [header] = self.graph[block].successors[..]
            && let Some(at_header) = self.at_header.get(&header).cloned()
        {
            self.close_loop(header, &at_header);
        }
    }

    /// A phi that starts with the same input on every edge.
    fn new_phi(&mut self, block: BlockId, first: NodeId) -> NodeId {
        let inputs: Inputs = self.graph[block].predecessors.iter().map(|_| first).collect();
        let phi = self.graph.insert(self.graph.node(block, Op::Phi, &inputs, None));
        self.escape(first);
        self.findings.phis.push(phi);
        phi
    }

    fn merge(&mut self, block: BlockId, edges: &[(usize, Objects)]) {
        for phi in self.graph[block].phis.clone() {
            let inputs: Inputs = edges.iter().map(|&(edge, _)| self.resolve(self.graph[phi].inputs[edge])).collect();
            if inputs.iter().all(|&input| input == inputs[0]) {
                self.alias(phi, inputs[0]);
            } else {
                inputs.into_iter().for_each(|input| self.escape(input));
            }
        }
        let hole = self.graph.immediate(HOLE);
        for index in
            (0..self.objects.len()).filter(|_| edges[1..].iter().any(|(_, other)| !Rc::ptr_eq(other, &edges[0].1)))
        {
            let Some(versions) =
                edges.iter().map(|(_, objects)| objects[index].as_ref()).collect::<Option<SmallVec<[_; 4]>>>()
            else {
                Rc::make_mut(&mut self.objects)[index] = None;
                continue;
            };
            if versions.iter().any(|other| other.header != versions[0].header) {
                self.escape(self.walk.candidates[index]);
            }
            if !self.walk.is_virtual(self.walk.candidates[index])
                || versions.iter().all(|other| Rc::ptr_eq(other, versions[0]))
            {
                continue;
            }
            let mut fields: Vec<Field> = versions.iter().flat_map(|version| version.fields.iter().copied()).collect();
            fields.sort_by_key(|field| field.offset);
            fields.dedup_by_key(|field| field.offset);
            for field in fields {
                let values: Inputs = versions.iter().map(|version| version.get(field.offset).unwrap_or(hole)).collect();
                if values.iter().any(|&value| value != values[0]) {
                    let phi = self.new_phi(block, values[0]);
                    for (&(edge, _), value) in edges.iter().zip(values) {
                        self.graph[phi].inputs[edge] = value;
                        self.escape(value);
                    }
                    self.object_mut(index).set(Field { value: phi, ..field });
                }
            }
        }
    }

    fn enter_loop(&mut self, header: BlockId) {
        self.graph[header]
            .phis
            .clone()
            .into_iter()
            .for_each(|phi| self.escape(self.resolve(self.graph[phi].inputs[0])));
        for (index, offset, is_integer) in self.walk.loop_fields.get(&header).cloned().unwrap_or_default() {
            if let Some(object) =
                self.objects[index].as_ref().filter(|_| self.walk.is_virtual(self.walk.candidates[index]))
            {
                let first = object.get(offset).unwrap_or_else(|| self.graph.immediate(HOLE));
                let value = self.new_phi(header, first);
                self.object_mut(index).set(Field { offset, value, is_integer });
            }
        }
        self.at_header.insert(header, self.objects.clone());
    }

    fn close_loop(&mut self, header: BlockId, at_header: &Objects) {
        self.graph[header]
            .phis
            .clone()
            .into_iter()
            .for_each(|phi| self.escape(self.resolve(self.graph[phi].inputs[1])));
        for (index, (before, after)) in at_header.iter().zip(self.objects.clone().iter()).enumerate() {
            let Some((before, after)) = before.as_ref().zip(after.as_ref()) else { continue };
            if before.header != after.header {
                self.escape(self.walk.candidates[index]);
            }
            for &Field { offset, value, is_integer } in &after.fields {
                let (first, changed) = (before.get(offset), self.walk.loop_fields.entry(header).or_default());
                if !self.walk.indices.contains_key(&self.walk.candidates[index])
                    || first == Some(value) && !changed.contains(&(index, offset, is_integer))
                {
                    continue;
                }
                match first.filter(|_| changed.contains(&(index, offset, is_integer))) {
                    Some(phi) => self.graph[phi].inputs[1] = value,
                    None => {
                        changed.push((index, offset, is_integer));
                        self.is_wrong = true;
                    }
                }
                self.escape(value);
            }
        }
    }

    fn visit(&mut self, id: NodeId) {
        let (op, has_state) = (self.graph[id].op, self.graph[id].state.is_some());
        let inputs: Inputs = self.graph[id].inputs.iter().map(|&input| self.resolve(input)).collect();
        self.findings.states.extend(has_state.then(|| (StateHolder::Node(id), self.objects.clone())));
        let is_understood = match (op, inputs.first().and_then(|first| self.walk.indices.get(first))) {
            (Op::Allocate { header, .. }, _) => self.walk.indices.get(&id).copied().map(|index| {
                Rc::make_mut(&mut self.objects)[index] = Some(Rc::new(Object { header, fields: SmallVec::new() }));
                self.remove(id, id);
            }),
            (Op::Refine(..), None) if self.graph.bits(inputs[0]).is_some() => {
                self.aliases[id.index()] = inputs[0];
                Some(())
            }
            (Op::ToTagged, _) | (Op::HoleToUndefined | Op::Refine(..), Some(_)) => {
                self.alias(id, inputs[0]);
                Some(())
            }
            (Op::Guard(condition, ..) | Op::Test(condition, _) | Op::Branch(condition), _) => {
                self.ask(id, condition, &inputs)
            }
            (_, Some(&index)) => self.access(id, index, &inputs),
            _ => self.fold_constants(id, &inputs),
        };
        if is_understood.is_none() {
            inputs.into_iter().for_each(|input| self.escape(input));
        }
    }

    /// An index may be computed from a length that is only now known.
    fn fold_constants(&mut self, id: NodeId, inputs: &Inputs) -> Option<()> {
        let is_integer_op = matches!(self.graph[id].op, Op::Int(_) | Op::Checked(..) | Op::ToInt32(_));
        if is_integer_op && inputs.iter().all(|&input| self.graph.as_int32(input).is_some()) {
            let mut node = Node { inputs: inputs.clone(), ..self.graph[id] };
            self.aliases[id.index()] = fold(self.graph, &mut node)?;
        }
        None
    }

    fn ask(&mut self, id: NodeId, condition: Condition, inputs: &Inputs) -> Option<()> {
        let is_about_virtual = inputs.iter().any(|&input| self.walk.is_virtual(input));
        let header = self.walk.is_virtual(inputs[0]).then(|| self.walk.object(&self.objects, inputs[0]).header);
        let is_boxed = |&input: &NodeId| self.graph[input].representation == Representation::Tagged;
        let holds = match (condition, header) {
            // No other value can be an object that has not escaped.
            (Condition::Same | Condition::StrictlyEqual, _) if is_about_virtual => inputs[0] == inputs[1],
            (Condition::Same, _) if !inputs.iter().all(is_boxed) => return None,
            (Condition::HasShape(set), Some(header)) => self.graph[set].ids.contains(&ShapeId(header as u32)),
            (Condition::HasFlags(flags), Some(header)) => (header >> (8 * Header::FLAGS)) as u8 & flags != 0,
            (Condition::IsA(cell_type), Some(header)) => (header >> (8 * Header::TYPE)) as u8 == cell_type as u8,
            (Condition::SlotIsWatched(_) | Condition::IsApply, Some(_)) => false,
            _ if !is_about_virtual && *inputs == self.graph[id].inputs => return None,
            _ => decide(self.graph, condition, inputs)?,
        };
        match self.graph[id].op {
            Op::Guard(_, sense, _) if sense != holds => return None,
            Op::Guard(..) if is_about_virtual => {
                self.findings.removed.insert(id, if header.is_some() { inputs[0] } else { self.graph[id].inputs[0] });
                self.aliases[id.index()] = inputs[0];
            }
            Op::Guard(..) => self.aliases[id.index()] = inputs[0],
            Op::Test(_, sense) => {
                let answer = self.graph.boolean(sense == holds);
                self.remove(id, answer);
            }
            _ => {
                let block = self.graph[id].block;
                self.untaken.insert(self.graph[block].successors[usize::from(holds)]);
                self.findings.decided.push((block, holds));
            }
        }
        Some(())
    }

    /// A node whose first input is the candidate with this index.
    fn access(&mut self, id: NodeId, index: usize, inputs: &Inputs) -> Option<()> {
        let (node, object) = (&self.graph[id], self.walk.object(&self.objects, inputs[0]));
        let (offset, representation) = match node.op {
            Op::SetShape(set) => {
                let header = object.header >> 32 << 32 | u64::from(self.graph[set].ids[0].0);
                self.object_mut(index).header = header;
                self.remove(id, inputs[0]);
                return Some(());
            }
            Op::Load(access) | Op::Store(access, _) => (access.offset, access.representation),
            Op::LoadElement | Op::StoreElement(_) => {
                let position =
                    self.graph.as_int32(inputs[1]).filter(|&position| (position as u32) < object.header as u32)?;
                (store::VALUES + 8 * position, Representation::Tagged)
            }
            _ => return None,
        };
        if let (Op::Store(..) | Op::StoreElement(_), Some(&value)) = (node.op, inputs.last()) {
            self.object_mut(index).set(Field { offset, value, is_integer: representation == Representation::Int32 });
            self.remove(id, id);
            return Some(());
        }
        let (ty, word) = (node.ty, object.header as i32);
        let value = match object.get(offset) {
            Some(value) => value,
            None if offset == Header::LENGTH => self.graph.int32(word),
            None => self.graph.immediate(HOLE),
        };
        // A load in code that cannot run may find what its uses are not ready for.
        if !(self.graph[value].ty.is(ty | Type::INTERNAL) || self.graph[value].op == Op::Phi) {
            return None;
        }
        self.alias(id, value);
        self.findings.loads.extend((!self.walk.is_virtual(value)).then_some((id, value)));
        Some(())
    }
}
