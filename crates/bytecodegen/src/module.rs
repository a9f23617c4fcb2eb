//! Modules. One is two functions, since in a cycle its hoisted functions can be called before its body has started.

use std::collections::BTreeMap;
use std::sync::Arc;

use camshaft_bytecode::{
    ExportedBinding, FunctionKind, FunctionLiteral, ImportedName, ModuleLiteral, ModuleRequest, Opcode, Register, Text,
};
use camshaft_syntax::ast::{Block, Export, ModuleInterface, Stmt};
use camshaft_syntax::listing::Subject;
use camshaft_syntax::scope::{Location, VariableId};
use camshaft_syntax::{Name, Program};

use crate::emitter::{Emitter, Unit};
use crate::function::synthetic_literal;
use crate::suspension::RESUME_ARGUMENTS;

impl Unit<'_> {
    pub fn module(&mut self, body: Block, interface: &ModuleInterface, source_length: u32) -> ModuleLiteral {
        let instantiate = self.module_code(body, interface.has_top_level_await, source_length);
        let slot = |id: VariableId| match self.tree.scopes[id].location {
            Location::Slot(slot) => slot,
            _ => unreachable!("imports and exports are captured"),
        };
        let imported = |request, name: Option<Name>| ImportedName { request, name: name.map(|name| self.text(name)) };
        let imports: BTreeMap<_, _> = interface
            .imports
            .iter()
            .map(|import| (slot(import.local), imported(import.request, import.imported)))
            .collect();
        let (mut exports, mut star_exports) = (Vec::new(), Vec::new());
        for &export in &interface.exports {
            match export {
                Export::Local { exported, local } => {
                    let import = imports.get(&slot(local)).cloned();
                    exports.push((
                        self.text(exported),
                        import.map_or(ExportedBinding::Slot(slot(local)), ExportedBinding::Imported),
                    ));
                }
                Export::Indirect { exported, request, imported: name } => {
                    exports.push((self.text(exported), ExportedBinding::Imported(imported(request, name))));
                }
                Export::Star { request } => star_exports.push(request),
            }
        }
        let requests = interface.requests.iter().map(|request| ModuleRequest {
            specifier: self.text(request.specifier),
            attributes: request.attributes.iter().map(|&(key, value)| (self.text(key), self.text(value))).collect(),
            position: request.position,
        });
        let imports = imports.into_iter().map(|(slot, name)| (name, slot)).collect();
        ModuleLiteral { instantiate, requests: requests.collect(), imports, exports, star_exports }
    }

    fn module_code(&mut self, Block { scope, body }: Block, is_async: bool, length: u32) -> Arc<FunctionLiteral> {
        let scopes = &self.tree.scopes;
        let (shared, rest): (Vec<_>, Vec<_>) = body.iter().partition(
            |statement| matches!(statement, &&Stmt::Function(id, _) if scopes[id].location != Location::Register),
        );
        let literal = |bytecode| synthetic_literal(FunctionKind::Script, Text::default(), 0..length, bytecode);

        let mut e = Emitter::new(self, Some(scope), true);
        let run = |e: &mut Emitter| {
            e.allocate_variables(scope);
            e.implicit_variables(scope, Some(Register::THIS), None);
            e.statements(&rest);
        };
        if is_async {
            e.async_function(|_| {}, run)
        } else {
            run(&mut e)
        }
        let subject = Subject::Program(Program { body: Block { scope, body }, is_strict: true });
        let bytecode = e.finish(&Text::default(), Some(subject), if is_async { RESUME_ARGUMENTS } else { 0 });
        let body = Arc::new(FunctionLiteral { is_async, ..literal(bytecode) });

        let mut e = Emitter::new(self, None, true);
        e.open_scope(scope);
        e.hoist_functions(&shared);
        let closure = e.temporary();
        e.create_closure(body, closure);
        e.emit(Opcode::Return, closure);
        Arc::new(literal(e.finish(&Text::default(), None, 0)))
    }
}
