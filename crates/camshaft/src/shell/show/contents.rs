//! The entries that an object has apart from its properties: elements, a collection's items, a promise's result.

use camshaft_builtins::{CollectionIterator, DataView, Yields};
use camshaft_runtime::table::Cursor;
use camshaft_runtime::*;

use super::layout::Alignment;
use super::style::Style;
use super::{MAX_ITEMS, Printer, more, plural};

#[derive(Clone, Copy)]
pub(super) enum Contents {
    None,
    /// Those of a weak collection, which depend on when the collector last ran.
    Unknown,
    Array(Gc<Array>),
    TypedArray(Gc<TypedArray>),
    Collection(Gc<Collection>),
    Iterator(Gc<CollectionIterator>),
    Promise(Gc<Promise>),
    Buffer(Gc<ArrayBuffer>),
    View(Gc<DataView>),
}

impl Contents {
    pub fn is_empty(self) -> bool {
        match self {
            Contents::None => true,
            Contents::Array(array) => array.length() == 0,
            Contents::TypedArray(array) => array.length() == 0,
            Contents::Collection(collection) => collection.is_empty(),
            _ => false,
        }
    }

    fn as_list(self) -> Option<Gc<Object>> {
        match self {
            Contents::Array(array) => Some(array.as_object()),
            Contents::TypedArray(array) => Some(array.as_object()),
            _ => None,
        }
    }

    pub fn opening(self) -> &'static str {
        if self.as_list().is_some() { "[" } else { "{" }
    }

    pub fn closing(self) -> &'static str {
        if self.as_list().is_some() { "]" } else { "}" }
    }
}

impl Printer<'_> {
    pub(super) fn contents(&mut self, contents: Contents) -> Completion<Vec<String>> {
        match contents {
            Contents::None => Ok(Vec::new()),
            Contents::Unknown => Ok(vec![self.paint(Style::Special, "<items unknown>")]),
            Contents::Array(array) => self.elements(array.as_object(), array.length()),
            Contents::TypedArray(array) => self.elements(array.as_object(), array.length() as u32),
            Contents::Collection(collection) => {
                self.items(Some(collection.cursor()), |printer, key, value| match collection.kind {
                    CollectionKind::Map => Ok(format!("{} => {}", printer.value(key)?, printer.value(value)?)),
                    _ => printer.value(key),
                })
            }
            Contents::Iterator(iterator) => {
                self.items(iterator.remaining(), |printer, key, value| match iterator.yields {
                    Yields::Keys => printer.value(key),
                    Yields::Values => printer.value(value),
                    // The brackets of an entry do not count as a level.
                    Yields::Entries => {
                        let parts = [printer.value(key)?, printer.value(value)?];
                        Ok(printer.pair("[", parts))
                    }
                })
            }
            Contents::Promise(promise) => Ok(vec![match promise.settlement() {
                None => self.paint(Style::Special, "<pending>"),
                Some(Ok(value)) => self.value(value)?,
                Some(Err(reason)) => format!("{} {}", self.paint(Style::Special, "<rejected>"), self.value(reason)?),
            }]),
            Contents::Buffer(buffer) => {
                Ok(vec![self.bytes(buffer), self.internal("byteLength", buffer.bytes().len().into())?])
            }
            Contents::View(view) => {
                let length = view.buffer.window(view.offset, view.length).map(<[_]>::len);
                Ok(vec![
                    self.internal("byteLength", length.unwrap_or(0).into())?,
                    self.internal("byteOffset", length.map_or(Value::UNDEFINED, |_| view.offset.into()))?,
                    self.internal("buffer", view.buffer.into())?,
                ])
            }
        }
    }

    /// Only a list is set in columns, and to the right only if it has a number for each of its `entries`.
    pub(super) fn column_alignment(&mut self, contents: Contents, entries: usize) -> Completion<Option<Alignment>> {
        let Some(list) = contents.as_list() else { return Ok(None) };
        for index in 0..entries as u32 {
            let element = list.get_own_property(self.vm, index.into())?.and_then(Property::as_data);
            if !matches!(element.map(Value::unpack), Some(Unpacked::Number(_) | Unpacked::BigInt(_))) {
                return Ok(Some(Alignment::Left));
            }
        }
        Ok(Some(Alignment::Right))
    }

    /// A run of holes is one entry.
    fn elements(&mut self, list: Gc<Object>, length: u32) -> Completion<Vec<String>> {
        let (mut entries, mut index) = (Vec::new(), 0);
        let mut present: Option<Vec<u32>> = None;
        while index < length && entries.len() < MAX_ITEMS {
            if let Some(element) = list.get_own_property(self.vm, index.into())? {
                entries.push(self.slot(element)?);
                index += 1;
                continue;
            }
            let present = match &mut present {
                Some(present) => present,
                none => none.insert(list.own_keys(self.vm)?.iter().filter_map(PropertyKey::as_index).collect()),
            };
            let next = present.get(present.partition_point(|&each| each <= index)).map_or(length, |&next| next);
            let holes = (next - index) as usize;
            entries.push(self.paint(Style::Absent, format!("<{holes} empty item{}>", plural(holes))));
            index = next;
        }
        entries.extend((index < length).then(|| more((length - index) as usize, "item")));
        Ok(entries)
    }

    fn items(
        &mut self,
        mut cursor: Option<Cursor>,
        show: impl Fn(&mut Self, Value, Value) -> Completion<String>,
    ) -> Completion<Vec<String>> {
        let mut items = std::iter::from_fn(|| cursor.as_mut()?.advance());
        let shown = items.by_ref().take(MAX_ITEMS).map(|(key, value)| show(self, key, value));
        let mut entries = shown.collect::<Completion<Vec<_>>>()?;
        entries.extend(Some(items.count()).filter(|&rest| rest > 0).map(|rest| more(rest, "item")));
        Ok(entries)
    }

    fn bytes(&self, buffer: Gc<ArrayBuffer>) -> String {
        if buffer.is_detached() {
            return self.paint(Style::Special, "(detached)");
        }
        let (shown, rest) = buffer.bytes().split_at(buffer.bytes().len().min(MAX_ITEMS));
        let mut words: Vec<_> = shown.iter().map(|byte| format!("{:02x}", byte.get())).collect();
        words.extend((!rest.is_empty()).then(|| more(rest.len(), "byte")));
        format!("{}: <{}>", self.paint(Style::Special, "[Uint8Contents]"), words.join(" "))
    }

    /// An internal slot, in the form of a property.
    fn internal(&mut self, name: &str, value: Value) -> Completion<String> {
        Ok(format!("{}: {}", self.paint(Style::String, format!("[{name}]")), self.value(value)?))
    }
}
