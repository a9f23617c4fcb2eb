//! The JSON parser. It makes each array and object in one go, once it has all their values.

use camshaft_runtime::number::string_to_number;
use camshaft_runtime::*;

use super::revive::Snapshot;
use crate::state::record_shape;

pub fn parse(vm: &mut Vm, text: Gc<JsString>, snapshot: Option<&mut Snapshot>) -> Completion {
    match text.chars(vm) {
        chars @ Chars::Latin1(units) => Parser::new(chars, units, snapshot).document(vm),
        chars @ Chars::Utf16(units) => Parser::new(chars, units, snapshot).document(vm),
    }
}

/// An object with more properties than this is taken for a hash table.
const MAX_RECORD: usize = 64;

struct Parser<'a, U> {
    chars: Chars<'a>,
    units: &'a [U],
    at: usize,
    /// The keys and the values of the containers that are open.
    keys: List,
    values: List,
    /// The keys of recent objects and their shapes, by a hash of the keys.
    shapes: [Option<(Gc<Store>, Gc<Shape>)>; 32],
    snapshot: Option<&'a mut Snapshot>,
}

impl<'a, U: Copy + Into<u16>> Parser<'a, U> {
    fn new(chars: Chars<'a>, units: &'a [U], snapshot: Option<&'a mut Snapshot>) -> Self {
        Parser { chars, units, at: 0, keys: List::new(), values: List::new(), shapes: [None; _], snapshot }
    }

    /// The next unit, with any that is not Latin-1 as the last that is.
    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.units.get(self.at).map(|&unit| unit.into().min(0xFF) as u8)
    }

    #[inline(always)]
    fn eat(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    /// Skips a run, and returns whether it had any units.
    #[inline(always)]
    fn skip(&mut self, is_skipped: impl Fn(u16) -> bool) -> bool {
        let count = self.units[self.at..].iter().take_while(|&&unit| is_skipped(unit.into())).count();
        self.at += count;
        count > 0
    }

    #[inline(always)]
    fn skip_space(&mut self) {
        self.skip(|unit| matches!(unit, 0x20 | 0x0A | 0x0D | 0x09));
    }

    #[cold]
    fn error(&self, vm: &mut Vm, problem: &str) -> Throw {
        let before = self.chars.slice(0..self.at).iter();
        let line = 1 + before.clone().filter(|&unit| unit == 0x0A).count();
        let column = 1 + before.rev().take_while(|&unit| unit != 0x0A).count();
        vm.syntax_error(format!("{problem} JSON at position {} (line {line} column {column})", self.at))
    }

    #[cold]
    fn unexpected(&self, vm: &mut Vm) -> Throw {
        const CONTEXT: usize = 10;
        let (at, length) = (self.at, self.chars.len());
        if at == length {
            return vm.syntax_error("Unexpected end of JSON input");
        }
        let shown =
            if length <= 2 * CONTEXT { 0..length } else { at.saturating_sub(CONTEXT)..length.min(at + CONTEXT) };
        let [before, after] = [shown.start > 0, shown.end < length].map(|is_cut| if is_cut { "..." } else { "" });
        let (token, shown) = (self.chars.slice(at..at + 1), self.chars.slice(shown));
        vm.syntax_error(format!("Unexpected token '{token}', {before}\"{shown}\"{after} is not valid JSON"))
    }

    fn document(mut self, vm: &mut Vm) -> Completion {
        let value = self.value(vm, vm.names.empty)?;
        if self.peek().is_some() { Err(self.error(vm, "Unexpected non-whitespace character after")) } else { Ok(value) }
    }

    /// A value and the space around it. `key` is where its container will have it.
    fn value(&mut self, vm: &mut Vm, key: PropertyKey) -> Completion {
        self.skip_space();
        let start = self.at;
        if let Some(snapshot) = &mut self.snapshot {
            snapshot.open(vm, key);
        }
        let value = match self.peek() {
            Some(b'"') => self.string(vm, JsString::new)?.into(),
            Some(b'-' | b'0'..=b'9') => self.number(vm)?,
            Some(b'[') => self.array(vm)?,
            Some(b'{') => self.object(vm)?,
            Some(b't') => self.word(vm, "true", Value::TRUE)?,
            Some(b'f') => self.word(vm, "false", Value::FALSE)?,
            _ => self.word(vm, "null", Value::NULL)?,
        };
        if let Some(snapshot) = &mut self.snapshot {
            snapshot.close(vm, value, start..self.at);
        }
        self.skip_space();
        Ok(value)
    }

    fn word(&mut self, vm: &mut Vm, word: &str, value: Value) -> Completion {
        if word.bytes().all(|letter| self.eat(letter)) { Ok(value) } else { Err(self.unexpected(vm)) }
    }

    fn digits(&mut self, vm: &mut Vm, problem: &str) -> Completion<()> {
        if self.skip(|unit| matches!(unit, 0x30..=0x39)) { Ok(()) } else { Err(self.error(vm, problem)) }
    }

    fn number(&mut self, vm: &mut Vm) -> Completion {
        let (start, is_negative) = (self.at, self.eat(b'-'));
        if !self.eat(b'0') {
            self.digits(vm, "No number after minus sign in")?;
        } else if self.peek().is_some_and(|next| next.is_ascii_digit()) {
            return Err(self.error(vm, "Unexpected number in"));
        }
        let whole = &self.units[start + usize::from(is_negative)..self.at];
        if whole.len() <= 15 && !matches!(self.peek(), Some(b'.' | b'e' | b'E')) {
            let magnitude = whole.iter().fold(0, |value, &digit| value * 10 + i64::from(digit.into() - 0x30)) as f64;
            return Ok(if is_negative { -magnitude } else { magnitude }.into());
        }
        if self.eat(b'.') {
            self.digits(vm, "Unterminated fractional number in")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            _ = self.eat(b'+') || self.eat(b'-');
            self.digits(vm, "Exponent part is missing a number in")?;
        }
        Ok(string_to_number(self.chars.slice(start..self.at)).into())
    }

    /// Gives the contents of the string that starts here to `make`.
    #[inline]
    fn string<T>(&mut self, vm: &mut Vm, make: impl FnOnce(&mut Vm, Chars) -> T) -> Completion<T> {
        self.at += 1;
        let mut unescaped = StringBuilder::new();
        loop {
            let start = self.at;
            self.skip(|unit| unit >= 0x20 && unit != b'"'.into() && unit != b'\\'.into());
            let run = self.chars.slice(start..self.at);
            if self.eat(b'"') {
                if unescaped.chars().is_empty() {
                    return Ok(make(vm, run));
                }
                unescaped.push(run);
                return Ok(make(vm, unescaped.chars()));
            }
            unescaped.push(run);
            unescaped.push_unit(self.escape(vm)?);
        }
    }

    fn escape(&mut self, vm: &mut Vm) -> Completion<u16> {
        let unit = match (self.eat(b'\\'), self.peek()) {
            (_, None) => return Err(self.error(vm, "Unterminated string in")),
            (false, _) => return Err(self.error(vm, "Bad control character in string literal in")),
            (_, Some(same @ (b'"' | b'\\' | b'/'))) => same.into(),
            (_, Some(b'b')) => 0x08,
            (_, Some(b'f')) => 0x0C,
            (_, Some(b'n')) => 0x0A,
            (_, Some(b'r')) => 0x0D,
            (_, Some(b't')) => 0x09,
            (_, Some(b'u')) => {
                let unit = crate::uri::parse_hex(self.chars, self.at + 1, 4)
                    .ok_or_else(|| self.error(vm, "Bad Unicode escape in"))?;
                self.at += 4;
                unit
            }
            _ => return Err(self.error(vm, "Bad escaped character in")),
        };
        self.at += 1;
        Ok(unit)
    }

    /// Steps into a container, and returns whether it has anything in it.
    fn open(&mut self, vm: &mut Vm, closer: u8) -> Completion<bool> {
        vm.check_stack()?;
        vm.poll_interrupt()?;
        self.at += 1;
        self.skip_space();
        Ok(!self.eat(closer))
    }

    /// Steps past what follows a member, and returns whether another comes.
    #[inline]
    fn has_more(&mut self, vm: &mut Vm, closer: u8, problem: &str) -> Completion<bool> {
        let has_more = self.eat(b',');
        if has_more || self.eat(closer) { Ok(has_more) } else { Err(self.error(vm, problem)) }
    }

    fn array(&mut self, vm: &mut Vm) -> Completion {
        let (base, mut has_more) = (self.values.len(), self.open(vm, b']')?);
        while has_more {
            let value = self.value(vm, PropertyKey::index((self.values.len() - base) as u32))?;
            self.values.push(vm, value);
            has_more = self.has_more(vm, b']', "Expected ',' or ']' after array element in")?;
        }
        let array = Array::from_values(vm, &self.values[base..]);
        truncate(&mut self.values, base);
        Ok(array.into())
    }

    fn object(&mut self, vm: &mut Vm) -> Completion {
        let (key_base, base, mut has_more) = (self.keys.len(), self.values.len(), self.open(vm, b'}')?);
        while has_more {
            self.skip_space();
            if self.peek() != Some(b'"') {
                let is_first = self.values.len() == base;
                return Err(self.error(
                    vm,
                    if is_first {
                        "Expected property name or '}' in"
                    } else {
                        "Expected double-quoted property name in"
                    },
                ));
            }
            let name = self.string(vm, Vm::intern)?;
            self.keys.push(vm, name);
            self.skip_space();
            if !self.eat(b':') {
                return Err(self.error(vm, "Expected ':' after property name in"));
            }
            let key = PropertyKey::from_string(vm, name);
            let value = self.value(vm, key)?;
            self.values.push(vm, value);
            has_more = self.has_more(vm, b'}', "Expected ',' or '}' after property value in")?;
        }
        let object = match self.shape(vm, key_base)? {
            Some(shape) => {
                let object = Object::with_shape(vm, shape);
                object.initialize_fields(vm, &self.values[base..]);
                object
            }
            None => {
                let object = Object::new(vm);
                for (name, &value) in self.keys[key_base..].iter().zip(&self.values[base..]) {
                    let key = name.to_property_key(vm)?;
                    object.put(vm, key, Property::data(value, Attributes::DEFAULT));
                }
                object
            }
        };
        truncate(&mut self.keys, key_base);
        truncate(&mut self.values, base);
        Ok(object.into())
    }

    /// The shape with the keys from `base` on, if they are those of a record.
    fn shape(&mut self, vm: &mut Vm, base: usize) -> Completion<Option<Gc<Shape>>> {
        let names = &self.keys[base..];
        if !(1..=MAX_RECORD).contains(&names.len()) {
            return Ok(None);
        }
        let hash = names.iter().fold(0u64, |hash, name| (hash ^ name.bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let slot = &mut self.shapes[(hash >> 59) as usize];
        if let Some((known, shape)) = *slot
            && known.iter(0..known.capacity()).flatten().eq(names.iter().copied())
        {
            return Ok(Some(shape));
        }
        let mut keys = Keys::default();
        for (index, name) in names.iter().enumerate() {
            let key = name.to_property_key(vm)?;
            if key.as_index().is_some() || names[..index].contains(name) {
                return Ok(None);
            }
            keys.push(vm, key);
        }
        Ok(Some(slot.insert((Store::from_values(vm, names), record_shape(vm, keys.iter()))).1))
    }
}

fn truncate(list: &mut List, length: usize) {
    while list.len() > length {
        list.pop();
    }
}
