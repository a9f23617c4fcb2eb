//! Resolving the names that modules import to the slots that others export.

use std::collections::BTreeSet;

use camshaft_bytecode::{ExportedBinding, ImportedName, Text};
use hashbrown::HashSet;

use super::{ModuleId, Namespace};
use crate::{Chars, Completion, Location, PropertyKey, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Resolution {
    Slot(ModuleId, u32),
    Namespace(ModuleId),
    Missing,
    Ambiguous,
}

/// The exports that are being resolved, by module and name.
type Visited = HashSet<(ModuleId, Vec<u16>)>;

impl Vm {
    fn resolve_import(
        &mut self,
        module: ModuleId,
        import: &ImportedName,
        visited: &mut Visited,
    ) -> Completion<Resolution> {
        let exporter = self.modules[module].dependencies[import.request];
        match &import.name {
            Some(name) => self.resolve_export(exporter, &name.to_units(), visited),
            None => Ok(Resolution::Namespace(exporter)),
        }
    }

    /// <https://tc39.es/ecma262/#sec-resolveexport>
    fn resolve_export(&mut self, module: ModuleId, name: &[u16], visited: &mut Visited) -> Completion<Resolution> {
        self.check_stack()?;
        if !visited.insert((module, name.to_vec())) {
            return Ok(Resolution::Missing);
        }
        let literal = self.modules[module].literal.clone();
        match self.modules[module].exports.get(name).map(|&index| &literal.exports[index].1) {
            Some(&ExportedBinding::Slot(slot)) => return Ok(Resolution::Slot(module, slot)),
            Some(ExportedBinding::Imported(import)) => return self.resolve_import(module, import, visited),
            None if name.iter().copied().eq("default".encode_utf16()) => return Ok(Resolution::Missing),
            None => {}
        }
        let mut found = Resolution::Missing;
        for &request in &literal.star_exports {
            match self.resolve_export(self.modules[module].dependencies[request], name, visited)? {
                Resolution::Missing => {}
                resolution if found == Resolution::Missing || found == resolution => found = resolution,
                _ => return Ok(Resolution::Ambiguous),
            }
        }
        Ok(found)
    }

    fn require_import(&mut self, module: ModuleId, import: &ImportedName) -> Completion<Resolution> {
        let complaint = match self.resolve_import(module, import, &mut Visited::new())? {
            Resolution::Missing => "does not provide an export named",
            Resolution::Ambiguous => "contains conflicting star exports for name",
            resolution => return Ok(resolution),
        };
        let (literal, source) = (self.modules[module].literal.clone(), self.modules[module].source.clone());
        let (request, name) = (&literal.requests[import.request], import.name.clone().unwrap_or_default());
        let throw = self.syntax_error(format!("The requested module '{}' {complaint} '{name}'", request.specifier));
        self.thrown.location = Some(Location { source, position: request.position });
        Err(throw)
    }

    /// Links all of the modules, or none.
    ///
    /// <https://tc39.es/ecma262/#sec-source-text-module-record-initialize-environment>
    pub(super) fn link_modules(&mut self, modules: &[ModuleId]) -> Completion<()> {
        let mut bindings = Vec::new();
        for &module in modules.iter().rev() {
            let literal = self.modules[module].literal.clone();
            for (_, binding) in &literal.exports {
                if let ExportedBinding::Imported(import) = binding {
                    self.require_import(module, import)?;
                }
            }
            for (import, slot) in &literal.imports {
                bindings.push((module, *slot, self.require_import(module, import)?));
            }
        }
        for (module, slot, resolution) in bindings {
            let scope = self.modules[module].body.scope;
            match resolution {
                Resolution::Slot(exporter, exported) => {
                    let source = self.modules[exporter].body.scope;
                    source.mirror(self, exported, scope, slot);
                }
                Resolution::Namespace(exporter) => {
                    let namespace = self.module_namespace(exporter)?;
                    scope.set(self, slot, Some(namespace));
                }
                Resolution::Missing | Resolution::Ambiguous => unreachable!("those have thrown"),
            }
        }
        modules.iter().for_each(|&module| self.modules[module].is_linked = true);
        Ok(())
    }

    /// All the names that a module might export, in order of code units.
    fn candidate_exports(&self, module: ModuleId) -> BTreeSet<Vec<u16>> {
        let (mut pending, mut seen, mut names) = (vec![module], HashSet::new(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                let module = &self.modules[id];
                names.extend(module.exports.keys().cloned());
                pending.extend(module.literal.star_exports.iter().map(|&request| module.dependencies[request]));
            }
        }
        names
    }

    /// <https://tc39.es/ecma262/#sec-getmodulenamespace>
    pub(super) fn module_namespace(&mut self, module: ModuleId) -> Completion {
        let mut begun = Vec::new();
        // Namespaces refer to each other, so one that is left unfinished spoils all that were begun with it.
        self.build_namespace(module, &mut begun)
            .inspect_err(|_| begun.iter().for_each(|&module| self.modules[module].namespace = None))
    }

    fn build_namespace(&mut self, module: ModuleId, begun: &mut Vec<ModuleId>) -> Completion {
        if let Some(namespace) = self.modules[module].namespace {
            return Ok(namespace.into());
        }
        let (names, namespace) = (self.candidate_exports(module), Namespace::new(self));
        self.modules[module].namespace = Some(namespace);
        begun.push(module);
        for name in names {
            let (holder, slot): (Value, _) = match self.resolve_export(module, &name, &mut Visited::new())? {
                Resolution::Slot(exporter, slot) => (self.modules[exporter].body.scope.into(), slot),
                Resolution::Namespace(exporter) => (self.build_namespace(exporter, begun)?, 0),
                Resolution::Missing | Resolution::Ambiguous => continue,
            };
            let key = PropertyKey::from_chars(self, Chars::from(&Text::from_units(&name)));
            namespace.add_export(self, key, holder, slot);
        }
        Ok(namespace.into())
    }
}
