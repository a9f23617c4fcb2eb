//! What a module imports and exports. The declarations themselves are ordinary statements of its body.

use crate::name::Name;
use crate::scope::VariableId;

#[derive(Clone, Debug, Default)]
pub struct ModuleInterface {
    /// In source order, with repeats.
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    pub has_top_level_await: bool,
}

#[derive(Clone, Debug)]
pub struct ModuleRequest {
    pub specifier: Name,
    /// Keys and values of the `with` clause.
    pub attributes: Vec<(Name, Name)>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Import {
    /// An index into `requests`.
    pub request: usize,
    /// `None` for the namespace object.
    pub imported: Option<Name>,
    pub local: VariableId,
}

#[derive(Clone, Copy, Debug)]
pub enum Export {
    Local {
        exported: Name,
        local: VariableId,
    },
    /// `imported` is `None` for `export * as name from`.
    Indirect {
        exported: Name,
        request: usize,
        imported: Option<Name>,
    },
    Star {
        request: usize,
    },
}
