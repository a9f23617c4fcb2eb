//! `JSON.stringify`.

use std::collections::HashSet;

use camshaft_runtime::number::with_number_text;
use camshaft_runtime::*;

use super::RawJson;
use crate::array::{ArrayLike, is_array};
use crate::position::clamped;
use crate::string::{code_point_at, width};

const MAX_GAP: usize = 10;

#[derive(Default)]
struct Serializer {
    replacer: Option<Gc<Object>>,
    /// The only properties to write, if the replacer was an array.
    names: Option<Gc<Store>>,
    gap: StringBuilder,
    /// The containers that are being written.
    open: List,
    out: StringBuilder,
}

/// <https://tc39.es/ecma262/#sec-json.stringify>
pub fn stringify(vm: &mut Vm, args: Args) -> Completion {
    let mut serializer = Serializer { replacer: args.get(1).as_callable(), ..Default::default() };
    if let Some(list) = args.get(1).as_object()
        && is_array(vm, list.into())?
    {
        serializer.names = Some(property_list(vm, list)?);
    }
    let space = unwrap(vm, args.get(2))?;
    match space.unpack() {
        Unpacked::Number(_) => serializer.gap.push_str(&" ".repeat(clamped(vm, space, MAX_GAP)?)),
        Unpacked::String(text) => serializer.gap.push(text.chars(vm).slice(0..text.len().min(MAX_GAP))),
        _ => {}
    }
    let holder =
        if serializer.replacer.is_some() { super::holder_of(vm, args.get(0)).into() } else { Value::UNDEFINED };
    let Some(value) = serializer.prepare(vm, holder, vm.names.empty, args.get(0))? else { return Ok(Value::UNDEFINED) };
    serializer.write(vm, value)?;
    Ok(serializer.out.finish(vm)?.into())
}

/// The primitive that a BigInt, Boolean, Number or String object stands for. Other values are left as they are.
#[inline]
fn unwrap(vm: &mut Vm, value: Value) -> Completion {
    match value.downcast::<PrimitiveWrapper>().map(|wrapper| wrapper.value) {
        Some(inner) if inner.as_number().is_some() => value.to_number(vm).map(Value::from),
        Some(inner) if inner.as_boolean().is_some() || inner.downcast::<BigInt>().is_some() => Ok(inner),
        _ if value.downcast::<StringWrapper>().is_some() => value.to_string(vm).map(Value::from),
        _ => Ok(value),
    }
}

fn property_list(vm: &mut Vm, list: Gc<Object>) -> Completion<Gc<Store>> {
    let (list, mut names, mut seen) = (ArrayLike::new(vm, list)?, List::new(), HashSet::new());
    for index in 0..list.length {
        let item = list.get(vm, index)?;
        let inner = item.downcast::<PrimitiveWrapper>().map_or(item, |wrapper| wrapper.value);
        if inner.as_number().is_some() || item.as_string().is_some() || item.downcast::<StringWrapper>().is_some() {
            let name = item.to_string(vm)?.to_atom(vm);
            if seen.insert(name) {
                names.push(vm, name);
            }
        }
    }
    Ok(names.into_store(vm))
}

impl Serializer {
    /// What to write for a property, if anything.
    ///
    /// <https://tc39.es/ecma262/#sec-serializejsonproperty>
    #[inline]
    fn prepare(&self, vm: &mut Vm, holder: Value, key: PropertyKey, mut value: Value) -> Completion<Option<Value>> {
        if (value.as_object().is_some() || value.downcast::<BigInt>().is_some())
            && let Some(to_json) = value.get(vm, vm.names.to_json)?.as_callable()
        {
            let name = key.to_value(vm);
            value = to_json.call(vm, value, &[name])?;
        }
        if let Some(replacer) = self.replacer {
            let name = key.to_value(vm);
            value = replacer.call(vm, holder, &[name, value])?;
        }
        let is_skipped = value.is_undefined() || value.downcast::<Symbol>().is_some() || value.as_callable().is_some();
        if is_skipped { Ok(None) } else { unwrap(vm, value).map(Some) }
    }

    #[inline]
    fn push(&mut self, ascii: &[u8]) {
        self.out.push(Chars::Latin1(ascii));
    }

    fn write(&mut self, vm: &mut Vm, value: Value) -> Completion<()> {
        match value.unpack() {
            Unpacked::Boolean(value) => self.push(if value { b"true" } else { b"false" }),
            Unpacked::Number(number) if number.is_finite() => with_number_text(number, |text| self.out.push(text)),
            Unpacked::String(string) => self.quote(string.chars(vm)),
            Unpacked::BigInt(_) => return Err(vm.type_error("Do not know how to serialize a BigInt")),
            Unpacked::Object(object) => match object.downcast::<RawJson>() {
                Some(raw) => self.out.push_string(vm, raw.text),
                None if is_array(vm, value)? => self.container(vm, object, b"[]", Serializer::elements)?,
                None => self.container(vm, object, b"{}", Serializer::properties)?,
            },
            _ => self.push(b"null"),
        }
        self.out.check(vm)
    }

    /// `members` returns whether it wrote any.
    fn container(
        &mut self,
        vm: &mut Vm,
        object: Gc<Object>,
        brackets: &[u8; 2],
        members: fn(&mut Serializer, &mut Vm, Gc<Object>) -> Completion<bool>,
    ) -> Completion<()> {
        vm.check_stack()?;
        if self.open.contains(&object.into()) {
            return Err(vm.type_error("Converting circular structure to JSON"));
        }
        self.open.push(vm, object);
        self.push(&brackets[..1]);
        let has_members = members(self, vm, object)?;
        self.open.pop();
        if has_members {
            self.break_line();
        }
        self.push(&brackets[1..]);
        Ok(())
    }

    #[inline]
    fn break_line(&mut self) {
        if !self.gap.chars().is_empty() {
            self.push(b"\n");
            self.open.iter().for_each(|_| self.out.push(self.gap.chars()));
        }
    }

    #[inline]
    fn start_member(&mut self, follows_another: bool) {
        if follows_another {
            self.push(b",");
        }
        self.break_line();
    }

    /// <https://tc39.es/ecma262/#sec-serializejsonarray>
    fn elements(&mut self, vm: &mut Vm, object: Gc<Object>) -> Completion<bool> {
        let array = ArrayLike::new(vm, object)?;
        for index in 0..array.length {
            self.start_member(index > 0);
            let (key, value) = (PropertyKey::from_position(vm, index), array.get(vm, index)?);
            let value = self.prepare(vm, object.into(), key, value)?;
            self.write(vm, value.unwrap_or(Value::NULL))?;
        }
        Ok(array.length > 0)
    }

    /// <https://tc39.es/ecma262/#sec-serializejsonobject>
    fn properties(&mut self, vm: &mut Vm, object: Gc<Object>) -> Completion<bool> {
        vm.poll_interrupt()?;
        let (names, mut has_members) = (self.names.map_or_else(|| object.enumerable_own_names(vm), Ok)?, false);
        for name in names.iter(0..names.capacity()).filter_map(|name| name?.as_string()) {
            let key = PropertyKey::from_string(vm, name);
            let value = object.get(vm, key)?;
            if let Some(value) = self.prepare(vm, object.into(), key, value)? {
                self.start_member(std::mem::replace(&mut has_members, true));
                self.quote(name.chars(vm));
                self.push(if self.gap.chars().is_empty() { b":" } else { b": " });
                self.write(vm, value)?;
            }
        }
        Ok(has_members)
    }

    /// <https://tc39.es/ecma262/#sec-quotejsonstring>
    fn quote(&mut self, mut rest: Chars) {
        let is_special = |unit: u16| matches!(unit, ..0x20 | 0x22 | 0x5C | 0xD800..=0xDFFF);
        self.push(b"\"");
        loop {
            let special = match rest {
                Chars::Latin1(bytes) => bytes.iter().position(|&byte| is_special(byte.into())),
                Chars::Utf16(units) => units.iter().position(|&unit| is_special(unit)),
            };
            let at = special.unwrap_or(rest.len());
            self.out.push(rest.slice(0..at));
            let Some(code_point) = code_point_at(rest, at) else { break };
            match code_point {
                0x08 => self.push(b"\\b"),
                0x09 => self.push(b"\\t"),
                0x0A => self.push(b"\\n"),
                0x0C => self.push(b"\\f"),
                0x0D => self.push(b"\\r"),
                0x22 | 0x5C => self.push(&[b'\\', code_point as u8]),
                0x10000.. => self.out.push_code_point(code_point),
                _ => self.out.push_str(&format!("\\u{code_point:04x}")),
            }
            rest = rest.slice(at + width(code_point)..rest.len());
        }
        self.push(b"\"");
    }
}
