//! `JSON.stringify`.

use camshaft_runtime::number::with_number_text;
use camshaft_runtime::*;
use hashbrown::HashSet;

use super::RawJson;
use super::scan::{Unit, is_special};
use crate::array::{ArrayLike, is_array};
use crate::position::clamped;
use crate::string::{code_point_at, width};

const MAX_GAP: usize = 10;

#[derive(Default)]
struct Serializer {
    replacer: Option<Gc<Object>>,
    /// The only properties to write, if the replacer was an array.
    names: Option<Gc<Store>>,
    gap: Option<Gc<JsString>>,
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
    let gap = match space.unpack() {
        Unpacked::Number(_) => {
            let width = clamped(vm, space, MAX_GAP)?;
            JsString::new(vm, Chars::Latin1(&[b' '; MAX_GAP][..width]))
        }
        Unpacked::String(text) => text.substring(vm, 0..text.len().min(MAX_GAP)),
        _ => vm.empty_string(),
    };
    serializer.gap = (!gap.is_empty()).then_some(gap);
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
    #[inline(always)]
    fn prepare(&self, vm: &mut Vm, holder: Value, key: PropertyKey, mut value: Value) -> Completion<Option<Value>> {
        if self.replacer.is_none() && (value.as_cell().is_none() || value.as_string().is_some()) {
            return Ok((!value.is_undefined()).then_some(value));
        }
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

    #[inline(always)]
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
            self.break_line(vm);
        }
        self.push(&brackets[1..]);
        Ok(())
    }

    #[inline(always)]
    fn break_line(&mut self, vm: &mut Vm) {
        if let Some(gap) = self.gap {
            let gap = gap.chars(vm);
            self.push(b"\n");
            self.open.iter().for_each(|_| self.out.push(gap));
        }
    }

    #[inline(always)]
    fn start_member(&mut self, vm: &mut Vm, follows_another: bool) {
        if follows_another {
            self.push(b",");
        }
        self.break_line(vm);
    }

    /// <https://tc39.es/ecma262/#sec-serializejsonarray>
    fn elements(&mut self, vm: &mut Vm, object: Gc<Object>) -> Completion<bool> {
        let array = ArrayLike::new(vm, object)?;
        for index in 0..array.length {
            self.start_member(vm, index > 0);
            let (key, value) = (PropertyKey::from_position(vm, index), array.get(vm, index)?);
            let value = self.prepare(vm, object.into(), key, value)?;
            self.write(vm, value.unwrap_or(Value::NULL))?;
        }
        Ok(array.length > 0)
    }

    /// <https://tc39.es/ecma262/#sec-serializejsonobject>
    fn properties(&mut self, vm: &mut Vm, object: Gc<Object>) -> Completion<bool> {
        vm.poll_interrupt()?;
        let mut has_members = false;
        if let Some(record) = object.as_record(vm).filter(|_| self.names.is_none()) {
            for (index, key, attributes) in record.fields() {
                if let Some(name) = key.as_name().filter(|_| attributes.has(Attributes::ENUMERABLE)) {
                    let value = record.value(index).map_or_else(|| object.get(vm, key), Ok)?;
                    has_members |= self.property(vm, object, (key, name), value, has_members)?;
                }
            }
        } else {
            let names = self.names.map_or_else(|| object.enumerable_own_names(vm), Ok)?;
            for name in names.iter(0..names.capacity()).filter_map(|name| name?.as_string()) {
                let key = PropertyKey::from_string(vm, name);
                let value = object.get(vm, key)?;
                has_members |= self.property(vm, object, (key, name), value, has_members)?;
            }
        }
        Ok(has_members)
    }

    /// Returns whether it wrote anything.
    #[inline(always)]
    fn property(
        &mut self,
        vm: &mut Vm,
        holder: Gc<Object>,
        (key, name): (PropertyKey, Gc<JsString>),
        value: Value,
        follows_another: bool,
    ) -> Completion<bool> {
        let Some(value) = self.prepare(vm, holder.into(), key, value)? else { return Ok(false) };
        self.start_member(vm, follows_another);
        self.quote(name.chars(vm));
        if self.gap.is_some() {
            self.push(b": ")
        } else {
            self.push(b":")
        }
        self.write(vm, value).map(|()| true)
    }

    /// <https://tc39.es/ecma262/#sec-quotejsonstring>
    #[inline(always)]
    fn quote(&mut self, text: Chars) {
        self.push(b"\"");
        match text {
            Chars::Latin1(bytes) if u8::plain_length(bytes) == bytes.len() => self.push(bytes),
            _ => self.escape(text),
        }
        self.push(b"\"");
    }

    fn escape(&mut self, mut rest: Chars) {
        let needs_care = |&unit: &u16| is_special(unit) || (0xD800..=0xDFFF).contains(&unit);
        loop {
            let at = match rest {
                Chars::Latin1(bytes) => u8::plain_length(bytes),
                Chars::Utf16(units) => units.iter().position(needs_care).unwrap_or(units.len()),
            };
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
    }
}
