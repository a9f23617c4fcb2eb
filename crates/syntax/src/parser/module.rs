//! The top level of a module: its imports and exports.

use std::collections::HashSet;

use super::Parser;
use super::declaration::Placement;
use crate::ast::*;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::name::Name;
use crate::scope::{VariableId, VariableKind};

#[derive(Default)]
struct Items {
    interface: ModuleInterface,
    exported_names: HashSet<Name>,
    /// Exported name, local name and position. A local may be declared after the statement that exports it.
    local_exports: Vec<(Name, Name, u32)>,
}

impl<'a> Parser<'a, true> {
    pub(super) fn module_items(&mut self) -> Result<(&'a [Stmt<'a>], ModuleInterface)> {
        let (mut body, mut items) = (self.items(), Items::default());
        while !self.at(Kind::End) {
            if self.at(Kind::Import) && !matches!(self.lexer.peek().kind, Kind::LeftParen | Kind::Dot) {
                self.import_declaration(&mut items.interface)?;
            } else if self.eat(Kind::Export) {
                body.push(self.export_declaration(&mut items)?);
            } else {
                body.push(self.list_item()?);
            }
        }
        let mut interface = items.interface;
        for (exported, name, position) in items.local_exports {
            let Some(local) = self.analyzer.local(name) else {
                return fail(position, format!("Export '{}' is not defined in module", self.lexer.names.display(name)));
            };
            self.analyzer.scopes[local].is_captured = true;
            interface.exports.push(Export::Local { exported, local });
        }
        interface.has_top_level_await = self.has_top_level_await;
        Ok((body.finish(), interface))
    }

    /// Reads a specifier, its attributes and the end of the statement.
    fn module_request(&mut self, interface: &mut ModuleInterface) -> Result<usize> {
        let position = self.position();
        let specifier = self.string()?;
        let mut attributes: Vec<(Name, Name)> = Vec::new();
        if self.eat(Kind::With) {
            self.expect(Kind::LeftBrace)?;
            while !self.eat(Kind::RightBrace) {
                let position = self.position();
                let key = if self.at(Kind::String) { self.string()? } else { self.identifier_name()? };
                if attributes.iter().any(|attribute| attribute.0 == key) {
                    return fail(
                        position,
                        format!("Import attributes has duplicate key '{}'", self.lexer.names.display(key)),
                    );
                }
                self.expect(Kind::Colon)?;
                attributes.push((key, self.string()?));
                self.separator(Kind::RightBrace)?;
            }
        }
        self.semicolon()?;
        interface.requests.push(ModuleRequest { specifier, attributes, position });
        Ok(interface.requests.len() - 1)
    }

    fn module_export_name(&mut self) -> Result<Name> {
        if !self.at(Kind::String) {
            return self.identifier_name();
        }
        let position = self.position();
        let name = self.string()?;
        match std::str::from_utf8(self.lexer.names.text(name)) {
            Ok(_) => Ok(name),
            Err(_) => fail(position, "Invalid module export name: contains unpaired surrogate"),
        }
    }

    fn import_declaration(&mut self, interface: &mut ModuleInterface) -> Result<()> {
        self.advance();
        if !self.at(Kind::String) {
            let has_default = self.at(Kind::Identifier);
            if has_default {
                self.import_binding(interface, Some(Name::DEFAULT))?;
            }
            if !has_default || self.eat(Kind::Comma) {
                self.namespace_or_named_imports(interface)?;
            }
            self.expect_word(Name::FROM)?;
        }
        self.module_request(interface).map(drop)
    }

    fn namespace_or_named_imports(&mut self, interface: &mut ModuleInterface) -> Result<()> {
        if self.eat(Kind::Star) {
            self.expect_word(Name::AS)?;
            return self.import_binding(interface, None);
        }
        self.expect(Kind::LeftBrace)?;
        while !self.eat(Kind::RightBrace) {
            let first = self.lexer.token;
            let imported = self.module_export_name()?;
            if !self.eat_word(Name::AS) {
                self.lexer.token = first;
            }
            self.import_binding(interface, Some(imported))?;
            self.separator(Kind::RightBrace)?;
        }
        Ok(())
    }

    /// Declares the local name of an import from the request that is about to be read.
    fn import_binding(&mut self, interface: &mut ModuleInterface, imported: Option<Name>) -> Result<()> {
        let position = self.position();
        let name = self.binding_identifier()?;
        let local = self.declare(name, VariableKind::Import, position)?;
        self.analyzer.scopes[local].is_captured = true;
        interface.imports.push(Import { request: interface.requests.len(), imported, local });
        Ok(())
    }

    fn claim_export(&self, items: &mut Items, name: Name, position: u32) -> Result<()> {
        if items.exported_names.insert(name) {
            return Ok(());
        }
        fail(position, format!("Duplicate export of '{}'", self.lexer.names.display(name)))
    }

    fn export_local(&self, items: &mut Items, exported: Name, local: Name, position: u32) -> Result<()> {
        items.local_exports.push((exported, local, position));
        self.claim_export(items, exported, position)
    }

    fn export_declaration(&mut self, items: &mut Items) -> Result<Stmt<'a>> {
        let position = self.position();
        match self.kind() {
            Kind::Star => return self.export_star(items).map(|()| Stmt::Empty),
            Kind::LeftBrace => return self.export_list(items).map(|()| Stmt::Empty),
            _ => {}
        }
        if let Some(kind) = self.declaration_kind(Placement::Statement) {
            if matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing) {
                return self.unexpected();
            }
            let statement = self.variable_statement(kind)?;
            if let Stmt::Declaration(declaration) = statement {
                self.export_patterns(
                    items,
                    declaration.declarators.iter().map(|declarator| declarator.target).collect(),
                )?;
            }
            return Ok(statement);
        }
        let is_default = self.eat(Kind::Default);
        let default_name = is_default.then_some(Name::DEFAULT_EXPORT);
        let (variable, statement) = if self.at(Kind::Function) || self.at_async_function() {
            self.function_declaration(default_name)?
        } else if self.at(Kind::Class) {
            self.class_declaration(default_name)?
        } else if is_default {
            self.default_expression()?
        } else {
            return self.unexpected();
        };
        let local = self.analyzer.scopes[variable].name;
        self.export_local(items, if is_default { Name::DEFAULT } else { local }, local, position)?;
        Ok(statement)
    }

    /// Exports every name that the patterns bind.
    fn export_patterns(&self, items: &mut Items, mut patterns: Vec<Pattern<'a>>) -> Result<()> {
        while let Some(pattern) = patterns.pop() {
            match pattern {
                Pattern::Identifier(reference) => {
                    let reference = self.analyzer.scopes[reference];
                    self.export_local(items, reference.name, reference.name, reference.position)?;
                }
                Pattern::Array(array) => {
                    patterns.extend(array.elements.iter().flatten().map(|e| e.target).chain(array.rest))
                }
                Pattern::Object(object) => {
                    patterns.extend(object.properties.iter().map(|p| p.1.target).chain(object.rest))
                }
                Pattern::Expr(_) => {}
            }
        }
        Ok(())
    }

    /// Reads the value of `export default` as the declaration of a constant.
    fn default_expression(&mut self) -> Result<(VariableId, Stmt<'a>)> {
        let position = self.position();
        let variable = self.declare(Name::DEFAULT_EXPORT, VariableKind::Const, position)?;
        let mut declarators = self.items();
        let target = Pattern::Identifier(self.bind(variable, position));
        declarators.push(Declarator { target, value: Some(self.assignment()?) });
        self.semicolon()?;
        let declaration = Declaration { kind: DeclarationKind::Const, declarators: declarators.finish(), position };
        Ok((variable, self.stmt(Stmt::Declaration, declaration)))
    }

    fn export_star(&mut self, items: &mut Items) -> Result<()> {
        let position = self.position();
        self.advance();
        let exported = if self.eat_word(Name::AS) { Some(self.module_export_name()?) } else { None };
        self.expect_word(Name::FROM)?;
        let request = self.module_request(&mut items.interface)?;
        let Some(exported) = exported else {
            items.interface.exports.push(Export::Star { request });
            return Ok(());
        };
        items.interface.exports.push(Export::Indirect { exported, request, imported: None });
        self.claim_export(items, exported, position)
    }

    fn export_list(&mut self, items: &mut Items) -> Result<()> {
        self.advance();
        let mut specifiers = Vec::new();
        while !self.eat(Kind::RightBrace) {
            let first = self.lexer.token;
            let name = self.module_export_name()?;
            specifiers.push((first, name, if self.eat_word(Name::AS) { self.module_export_name()? } else { name }));
            self.separator(Kind::RightBrace)?;
        }
        if self.eat_word(Name::FROM) {
            let request = self.module_request(&mut items.interface)?;
            for (first, name, exported) in specifiers {
                self.claim_export(items, exported, first.start)?;
                items.interface.exports.push(Export::Indirect { exported, request, imported: Some(name) });
            }
            return Ok(());
        }
        for (first, name, exported) in specifiers {
            if first.kind != Kind::Identifier {
                self.lexer.token = first;
                return self.unexpected();
            }
            self.export_local(items, exported, name, first.start)?;
        }
        self.semicolon()
    }
}
