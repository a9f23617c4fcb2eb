//! Emits bytecode from a [`Tree`].

use std::collections::HashMap;
use std::ops::Range;

use super::{Op, Pc, Program, Register};
use crate::class_table::ClassTable;
use crate::next_set::{BUCKET_COUNT, NextSet};
use crate::tree::{Direction, Kind, Node, Quantifier, Set, Tree, UNBOUNDED};

/// With fewer alternatives, a chain of guarded forks is as fast as a table.
const MIN_SWITCH_ALTERNATIVES: usize = 4;

pub fn emit(tree: &Tree) -> Program {
    let program = Program {
        capture_count: tree.capture_count,
        register_count: tree.capture_count * 2,
        pairs: tree.reads_pairs(),
        ..Program::default()
    };
    let mut emitter = Emitter { tree, program, class_indices: HashMap::new() };
    emitter.node(&tree.root, Context { direction: Direction::Forward, follow: NextSet::ALL, unconditional: true });
    emitter.push(Op::Accept);
    thread_jumps(&mut emitter.program.ops);
    emitter.program
}

/// Saves a dispatch by replacing a jump with its target, where that never falls through.
fn thread_jumps(ops: &mut [Op]) {
    for pc in (0..ops.len()).rev() {
        if let Op::Jump(target) = ops[pc]
            && let op @ (Op::Jump(_) | Op::Fork { .. } | Op::Accept) = ops[target as usize]
        {
            ops[pc] = op;
        }
    }
}

/// What surrounds a node.
#[derive(Clone, Copy)]
struct Context {
    direction: Direction,
    /// What may be next after the node.
    follow: NextSet,
    /// Every match passes through the node exactly once.
    unconditional: bool,
}

impl Context {
    /// What may be next before `node`. Nothing is known in a lookbehind, which moves away from what is next.
    fn first(&self, node: &Node) -> NextSet {
        if self.direction == Direction::Forward { node.facts.first(self.follow) } else { NextSet::ALL }
    }
}

/// Its larger methods stay out of line, so that a level of nesting costs only the stack of the kinds that it has.
struct Emitter<'a> {
    tree: &'a Tree,
    program: Program,
    class_indices: HashMap<&'a Set, u32>,
}

impl<'a> Emitter<'a> {
    fn pc(&self) -> Pc {
        self.program.ops.len() as Pc
    }

    fn push(&mut self, op: Op) {
        self.program.ops.push(op);
    }

    /// Leaves room for an instruction whose target is not yet known.
    fn reserve(&mut self) -> Pc {
        self.push(Op::Accept);
        self.pc() - 1
    }

    fn fill(&mut self, reserved: Pc, op: Op) {
        self.program.ops[reserved as usize] = op;
    }

    fn registers(&mut self, count: u32) -> Register {
        self.program.register_count += count;
        self.program.register_count - count
    }

    #[inline(never)]
    fn class(&mut self, set: &'a Set) -> u32 {
        *self.class_indices.entry(set).or_insert_with(|| {
            self.program.classes.push(ClassTable::new(set, self.tree.encoding));
            self.program.classes.len() as u32 - 1
        })
    }

    fn guard(&mut self, next: NextSet) -> u32 {
        self.program.guards.push(next);
        self.program.guards.len() as u32 - 1
    }

    fn fork(&mut self, preferred: (Pc, NextSet), fallback: (Pc, NextSet)) -> Op {
        let guards = self.guard(preferred.1);
        self.guard(fallback.1);
        Op::Fork { preferred: preferred.0, fallback: fallback.0, guards }
    }

    fn node(&mut self, node: &'a Node, context: Context) {
        let direction = context.direction;
        match node.kind {
            Kind::Set(ref set) => self.set(set, direction),
            Kind::Sequence(ref nodes) if direction == Direction::Forward => self.sequence(nodes, context),
            Kind::Sequence(ref nodes) => nodes.iter().rev().for_each(|node| self.node(node, context)),
            Kind::Alternation(ref nodes) => self.alternation(nodes, Context { unconditional: false, ..context }),
            Kind::Assertion(assertion) => self.push(Op::Assert(assertion)),
            Kind::Capture { group, ref body } => self.capture(group, body, context),
            Kind::Look { direction, negated, ref body } => {
                let unconditional = context.unconditional && !negated;
                self.look(negated, body, Context { direction, follow: NextSet::ALL, unconditional });
            }
            Kind::BackReference { group, folding } => self.push(Op::BackReference { group, direction, folding }),
            Kind::Repeat { quantifier, ref groups, ref body } => match &body.kind {
                Kind::Set(set) if direction == Direction::Forward => {
                    self.class_loop(quantifier, set, body.facts.consumes, context.follow);
                }
                _ => self.general_loop(quantifier, groups, body, context),
            },
        }
    }

    fn set(&mut self, set: &'a Set, direction: Direction) {
        let op = match (direction, set.pairs, set.chars.exactly(), set.chars.exactly()) {
            (Direction::Backward, ..) => Op::ClassBackward { class: self.class(set) },
            (_, false, Some([unit]), _) => Op::Unit(unit as u16),
            (_, false, _, Some([a, b])) => Op::EitherUnit(a as u16, b as u16),
            _ => Op::Class { class: self.class(set) },
        };
        self.push(op);
    }

    #[inline(never)]
    fn sequence(&mut self, nodes: &'a [Node], context: Context) {
        let mut follows = vec![context.follow; nodes.len()];
        for index in (1..nodes.len()).rev() {
            follows[index - 1] = nodes[index].facts.first(follows[index]);
        }
        let mut index = 0;
        for chunk in nodes.chunk_by(|a, b| a.as_unit().is_some() && b.as_unit().is_some()) {
            if let [node] = chunk {
                self.node(node, Context { follow: follows[index], ..context });
            } else {
                self.push(Op::Literal { start: self.program.literals.len() as u32, length: chunk.len() as u32 });
                self.program.literals.extend(chunk.iter().filter_map(Node::as_unit));
            }
            index += chunk.len();
        }
    }

    #[inline(never)]
    fn alternation(&mut self, nodes: &'a [Node], context: Context) {
        let switch =
            (nodes.len() >= MIN_SWITCH_ALTERNATIVES && context.direction == Direction::Forward).then(|| self.reserve());
        // Each alternative is a fork, its body and a jump to the end, but the last is only its body.
        let mut entries = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            entries.push(self.pc());
            if index + 1 == nodes.len() {
                self.node(node, context);
            } else {
                self.reserve();
                self.node(node, context);
                self.reserve();
            }
        }
        let end = self.pc();
        let last = nodes.len() - 1;
        let mut table = switch.map(|_| vec![entries[last]; BUCKET_COUNT]);
        let mut later = context.first(&nodes[last]);
        for index in (0..last).rev() {
            let (entry, next_entry, first) = (entries[index], entries[index + 1], context.first(&nodes[index]));
            let fork = self.fork((entry + 1, first), (next_entry, later));
            self.fill(entry, fork);
            self.fill(next_entry - 1, Op::Jump(end));
            if let Some(table) = &mut table {
                first
                    .buckets()
                    .for_each(|bucket| table[bucket] = if later.contains(bucket) { entry } else { entry + 1 });
            }
            later = later | first;
        }
        if let Some((switch, table)) = switch.zip(table) {
            self.fill(switch, Op::Switch { start: self.program.switches.len() as u32 });
            self.program.switches.extend(table);
        }
    }

    fn capture(&mut self, group: u32, body: &'a Node, context: Context) {
        // Only a back reference could see what a failed path left in the registers.
        let save = if context.unconditional && !self.tree.has_back_references { Op::Overwrite } else { Op::Save };
        let backward = u32::from(context.direction == Direction::Backward);
        self.push(save(group * 2 + backward));
        self.node(body, context);
        self.push(save(group * 2 + 1 - backward));
    }

    #[inline(never)]
    fn look(&mut self, negated: bool, body: &'a Node, context: Context) {
        if let Kind::Set(set) = &body.kind {
            let class = self.class(set);
            return self.push(Op::Peek { class, direction: context.direction, negated });
        }
        let note = self.registers(2);
        self.push(Op::EnterLook(note));
        if negated {
            let entry = self.reserve();
            self.node(body, context);
            self.push(Op::RejectLook(note));
            let fork = self.fork((entry + 1, context.first(body)), (self.pc(), NextSet::ALL));
            self.fill(entry, fork);
        } else {
            self.node(body, context);
            self.push(Op::CommitLook(note));
        }
    }

    /// A loop over one class leaves at most one choice on the stack, however long the run.
    fn class_loop(
        &mut self,
        Quantifier { min, max, greedy }: Quantifier,
        set: &'a Set,
        members: NextSet,
        follow: NextSet,
    ) {
        let class = self.class(set);
        if min == max || members.is_disjoint(follow) {
            // Stopping before a member could never help, so greedy and lazy are the same.
            self.push(Op::Run { class, min, max });
        } else if greedy {
            let guard = self.guard(follow);
            self.push(Op::Run { class, min, max });
            self.push(Op::GiveBack { guard, pairs: set.pairs });
        } else {
            let guard = self.guard(follow);
            if min > 0 {
                self.push(Op::Run { class, min, max: min });
            }
            self.push(Op::SetBound(max - min));
            self.push(Op::TakeMore { class, guard });
        }
    }

    #[inline(never)]
    fn general_loop(&mut self, quantifier: Quantifier, groups: &Range<u32>, body: &'a Node, context: Context) {
        let Quantifier { min, max, greedy } = quantifier;
        let may_be_empty = body.facts.min_length == 0;
        let repeats = max > 1;
        let counted = min > 1 || (repeats && max != UNBOUNDED) || (min == 1 && may_be_empty);
        let counter = counted.then(|| self.registers(1));
        let follow = if repeats { context.follow | body.facts.consumes } else { context.follow };
        let inner = Context { follow, unconditional: false, ..context };

        self.program.ops.extend(counter.map(Op::ResetCounter));
        let entry = (min == 0).then(|| self.reserve());
        let top = self.pc();
        let iteration_start = may_be_empty.then(|| self.registers(1));
        self.program.ops.extend(iteration_start.map(Op::Save));
        if repeats && !groups.is_empty() {
            self.push(Op::Clear { start: groups.start * 2, end: groups.end * 2 });
        }
        self.node(body, inner);
        if let Some(iteration_start) = iteration_start {
            if let Some(counter) = counter {
                self.push(Op::JumpIfCounterBelow { counter, limit: min, target: self.pc() + 2 });
            }
            self.push(Op::RequireProgress(iteration_start));
        }
        if let Some(counter) = counter {
            self.push(Op::IncrementCounter(counter));
            self.push(Op::JumpIfCounterBelow { counter, limit: min, target: top });
            if max != UNBOUNDED {
                self.push(Op::JumpIfCounterBelow { counter, limit: max, target: self.pc() + 2 });
                self.push(Op::Jump(self.pc() + 2));
            }
        }
        let again = repeats.then(|| self.reserve());

        let (iterate, leave) = ((top, inner.first(body)), (self.pc(), context.follow));
        let fork = if greedy { self.fork(iterate, leave) } else { self.fork(leave, iterate) };
        entry.into_iter().chain(again).for_each(|reserved| self.fill(reserved, fork));
    }
}
