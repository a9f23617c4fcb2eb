//! Decides what kind of thing an object is, and so what is written before its entries.

use camshaft_builtins::{CollectionIterator, DataView, Date, Yields};
use camshaft_runtime::*;

use super::Printer;
use super::contents::Contents;
use super::label::{Label, builtin_class};
use super::style::Style;

pub(super) struct Outline {
    /// Says all there is to a function, an error, a date, a regexp or a boxed value, apart from its properties.
    pub head: String,
    /// The style of a head that stands alone.
    pub style: Option<Style>,
    /// The opening bracket, with any label before it.
    pub opening: String,
    pub contents: Contents,
}

impl Outline {
    fn headed(head: String, style: Option<Style>) -> Outline {
        Outline { head, style, opening: "{".into(), contents: Contents::None }
    }

    fn labelled(label: &str, contents: Contents) -> Outline {
        let space = if label.is_empty() { "" } else { " " };
        Outline { head: String::new(), style: None, opening: format!("{label}{space}{}", contents.opening()), contents }
    }
}

impl Printer<'_> {
    /// For an error, it also revises the `keys` to be listed.
    pub(super) fn outline(&mut self, object: Gc<Object>, label: &Label, keys: &mut Keys) -> Completion<Outline> {
        let builtin = builtin_class(object);
        let named = |contents| Outline::labelled(&label.text(&builtin, ""), contents);
        let sized = |size: usize, contents| Outline::labelled(&label.text(&builtin, &format!("({size})")), contents);
        let literal = |text: String, style| {
            let head = if label.is_plain(&builtin) { text } else { format!("{} {text}", label.text(&builtin, "")) };
            Outline::headed(head, Some(style))
        };
        Ok(if let Some(array) = object.downcast::<Array>() {
            match Contents::Array(array) {
                contents if label.is_plain("Array") => Outline::labelled("", contents),
                contents => sized(array.length() as usize, contents),
            }
        } else if let Some(array) = object.downcast::<TypedArray>() {
            sized(array.length(), Contents::TypedArray(array))
        } else if let Some(collection) = object.downcast::<Collection>() {
            match collection.kind.is_weak() {
                true => named(Contents::Unknown),
                false => sized(collection.len(), Contents::Collection(collection)),
            }
        } else if let Some(iterator) = object.downcast::<CollectionIterator>() {
            let kind = if iterator.kind == CollectionKind::Map { "Map" } else { "Set" };
            let role = if matches!(iterator.yields, Yields::Entries) { "Entries" } else { "Iterator" };
            Outline::labelled(&format!("[{kind} {role}]"), Contents::Iterator(iterator))
        } else if let Some(promise) = object.downcast::<Promise>() {
            named(Contents::Promise(promise))
        } else if let Some(buffer) = object.downcast::<ArrayBuffer>() {
            named(Contents::Buffer(buffer))
        } else if let Some(view) = object.downcast::<DataView>() {
            named(Contents::View(view))
        } else if object.is_callable() {
            Outline::headed(self.function_head(object, label), Some(Style::Special))
        } else if let Some(date) = object.downcast::<Date>() {
            literal(date.iso_text(self.vm).unwrap_or_else(|| "Invalid Date".into()), Style::Date)
        } else if let Some(regexp) = object.downcast::<RegExp>() {
            // A copy has neither the original's own properties nor its prototype.
            let copy = RegExp::new(self.vm, regexp.program.get(), None);
            literal(copy.as_value().to_string(self.vm)?.to_rust_string(self.vm), Style::RegExp)
        } else if let Some(value) = boxed_value(object) {
            Outline::headed(self.boxed_head(value, label), Some(Style::of(value)))
        } else if self.is_error(object) {
            Outline::headed(self.error_head(object, label, keys)?, None)
        } else if matches!(object.cell_type(), CellType::Arguments | CellType::MappedArguments) {
            Outline::labelled("[Arguments]", Contents::None)
        } else if label.is_plain("Object") {
            Outline::labelled("", Contents::None)
        } else {
            named(Contents::None)
        })
    }

    fn function_head(&mut self, function: Gc<Object>, label: &Label) -> String {
        let closure = function.downcast::<Function>();
        let literal = closure.as_ref().map(|closure| closure.literal());
        if literal.is_some_and(|literal| literal.is_class_constructor()) {
            return self.class_head(function, label);
        }
        let kind = match literal.map_or((false, false), |literal| (literal.is_async, literal.is_generator)) {
            (false, false) => "Function",
            (false, true) => "GeneratorFunction",
            (true, false) => "AsyncFunction",
            (true, true) => "AsyncGeneratorFunction",
        };
        let name = self.function_name(function).map_or(" (anonymous)".into(), |name| format!(": {name}"));
        let head = match &label.class {
            None => format!("[{kind} (null prototype){name}]"),
            Some(class) if class == kind => format!("[{kind}{name}]"),
            Some(class) => format!("[{kind}{name}] {class}"),
        };
        head + &label.tag_suffix(kind)
    }

    fn class_head(&mut self, class: Gc<Object>, label: &Label) -> String {
        let name = self.function_name(class).unwrap_or_else(|| "(anonymous)".into());
        let metaclass = label.class.as_ref().filter(|&name| name != "Function").map(|name| format!(" [{name}]"));
        let parent = match class.prototype(self.vm) {
            Some(parent) => self.function_name(parent),
            None => Some("[null prototype]".into()),
        };
        let heritage = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
        format!("[class {name}{}{}{heritage}]", metaclass.unwrap_or_default(), label.tag_suffix("Function"))
    }

    fn boxed_head(&mut self, value: Value, label: &Label) -> String {
        let kind = match value.unpack() {
            Unpacked::Boolean(_) => "Boolean",
            Unpacked::Number(_) => "Number",
            Unpacked::BigInt(_) => "BigInt",
            Unpacked::Symbol(_) => "Symbol",
            _ => "String",
        };
        let class = match label.class.as_deref().unwrap_or("null prototype") {
            class if class == kind => String::new(),
            class => format!(" ({class})"),
        };
        format!("[{kind}{class}: {}]{}", self.primitive(value), label.tag_suffix(kind))
    }
}

fn boxed_value(object: Gc<Object>) -> Option<Value> {
    let string = object.downcast::<StringWrapper>().map(|wrapper| wrapper.value.into());
    string.or(object.downcast::<PrimitiveWrapper>().map(|wrapper| wrapper.value))
}
