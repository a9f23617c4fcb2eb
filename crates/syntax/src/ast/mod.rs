//! The syntax tree. Nodes are `Copy` and live in an arena, so dropping a tree of any depth costs nothing.
//!
//! Positions are byte offsets into the source. A node's `end` lets the bytecode generator ask whether a variable is
//! assigned before the node has used its operands; see [`Reference::next_write`](crate::scope::Reference).

mod expression;
mod function;
mod module;
mod statement;

pub use expression::*;
pub use function::*;
pub use module::*;
pub use statement::*;
