//! `%DebugPrint`: the long form of an object with its shape, and of a string.

use camshaft_abi::cell::{CellType, ElementsKind, TypedKind};
use camshaft_abi::layout::store::COPY_ON_WRITE;
use camshaft_abi::layout::string::TWO_BYTE;
use camshaft_heap::Gc;

use super::brief::{double_text, excerpt, kind_name};
use crate::object::{MappedArguments, Place};
use crate::options::show;
use crate::shape::{FieldLocation, Mode, Shape, Transition};
use crate::{
    Array, Attributes, BoundFunction, Collection, CollectionKind, Function, JsString, Object, PropertyKey, Proxy,
    TypedArray, Value, Vm, half,
};

/// The most properties, runs of elements or transitions that are listed.
const MAX_LISTED: usize = 100;
const MAX_UNITS: usize = 1000;

fn key_name(key: PropertyKey) -> String {
    key.as_name().map_or_else(|| format!("<{key}>"), |name| format!("#{}", excerpt(name, MAX_UNITS)))
}

fn attribute_letters(attributes: Attributes) -> String {
    let letters = [(Attributes::WRITABLE, 'W'), (Attributes::ENUMERABLE, 'E'), (Attributes::CONFIGURABLE, 'C')];
    letters.into_iter().map(|(attribute, letter)| if attributes.has(attribute) { letter } else { '_' }).collect()
}

/// A line for each run of equal elements.
fn runs<T: PartialEq>(elements: impl Iterator<Item = T>, show: impl Fn(&T) -> String) -> impl Iterator<Item = String> {
    let mut elements = elements.enumerate().peekable();
    std::iter::from_fn(move || {
        let (first, value) = elements.next()?;
        let last = std::iter::from_fn(|| elements.next_if(|(_, each)| *each == value)).last();
        let indices = last.map_or(first.to_string(), |(last, _)| format!("{first}-{last}"));
        Some(format!("{indices:>8}: {}", show(&value)))
    })
}

/// Works from the element's bits, because reading it as a value could allocate a BigInt.
fn typed_element(kind: TypedKind, bits: u64) -> String {
    use TypedKind::*;
    let unused = 64 - 8 * u32::from(kind.size());
    let number = match kind {
        Int8 | Int16 | Int32 | BigInt64 => return ((bits << unused).cast_signed() >> unused).to_string(),
        Uint8 | Uint8Clamped | Uint16 | Uint32 | BigUint64 => return bits.to_string(),
        Float16 => half::to_f64(bits as u16),
        Float32 => f32::from_bits(bits as u32).into(),
        Float64 => f64::from_bits(bits),
    };
    double_text(number)
}

impl Vm {
    pub(super) fn debug_print(&self, value: Value) {
        if let Some(object) = value.as_object() {
            self.print_object(object);
            self.print_shape(object.shape(self));
        } else if let Some(string) = value.as_string() {
            self.print_string(string);
        } else {
            show!(self, "DebugPrint: {}", self.brief(Some(value)));
        }
    }

    fn print_list(&self, lines: impl Iterator<Item = String>) {
        for (index, line) in lines.take(MAX_LISTED + 1).enumerate() {
            show!(self, "    {}", if index < MAX_LISTED { &line } else { "..." });
        }
    }

    fn print_heading<T>(&self, cell: Gc<T>, title: &str) {
        show!(
            self,
            "DebugPrint: {:#x}: [{title}] in the {} generation",
            cell.address(),
            if cell.is_marked() { "old" } else { "young" }
        );
    }

    fn print_string(&self, string: Gc<JsString>) {
        self.print_heading(string, "String");
        let representation = match (string.halves(), string.owner()) {
            (Some(_), _) => "rope (ConsString)",
            (_, Some(owner)) if owner.len() == string.len() => "flattened rope",
            (_, Some(_)) => "slice (SlicedString)",
            _ => "flat (SeqString)",
        };
        show!(self, " - representation: {representation}{}", if string.is_atom() { ", internalized" } else { "" });
        show!(
            self,
            " - encoding: {}",
            if string.header().has(TWO_BYTE) { "two-byte (UTF-16)" } else { "one-byte (Latin-1)" }
        );
        show!(self, " - length: {}", string.len());
        if let Some([first, second]) = string.halves() {
            show!(self, " - first: {}\n - second: {}", self.brief_cell(first), self.brief_cell(second));
        }
        string.owner().inspect(|&owner| show!(self, " - parent: {}", self.brief_cell(owner)));
        show!(self, " - value: \"{}\"", excerpt(string, MAX_UNITS));
    }

    fn brief_prototype(&self, prototype: Option<Gc<Object>>) -> String {
        self.brief(Some(prototype.map_or(Value::NULL, Value::from)))
    }

    fn print_object(&self, object: Gc<Object>) {
        let shape = object.shape(self);
        match object.cell_type() {
            CellType::Function => self.print_heading(object, "Function"),
            other => self.print_heading(object, &format!("JS{other:?}")),
        }
        show!(self, " - map: {} [{:?}Properties]", self.brief_cell(shape), shape.traits.mode);
        show!(self, " - prototype: {}", self.brief_prototype(shape.traits.prototype));
        let (elements, kind) = (object.elements(self), kind_name(shape.traits.elements));
        match (shape.traits.elements, object.downcast::<TypedArray>()) {
            (_, Some(array)) => {
                show!(
                    self,
                    " - elements: {:#x} [{kind}]\n - length: {}",
                    array.bytes().as_ptr().addr(),
                    array.length()
                );
                show!(self, " - buffer: {}\n - byte_offset: {}", self.brief_cell(array.buffer), array.byte_offset);
            }
            (ElementsKind::None, _) => show!(self, " - elements: [{kind}]"),
            _ => {
                let is_shared = elements.header().has(COPY_ON_WRITE) && elements.capacity() > 0;
                show!(
                    self,
                    " - elements: {} [{kind}{}]",
                    self.brief_cell(elements),
                    if is_shared { " (COW)" } else { "" }
                );
            }
        }
        object.downcast::<Array>().inspect(|array| show!(self, " - length: {}", array.length()));
        object.downcast::<BoundFunction>().inspect(|bound| show!(self, " - target: {}", self.brief_cell(bound.target)));
        object.downcast::<Function>().inspect(|function| self.print_function(function));
        object.downcast::<Proxy>().inspect(|proxy| self.print_proxy(proxy));
        object.out_of_line().inspect(|&store| show!(self, " - properties: {}", self.brief_cell(store)));
        self.print_properties(object);
        self.print_elements(object);
        object.downcast::<TypedArray>().inspect(|array| self.print_typed_elements(array));
        object.downcast::<Collection>().inspect(|collection| self.print_entries(collection));
        object.downcast::<Function>().inspect(|function| self.print_feedback(function.code));
    }

    fn print_properties(&self, object: Gc<Object>) {
        let lazy = if object.has_lazy_properties() { " (a function's own are made when first used)" } else { "" };
        show!(self, " - All own properties (excluding elements){lazy}: {{");
        self.print_list(object.named_places(self).into_iter().map(|(key, place)| {
            let value = object.peek(place).map_or("<not made yet>".into(), |value| self.brief(Some(value)));
            let kind = if place.attributes().has(Attributes::ACCESSOR) { "accessor" } else { "data" };
            let constancy = |is_constant| if is_constant { "const" } else { "mutable" };
            let home = match place {
                Place::Field(location, descriptor) => format!(
                    "{} {kind} field, holds: {:?}, location: {}",
                    constancy(descriptor.owner.field_is_constant()),
                    descriptor.owner.field_type(),
                    if matches!(location, FieldLocation::Inline(_)) { "in-object" } else { "out-of-object" },
                ),
                Place::Entry(..) => format!("{kind}, location: dictionary"),
                Place::Cell(..) => {
                    format!("{} {kind}, location: cell", constancy(place.cell().is_some_and(|cell| !cell.is_mutable())))
                }
            };
            format!("{}: {value} ({home}, attrs: [{}])", key_name(key), attribute_letters(place.attributes()))
        }));
        show!(self, " }}");
    }

    fn print_elements(&self, object: Gc<Object>) {
        let (store, kind) = (object.elements(self), object.elements_kind(self));
        if matches!(kind, ElementsKind::None | ElementsKind::Typed(_)) || store.capacity() == 0 {
            return;
        }
        // The store's own copy of a mapped argument is stale.
        let mapped = |index| object.downcast::<MappedArguments>()?.mapped_value(index);
        let describe = |&(value, is_mapped): &(Option<Value>, bool)| {
            format!("{}{}", self.brief(value), if is_mapped { " (mapped to a parameter)" } else { "" })
        };
        let element = |index, stored| (mapped(index).or(stored), mapped(index).is_some());
        show!(self, " - elements: {} {{", self.brief_cell(store));
        if kind == ElementsKind::Dictionary {
            self.print_list(object.element_indices(self).into_iter().map(|(index, attributes)| {
                let value = describe(&element(index, object.find_element(self, index).map(|property| property.slot)));
                format!("{index:>8}: {value} (attrs: [{}])", attribute_letters(attributes))
            }));
        } else {
            let elements = (0..).zip(store.iter(0..store.capacity())).map(|(index, stored)| element(index, stored));
            self.print_list(runs(elements, describe));
        }
        show!(self, " }}");
    }

    fn print_typed_elements(&self, array: &TypedArray) {
        let elements = array.bytes().chunks(array.kind().size().into());
        let bits = elements.map(|bytes| bytes.iter().rfold(0, |bits, byte| bits << 8 | u64::from(byte.get())));
        show!(self, " - values: {{");
        self.print_list(runs(bits, |&bits| typed_element(array.kind(), bits)));
        show!(self, " }}");
    }

    fn print_entries(&self, collection: &Collection) {
        let mut cursor = collection.cursor();
        show!(self, " - {:?} entries #{}: {{", collection.kind, collection.len());
        self.print_list(std::iter::from_fn(|| cursor.advance()).map(|(key, value)| match collection.kind {
            CollectionKind::Map | CollectionKind::WeakMap => {
                format!("{} => {}", self.brief(Some(key)), self.brief(Some(value)))
            }
            CollectionKind::Set | CollectionKind::WeakSet => self.brief(Some(key)),
        }));
        show!(self, " }}");
    }

    fn print_proxy(&self, proxy: &Proxy) {
        match proxy.parts().map(|parts| parts.map(|part| self.brief_cell(part))) {
            Some([target, handler]) => show!(self, " - target: {target}\n - handler: {handler}"),
            None => show!(self, " - revoked"),
        }
    }

    fn print_shape(&self, shape: Gc<Shape>) {
        let traits = shape.traits;
        show!(self, "{:#x}: [Map]\n - id: {}\n - type: JS{:?}", shape.address(), shape.id().0, traits.cell_type);
        if traits.mode == Mode::Fast && traits.cell_type == CellType::Object {
            show!(
                self,
                " - instance size: {}\n - inobject properties: {}",
                shape.instance_size(),
                shape.inline_capacity()
            );
        }
        show!(self, " - elements kind: {}", kind_name(traits.elements));
        let marks = [
            (shape.is_stable(), "stable_map"),
            (traits.mode == Mode::Dictionary, "dictionary_map"),
            (traits.mode == Mode::Watched, "watched_map (of one prototype or global object)"),
            (!traits.is_extensible, "non-extensible"),
        ];
        marks.into_iter().filter(|&(applies, _)| applies).for_each(|(_, mark)| show!(self, " - {mark}"));
        show!(self, " - back pointer: {}", shape.parent().map_or("none".into(), |parent| self.brief_cell(parent)));
        show!(self, " - instance descriptors: {}", shape.property_count());
        let mut transitions = shape.children();
        transitions.sort_by_key(|(_, child)| child.id());
        show!(self, " - transitions #{}", transitions.len());
        self.print_list(transitions.into_iter().map(|(transition, child)| {
            let edge = match transition {
                Transition::Add(key, attributes) => {
                    format!("{} (attrs: [{}])", key_name(key), attribute_letters(attributes))
                }
                Transition::Reconfigure(key, attributes) => {
                    format!("redefining {} (attrs: [{}])", key_name(key), attribute_letters(attributes))
                }
                Transition::Elements(kind) => kind_name(kind),
                Transition::Prototype(prototype) => format!("prototype {}", self.brief_prototype(prototype)),
                Transition::Restrict(level) => format!("{level:?}"),
                Transition::Root { cell_type, .. } => format!("a new JS{cell_type:?} with this prototype"),
            };
            format!("{edge} -> {}", self.brief_cell(child))
        }));
        show!(self, " - prototype: {}", self.brief_prototype(traits.prototype));
    }
}
