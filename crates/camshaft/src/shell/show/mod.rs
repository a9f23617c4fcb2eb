//! Shows a value for people to read, in the notation of Node's `util.inspect` with its REPL's settings.
//!
//! Each object is first given an [`Outline`], which says what kind of thing it is. Its contents and properties then
//! become a list of entries, which [`layout`] sets on one line, on a line each, or in columns.
//!
//! No getter of a listed property is called, and no trap of a proxy.

mod contents;
mod error;
mod label;
mod layout;
mod outline;
mod quoting;
mod style;

use camshaft_runtime::*;

pub use style::Colours;

use crate::FromJs;
use layout::Group;
use outline::Outline;
use style::Style;

/// How many levels of objects are opened below the first.
const MAX_DEPTH: usize = 2;
/// How many elements, entries or bytes of one object are shown.
const MAX_ITEMS: usize = 100;
const MAX_STRING_LENGTH: usize = 10_000;

/// Any value, as the REPL shows it without colours.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Shown(pub String);

impl FromJs for Shown {
    fn from_js(vm: &mut Vm, value: Value) -> Completion<Shown> {
        show(vm, value, Colours::Off).map(Shown)
    }
}

pub(crate) fn show(vm: &mut Vm, value: Value, colours: Colours) -> Completion<String> {
    Printer { vm, colours, depth: 0, open: List::new(), cyclic: List::new() }.value(value)
}

/// Lives on the stack, where the collector finds its lists.
struct Printer<'a> {
    vm: &'a mut Vm,
    colours: Colours,
    /// How many brackets are around the value that is being shown.
    depth: usize,
    /// The objects that contain that value.
    open: List,
    /// The objects that were met inside themselves, in the order of their numbers.
    cyclic: List,
}

/// Ends a list that was cut short.
fn more(count: usize, unit: &str) -> String {
    format!("... {count} more {unit}{}", plural(count))
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

impl Printer<'_> {
    fn indent(&self) -> usize {
        self.depth * layout::INDENT
    }

    fn paint(&self, style: Style, text: impl Into<String>) -> String {
        self.colours.paint(style, text.into())
    }

    fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = body(self);
        self.depth -= 1;
        result
    }

    fn value(&mut self, value: Value) -> Completion<String> {
        self.vm.poll_interrupt()?;
        match value.unpack() {
            Unpacked::Object(object) => self.object(object),
            Unpacked::String(string) => Ok(self.string(string)),
            _ => {
                let text = self.primitive(value);
                Ok(self.paint(Style::of(value), text))
            }
        }
    }

    fn primitive(&mut self, value: Value) -> String {
        match value.unpack() {
            Unpacked::String(string) => quoting::quoted(string.chars(self.vm)),
            Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => "-0".into(),
            Unpacked::BigInt(_) => self.vm.describe(value) + "n",
            _ => self.vm.describe(value),
        }
    }

    /// A string that is too long for its line is written as the sum of its own lines.
    fn string(&mut self, string: Gc<JsString>) -> String {
        let shown = string.chars(self.vm).slice(0..string.len().min(MAX_STRING_LENGTH));
        let units: Vec<u16> = shown.iter().collect();
        let is_long = units.len() + self.indent() + "'' +".len() > layout::LINE_WIDTH;
        let mut start = 0;
        let lines = units.split_inclusive(|&unit| is_long && unit == u16::from(b'\n')).map(|line| {
            start += line.len();
            shown.slice(start - line.len()..start)
        });
        let lines: Vec<Chars> = if units.is_empty() { vec![shown] } else { lines.collect() };
        let quoted: Vec<_> = lines.into_iter().map(|line| self.paint(Style::String, quoting::quoted(line))).collect();
        let text = quoted.join(&format!(" +\n{}", " ".repeat(self.indent() + layout::INDENT)));
        match string.len() - units.len() {
            0 => text,
            rest => text + &more(rest, "character"),
        }
    }

    fn object(&mut self, object: Gc<Object>) -> Completion<String> {
        self.vm.check_stack()?;
        if let Some(proxy) = object.downcast::<Proxy>() {
            return self.proxy(proxy);
        }
        if self.open.contains(&object.into()) {
            if !self.cyclic.contains(&object.into()) {
                self.cyclic.push(self.vm, object);
            }
            let number = self.cycle_number(object).expect("it has just been noted");
            return Ok(self.paint(Style::Special, format!("[Circular *{number}]")));
        }
        let (label, mut keys) = (self.label(object)?, self.listed_keys(object)?);
        let Outline { mut head, style, opening, contents } = self.outline(object, &label, &mut keys)?;
        if keys.iter().len() == 0 && contents.is_empty() {
            return Ok(match style {
                _ if head.is_empty() => opening + contents.closing(),
                Some(style) => self.paint(style, head),
                None => head,
            });
        }
        if self.depth > MAX_DEPTH {
            return Ok(match object.cell_type() {
                CellType::RegExp => self.paint(Style::RegExp, head),
                _ => self.paint(Style::Special, label.abbreviation(object)),
            });
        }

        self.open.push(self.vm, object);
        let mut entries = self.nested(|printer| printer.contents(contents))?;
        for key in keys.iter() {
            entries.push(self.nested(|printer| printer.property(object, key))?);
        }
        self.open.pop();

        if let Some(number) = self.cycle_number(object) {
            let reference = self.paint(Style::Special, format!("<ref *{number}>"));
            head = if head.is_empty() { reference } else { format!("{reference} {head}") };
        }
        let columns = self.column_alignment(contents, entries.len())?;
        Ok(Group { head, opening, entries, closing: contents.closing(), columns }.lay_out(self.indent()))
    }

    fn cycle_number(&self, object: Gc<Object>) -> Option<usize> {
        self.cyclic.iter().position(|&each| each == object.into()).map(|index| index + 1)
    }

    fn proxy(&mut self, proxy: Gc<Proxy>) -> Completion<String> {
        match proxy.parts() {
            None => Ok(self.paint(Style::Special, "<Revoked Proxy>")),
            Some(_) if self.depth > MAX_DEPTH => Ok(self.paint(Style::Special, "Proxy [Array]")),
            Some([target, handler]) => {
                let parts = self.nested(|printer| Ok([printer.object(target)?, printer.object(handler)?]))?;
                Ok(self.pair("Proxy [", parts))
            }
        }
    }

    fn pair(&self, opening: &str, parts: [String; 2]) -> String {
        Group { head: String::new(), opening: opening.into(), entries: parts.into(), closing: "]", columns: None }
            .lay_out(self.indent())
    }

    /// The enumerable keys, without the indices that are shown as contents.
    fn listed_keys(&mut self, object: Gc<Object>) -> Completion<Keys> {
        let all = match object.cell_type() {
            CellType::Array | CellType::TypedArray | CellType::StringWrapper => object.named_keys(self.vm),
            _ => object.own_keys(self.vm)?,
        };
        let mut listed = Keys::default();
        for is_symbol in [false, true] {
            for key in all.iter().filter(|key| key.as_symbol().is_some() == is_symbol) {
                // Reading an export throws until its module has initialized it.
                let property = self.vm.attempt(|vm| object.get_own_property(vm, key))?;
                if property.is_err()
                    || matches!(property, Ok(Some(each)) if each.attributes.has(Attributes::ENUMERABLE))
                {
                    listed.push(self.vm, key);
                }
            }
        }
        Ok(listed)
    }

    fn property(&mut self, object: Gc<Object>, key: PropertyKey) -> Completion<String> {
        let (value, is_enumerable) = match self.vm.attempt(|vm| object.get_own_property(vm, key))? {
            Ok(Some(property)) => (self.slot(property)?, property.attributes.has(Attributes::ENUMERABLE)),
            Ok(None) => {
                let inherited = self.vm.peek(object, key).unwrap_or(Value::UNDEFINED);
                (self.value(inherited)?, true)
            }
            Err(_) => (self.paint(Style::Special, "<uninitialized>"), true),
        };
        let name = self.key(key);
        Ok(if is_enumerable { format!("{name}: {value}") } else { format!("[{name}]: {value}") })
    }

    fn slot(&mut self, property: Property) -> Completion<String> {
        let halves = property.as_accessor().map(|pair| (pair.getter.is_some(), pair.setter.is_some()));
        match halves {
            Some((true, true)) => Ok(self.paint(Style::Special, "[Getter/Setter]")),
            Some((true, false)) => Ok(self.paint(Style::Special, "[Getter]")),
            Some((false, true)) => Ok(self.paint(Style::Special, "[Setter]")),
            _ => self.value(property.as_data().unwrap_or(Value::UNDEFINED)),
        }
    }

    fn key(&mut self, key: PropertyKey) -> String {
        let text = key.to_string();
        let is_word = |each: char| each.is_ascii_alphanumeric() || each == '_';
        if key.as_symbol().is_some() {
            self.paint(Style::Symbol, Chars::with_str(&text, |chars| quoting::escaped(chars, '\'')))
        } else if text == "__proto__" {
            // Written plainly in a literal, it would set the prototype.
            "['__proto__']".into()
        } else if text.chars().all(is_word) && text.starts_with(|first: char| !first.is_ascii_digit()) {
            text
        } else {
            let name = key.to_value(self.vm);
            let quoted = self.primitive(name);
            self.paint(Style::String, quoted)
        }
    }
}
