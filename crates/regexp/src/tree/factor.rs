//! Turns a list of words into a trie, so that `for|in|function` reads its `f` once: `f(?:or|unction)|in`.
//!
//! Alternatives that start with different characters never match at the same place, so their order does not matter.
//! That holds only of matching forward.

use super::{Kind, Node, Set};

/// How many leading characters are factored out. Each costs the passes over the tree a level of recursion.
const MAX_DEPTH: u32 = 8;
/// How many branches an alternative may move past to join another, which keeps the time linear.
const MAX_DISTANCE: usize = 64;

pub fn alternation(nodes: Vec<Node>) -> Node {
    factor(nodes, MAX_DEPTH)
}

fn factor(nodes: Vec<Node>, depth: u32) -> Node {
    if depth == 0 {
        return Node::alternation(nodes);
    }
    let mut branches: Vec<Vec<Node>> = Vec::new();
    for node in nodes {
        match branch_for(&node, &branches) {
            Some(index) => branches[index].push(node),
            None => branches.push(vec![node]),
        }
    }
    Node::alternation(branches.into_iter().map(|mut branch| {
        if branch.len() == 1 {
            return branch.swap_remove(0);
        }
        let (mut heads, tails): (Vec<_>, _) = branch.into_iter().map(split_head).unzip();
        Node::sequence([heads.swap_remove(0), factor(tails, depth - 1)])
    }))
}

/// The branch that starts as `node` does, if none after it could match where `node` does.
fn branch_for(node: &Node, branches: &[Vec<Node>]) -> Option<usize> {
    let own = head(node).filter(|_| is_flat(node))?;
    for (index, branch) in branches.iter().enumerate().rev().take(MAX_DISTANCE) {
        let other = head(&branch[0])?;
        if other == own {
            return is_flat(&branch[0]).then_some(index);
        } else if own.chars.ranges().iter().any(|&(first, last)| other.chars.overlaps(first, last)) {
            return None;
        }
    }
    None
}

/// The code units that a node starts with, if its first step is to match one.
fn head(node: &Node) -> Option<&Set> {
    match &node.kind {
        Kind::Set(set) if !set.pairs => Some(set),
        Kind::Sequence(nodes) => head(nodes.first()?),
        _ => None,
    }
}

/// Whether it has no groups. Factoring those that do would multiply the depth of the tree.
fn is_flat(node: &Node) -> bool {
    match &node.kind {
        Kind::Set(_) | Kind::Assertion(_) => true,
        Kind::Repeat { body, .. } => matches!(body.kind, Kind::Set(_)),
        Kind::Sequence(nodes) => nodes.iter().all(is_flat),
        _ => false,
    }
}

fn split_head(node: Node) -> (Node, Node) {
    match node.kind {
        Kind::Sequence(mut nodes) => (nodes.remove(0), Node::sequence(nodes)),
        _ => (node, Node::sequence([])),
    }
}
