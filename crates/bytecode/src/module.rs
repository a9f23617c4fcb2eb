//! A compiled module: its code, and what it imports and exports.

use std::sync::Arc;

use crate::{FunctionLiteral, Text};

#[derive(Debug)]
pub struct ModuleLiteral {
    /// Makes the module's scope and its hoisted functions, and returns the body as a closure over that scope. The body
    /// is an async function if it has a top-level `await`.
    pub instantiate: Arc<FunctionLiteral>,
    pub requests: Vec<ModuleRequest>,
    /// Each with the slot that is to follow the binding.
    pub imports: Vec<(ImportedName, u32)>,
    pub exports: Vec<(Text, ExportedBinding)>,
    /// The requests of `export *`.
    pub star_exports: Vec<usize>,
}

#[derive(Debug)]
pub struct ModuleRequest {
    pub specifier: Text,
    pub attributes: Vec<(Text, Text)>,
    pub position: u32,
}

#[derive(Clone, Debug)]
pub struct ImportedName {
    /// An index into the requests.
    pub request: usize,
    /// `None` for the namespace object.
    pub name: Option<Text>,
}

#[derive(Debug)]
pub enum ExportedBinding {
    Slot(u32),
    Imported(ImportedName),
}
