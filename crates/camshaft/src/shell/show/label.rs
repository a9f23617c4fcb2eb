//! What an object is called: the name of its class, and its `Symbol.toStringTag`.

use camshaft_runtime::*;

use super::{MAX_DEPTH, Printer};

pub(super) struct Label {
    /// `None` for an object with no prototype.
    pub class: Option<String>,
    pub tag: Option<String>,
}

/// The built-in class that the object is of, whatever its prototype says.
pub(super) fn builtin_class(object: Gc<Object>) -> String {
    if let Some(array) = object.downcast::<TypedArray>() {
        return format!("{:?}Array", array.kind());
    }
    let name = match object.downcast::<Collection>().map(|collection| collection.kind) {
        Some(CollectionKind::Map) => "Map",
        Some(CollectionKind::Set) => "Set",
        Some(CollectionKind::WeakMap) => "WeakMap",
        Some(CollectionKind::WeakSet) => "WeakSet",
        None if object.downcast::<ArrayBuffer>().is_some_and(|buffer| buffer.is_shared()) => "SharedArrayBuffer",
        None if object.is_callable() => "Function",
        None => match object.cell_type() {
            CellType::Array => "Array",
            CellType::ArrayBuffer => "ArrayBuffer",
            CellType::DataView => "DataView",
            CellType::Date => "Date",
            CellType::Error => "Error",
            CellType::ModuleNamespace => "Module",
            CellType::Promise => "Promise",
            CellType::RegExp => "RegExp",
            _ => "Object",
        },
    };
    name.into()
}

/// The prototypes of an object, up to the first proxy.
pub(super) fn ancestors(vm: &Vm, object: Gc<Object>) -> impl Iterator<Item = Gc<Object>> {
    let parent = |object: &Gc<Object>| object.prototype(vm).filter(|parent| parent.downcast::<Proxy>().is_none());
    std::iter::successors(parent(&object), parent)
}

impl Label {
    /// Whether the class has this name, and no tag adds to it.
    pub fn is_plain(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class) && self.tag_suffix(class).is_empty()
    }

    /// Such as `Stack(2) [Map]`, where `size` is `(2)`.
    pub fn text(&self, builtin: &str, size: &str) -> String {
        let name = match &self.class {
            Some(class) => format!("{class}{size}"),
            None => format!("[{builtin}{size}: null prototype]"),
        };
        name + &self.tag_suffix(builtin)
    }

    /// The tag in brackets, unless it only repeats the name.
    pub fn tag_suffix(&self, builtin: &str) -> String {
        let tag = self.tag.as_deref().filter(|&tag| tag != self.class.as_deref().unwrap_or(builtin));
        tag.map(|tag| format!(" [{tag}]")).unwrap_or_default()
    }

    /// Stands for an object that is too deep to open.
    pub fn abbreviation(&self, object: Gc<Object>) -> String {
        let text = self.text(&builtin_class(object), "");
        if self.class.is_some() { format!("[{text}]") } else { text }
    }
}

impl Printer<'_> {
    pub(super) fn label(&mut self, object: Gc<Object>) -> Completion<Label> {
        Ok(Label { class: self.class_name(object, self.depth)?, tag: self.tag(object)? })
    }

    /// A function's `name`, unless that is empty.
    pub(super) fn function_name(&mut self, function: Gc<Object>) -> Option<String> {
        let name = self.vm.peek_string(function, self.vm.names.name)?;
        (!name.is_empty()).then(|| name.to_rust_string(self.vm))
    }

    fn class_name(&mut self, object: Gc<Object>, depth: usize) -> Completion<Option<String>> {
        let Some(prototype) = object.prototype(self.vm) else { return Ok(None) };
        if let Some(name) = self.constructor_name(object) {
            return Ok(Some(name));
        }
        let parent = if depth > MAX_DEPTH {
            "Complex prototype".into()
        } else if let Some(name) = self.class_name(prototype, depth + 1)? {
            name
        } else {
            let outer = std::mem::replace(&mut self.depth, MAX_DEPTH + 1);
            let abbreviated = self.object(prototype);
            self.depth = outer;
            abbreviated?
        };
        Ok(Some(format!("{} <{parent}>", builtin_class(object))))
    }

    /// The nearest `constructor` that has a name, and that the object is an instance of.
    fn constructor_name(&mut self, object: Gc<Object>) -> Option<String> {
        let mut holder = object;
        loop {
            if let Some(constructor) = self.vm.peek(holder, self.vm.names.constructor).and_then(Value::as_callable)
                && let Some(prototype) = self.vm.peek(constructor, self.vm.names.prototype).and_then(Value::as_object)
                && ancestors(self.vm, object).any(|ancestor| ancestor == prototype)
                && let Some(name) = self.function_name(constructor)
            {
                return Some(name);
            }
            holder = ancestors(self.vm, holder).next()?;
        }
    }

    /// A tag that is listed among the properties is not shown twice.
    fn tag(&mut self, object: Gc<Object>) -> Completion<Option<String>> {
        let key = self.vm.names.symbol_to_string_tag;
        let mut holder = Some(object);
        while let Some(current) = holder {
            if let Some(property) = current.get_own_property(self.vm, key)? {
                if current == object && property.attributes.has(Attributes::ENUMERABLE) {
                    break;
                }
                let tag = self.vm.attempt(|vm| property.get(vm, object.into()))?.ok().and_then(Value::as_string);
                return Ok(tag.filter(|tag| !tag.is_empty()).map(|tag| tag.to_rust_string(self.vm)));
            }
            holder = ancestors(self.vm, current).next();
        }
        Ok(None)
    }
}
