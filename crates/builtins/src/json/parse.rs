//! The JSON parser. It makes each array and object in one go, once it has all their values, and keeps those that are
//! open on a stack of its own, so that input may nest to any depth.

use std::rc::Rc;

use camshaft_runtime::*;

use super::lexer::Lexer;
use super::prediction::{Path, Predictions};
use super::revive::Snapshot;
use super::scan::Unit;

pub fn parse(vm: &mut Vm, text: Gc<JsString>, snapshot: Option<&mut Snapshot>) -> Completion {
    match text.chars(vm) {
        chars @ Chars::Latin1(units) => Parser::new(vm, Lexer::new(chars, units), snapshot).document(vm),
        chars @ Chars::Utf16(units) => Parser::new(vm, Lexer::new(chars, units), snapshot).document(vm),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Document,
    Array,
    Object,
}

/// A container that is open.
#[derive(Clone, Copy)]
struct Container {
    kind: Kind,
    /// How many of the parser's values come before its own.
    base: usize,
    path: Path,
}

struct Parser<'a, U> {
    lexer: Lexer<'a, U>,
    /// The keys and the values of the containers that are open.
    names: List,
    values: List,
    predictions: Rc<Predictions>,
    snapshot: Option<&'a mut Snapshot>,
}

impl<'a, U: Unit> Parser<'a, U> {
    fn new(vm: &mut Vm, lexer: Lexer<'a, U>, snapshot: Option<&'a mut Snapshot>) -> Self {
        const USUAL_MEMBERS: usize = 15;
        let [names, values] = [(); 2].map(|()| List::with_capacity(vm, USUAL_MEMBERS));
        Parser { lexer, names, values, predictions: Predictions::of(vm), snapshot }
    }

    fn document(mut self, vm: &mut Vm) -> Completion {
        let (mut open, mut outer) = (Container { kind: Kind::Document, base: 0, path: Path::default() }, Vec::new());
        loop {
            vm.poll_interrupt()?;
            self.start_member(vm, &mut open)?;
            let mut value = match self.lexer.peek() {
                Some(opener @ (b'[' | b'{')) => {
                    self.lexer.at += 1;
                    self.lexer.skip_space();
                    match opener {
                        b'[' if self.lexer.eat(b']') => Array::new(vm).into(),
                        b'{' if self.lexer.eat(b'}') => Object::new(vm).into(),
                        _ => {
                            let kind = if opener == b'[' { Kind::Array } else { Kind::Object };
                            let path = self.names.last().map_or(Path::default(), |&name| Path::default().then(name));
                            outer.push(std::mem::replace(&mut open, Container { kind, base: self.values.len(), path }));
                            continue;
                        }
                    }
                }
                _ => self.lexer.primitive(vm)?,
            };
            while !self.end_member(vm, open.kind, value)? {
                let Some(parent) = outer.pop() else { return Ok(value) };
                value = self.close(vm, std::mem::replace(&mut open, parent));
            }
        }
    }

    /// Steps up to a value, over its key if it has one.
    #[inline(always)]
    fn start_member(&mut self, vm: &mut Vm, open: &mut Container) -> Completion<()> {
        self.lexer.skip_space();
        if open.kind == Kind::Object {
            let name = self.name(vm, *open)?;
            self.names.push(vm, name);
            open.path = open.path.then(name.into());
            self.lexer.skip_space();
            if !self.lexer.eat(b':') {
                return Err(self.lexer.error(vm, "Expected ':' after property name in"));
            }
            self.lexer.skip_space();
        }
        if let Some(snapshot) = &mut self.snapshot {
            let name = self.names.last().copied().filter(|_| open.kind == Kind::Object);
            snapshot.open(vm, name, self.lexer.at);
        }
        Ok(())
    }

    #[inline(always)]
    fn name(&mut self, vm: &mut Vm, open: Container) -> Completion<Gc<JsString>> {
        if self.lexer.peek() != Some(b'"') {
            let is_first = self.values.len() == open.base;
            let problem =
                if is_first { "Expected property name or '}' in" } else { "Expected double-quoted property name in" };
            return Err(self.lexer.error(vm, problem));
        } else if let Some(name) = self.predictions.key_after(open.path)
            && self.lexer.eat_string(name.chars(vm))
        {
            return Ok(name);
        }
        let (start, name) = (self.lexer.at, self.lexer.string(vm, Vm::intern)?);
        let has_escapes = self.lexer.at - start > name.len() + 2;
        if !has_escapes {
            self.predictions.learn_key(open.path, name);
        }
        Ok(name)
    }

    /// Takes a value and steps past what follows it. Returns whether its container has another.
    #[inline(always)]
    fn end_member(&mut self, vm: &mut Vm, kind: Kind, value: Value) -> Completion<bool> {
        if let Some(snapshot) = &mut self.snapshot {
            snapshot.close(vm, value, self.lexer.at);
        }
        self.values.push(vm, value);
        self.lexer.skip_space();
        let problem = match kind {
            Kind::Document if self.lexer.peek().is_none() => return Ok(false),
            Kind::Document => "Unexpected non-whitespace character after",
            _ if self.lexer.eat(b',') => return Ok(true),
            Kind::Array if self.lexer.eat(b']') => return Ok(false),
            Kind::Array => "Expected ',' or ']' after array element in",
            Kind::Object if self.lexer.eat(b'}') => return Ok(false),
            Kind::Object => "Expected ',' or '}' after property value in",
        };
        Err(self.lexer.error(vm, problem))
    }

    fn close(&mut self, vm: &mut Vm, container: Container) -> Value {
        let values = &self.values[container.base..];
        let result = if container.kind == Kind::Array {
            Array::from_values(vm, values).as_object()
        } else {
            let base = self.names.len() - values.len();
            let object = self.object(vm, container.path, &self.names[base..], values);
            self.names.truncate(base);
            object
        };
        self.values.truncate(container.base);
        result.into()
    }

    #[inline]
    fn object(&self, vm: &mut Vm, path: Path, names: &[Value], values: &[Value]) -> Gc<Object> {
        if let Some(shape) = self.predictions.shape(vm, path, names) {
            let object = Object::with_shape(vm, shape);
            object.initialize_fields(vm, values);
            return object;
        }
        let object = Object::new(vm);
        for (name, &value) in names.iter().filter_map(|name| name.as_string()).zip(values) {
            let key = PropertyKey::from_string(vm, name);
            object.put(vm, key, Property::data(value, Attributes::DEFAULT));
        }
        object
    }
}
