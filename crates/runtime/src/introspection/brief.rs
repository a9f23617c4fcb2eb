//! The short form of any value or cell: its address, and what it is between angle brackets.

use camshaft_abi::cell::{CellType, ElementsKind, ShapeId};
use camshaft_abi::value::FieldType;
use camshaft_bytecode::FunctionKind;
use camshaft_heap::Gc;

use crate::cell::downcast;
use crate::code::FunctionCode;
use crate::number::with_number_text;
use crate::shape::{Mode, Shape};
use crate::{
    Array, BigInt, Function, Header, JsString, Location, NativeFunction, Object, PropertyKey, Symbol, Value, Vm,
};

/// How much of a string, and how many of a shape's keys, a short form has.
const MAX_UNITS: usize = 60;
const MAX_KEYS: u32 = 8;

pub(super) fn kind_name(kind: ElementsKind) -> String {
    match kind {
        ElementsKind::None => "NO_ELEMENTS".into(),
        ElementsKind::Dictionary => "DICTIONARY_ELEMENTS".into(),
        ElementsKind::Typed(kind) => format!("{kind:?}_ELEMENTS").to_uppercase().replace("CLAMPED", "_CLAMPED"),
        ElementsKind::Dense { contents, holey } => {
            let contents = match contents {
                FieldType::Smi => "SMI_",
                FieldType::Number => "DOUBLE_",
                FieldType::Any => "",
            };
            format!("{}_{contents}ELEMENTS", if holey { "HOLEY" } else { "PACKED" })
        }
    }
}

pub(super) fn double_text(number: f64) -> String {
    if number.to_bits() == (-0f64).to_bits() { "-0".into() } else { with_number_text(number, |text| text.to_string()) }
}

/// The start of a string, on one line.
pub(super) fn excerpt(string: Gc<JsString>, limit: usize) -> String {
    let text = String::from_utf16_lossy(&string.first_units(limit));
    format!("{}{}", text.escape_debug(), if string.len() > limit { "..." } else { "" })
}

impl FunctionCode {
    /// The function's name, or for one with none where it is.
    pub(crate) fn label(&self) -> String {
        match self.name() {
            _ if self.literal.kind == FunctionKind::Script => format!("(script {})", self.source.name),
            name if name.is_empty() => {
                format!(
                    "(anonymous at {})",
                    Location { source: self.source.clone(), position: self.literal.span.start }
                )
            }
            name => name,
        }
    }

    pub(crate) fn brief(&self) -> String {
        format!("<JSFunction {}>", self.label())
    }
}

impl Vm {
    /// `None` is the hole.
    pub(crate) fn brief(&self, value: Option<Value>) -> String {
        let Some(value) = value else { return "<the_hole>".into() };
        match (value.as_cell(), value.as_smi(), value.as_number()) {
            (Some(cell), ..) => self.brief_cell(cell),
            (_, Some(integer), _) => format!("<Smi {integer}>"),
            (.., Some(number)) => format!("<Double {}>", double_text(number)),
            _ if value.is_undefined() => "<undefined>".into(),
            _ => value.as_boolean().map_or("<null>".into(), |boolean| format!("<{boolean}>")),
        }
    }

    pub(super) fn brief_cell<T>(&self, cell: Gc<T>) -> String {
        format!("{:#x} <{}>", cell.address(), self.summary(cell.erase()))
    }

    fn summary(&self, cell: Gc<Header>) -> String {
        if let Some(string) = downcast::<JsString>(cell) {
            format!(
                "String[{}]: {}{}",
                string.len(),
                if string.is_atom() { "#" } else { "" },
                excerpt(string, MAX_UNITS)
            )
        } else if let Some(symbol) = downcast::<Symbol>(cell) {
            PropertyKey::from(symbol).to_string()
        } else if let Some(integer) = downcast::<BigInt>(cell) {
            match integer.words() {
                [] => "BigInt 0".into(),
                [word] => format!("BigInt {}{word}", if integer.is_negative() { "-" } else { "" }),
                words => format!("BigInt of {} words", words.len()),
            }
        } else if let Some(shape) = downcast::<Shape>(cell) {
            shape_summary(&shape)
        } else if let Some(code) = downcast::<FunctionCode>(cell) {
            format!("SharedFunctionInfo {}", code.label())
        } else if let Some(array) = downcast::<Array>(cell) {
            format!("JSArray[{}]", array.length())
        } else if let Some(object) = downcast::<Object>(cell) {
            match self.function_name(object.into()) {
                Some(name) => format!("JSFunction {name}").trim_end().into(),
                None if cell.cell_type == CellType::Object => self.class_of(object).unwrap_or("Object".into()),
                None => format!("JS{:?}", cell.cell_type),
            }
        } else {
            match cell.cell_type {
                CellType::Store | CellType::TrimmedStore => format!("FixedArray[{}]", cell.word.get()),
                CellType::Scope => format!("Context[{}]", cell.word.get()),
                CellType::Accessor => "AccessorPair".into(),
                other => format!("{other:?}"),
            }
        }
    }

    fn function_name(&self, function: Value) -> Option<String> {
        let native = || {
            let function = function.downcast::<NativeFunction>()?;
            let own = function.place_of(self, self.names.name).and_then(|place| function.peek(place)?.as_string());
            Some(own.map_or(function.native.name.into(), |name| excerpt(name, MAX_UNITS)))
        };
        function.downcast::<Function>().map(|function| function.code.label()).or_else(native)
    }

    fn class_of(&self, object: Gc<Object>) -> Option<String> {
        let prototype = object.prototype(self)?;
        self.function_name(prototype.peek(prototype.place_of(self, self.names.constructor)?)?)
    }

    /// The shape that a cache entry guards for.
    pub(super) fn brief_shape(&self, id: ShapeId) -> String {
        match (id, self.shapes.get(id)) {
            (_, Some(shape)) => self.brief_cell(shape),
            (ShapeId::STRING, _) => "<any String>".into(),
            (ShapeId::SYMBOL, _) => "<any Symbol>".into(),
            (ShapeId::BIGINT, _) => "<any BigInt>".into(),
            _ => "<any Number>".into(),
        }
    }
}

fn shape_summary(shape: &Shape) -> String {
    let count = shape.property_count();
    let mut keys: Vec<String> = (0..count.min(MAX_KEYS)).map(|index| shape.descriptor(index).key.to_string()).collect();
    keys.extend((count > MAX_KEYS).then(|| "...".into()));
    let properties = match shape.traits.mode {
        Mode::Fast if count == 0 => String::new(),
        Mode::Fast => format!(" {{{}}}", keys.join(", ").escape_debug()),
        Mode::Dictionary => " dictionary".into(),
        Mode::Watched => " watched".into(),
    };
    format!("Map({}){properties}", kind_name(shape.traits.elements))
}
