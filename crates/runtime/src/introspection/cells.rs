//! `%DebugPrint`: the long form of an object with its shape, and of a string.

use camshaft_abi::cell::{CellType, ElementsKind};
use camshaft_abi::layout::store::COPY_ON_WRITE;
use camshaft_abi::layout::string::TWO_BYTE;
use camshaft_heap::Gc;

use super::brief::{excerpt, kind_name};
use crate::object::Place;
use crate::options::show;
use crate::shape::{FieldLocation, Mode, Shape, Transition};
use crate::{Array, Attributes, BoundFunction, Function, JsString, Object, PropertyKey, TypedArray, Value, Vm};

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
        object.out_of_line().inspect(|&store| show!(self, " - properties: {}", self.brief_cell(store)));
        self.print_properties(object);
        self.print_elements(object);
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
        show!(self, " - elements: {} {{", self.brief_cell(store));
        if kind == ElementsKind::Dictionary {
            self.print_list(object.element_indices(self).into_iter().map(|(index, attributes)| {
                let value = self.brief(object.find_element(self, index).map(|property| property.slot));
                format!("{index:>8}: {value} (attrs: [{}])", attribute_letters(attributes))
            }));
        } else {
            let mut start = 0;
            self.print_list(std::iter::from_fn(|| {
                let value = store.iter(start..store.capacity()).next()?;
                let last = start + store.iter(start..store.capacity()).take_while(|&each| each == value).count() - 1;
                let indices = if last == start { last.to_string() } else { format!("{start}-{last}") };
                start = last + 1;
                Some(format!("{indices:>8}: {}", self.brief(value)))
            }));
        }
        show!(self, " }}");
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
