//! `Date`.

mod calendar;
mod format;
mod parse;
mod zone;

pub use zone::LocalZone;

use std::cell::Cell;
use std::time::{SystemTime, UNIX_EPOCH};

use camshaft_runtime::*;

use crate::construction::{instance_prototype, receiver};
use crate::definitions::{self, prototype, shared_function};
use calendar::{Fields, MS_PER_MINUTE, Unit, clip, full_year, week_day};
use format::Format;
use zone::Clock;

cell! {
    pub struct Date: Date extends Object {
        time: Cell<f64>,
    }
}

impl Date {
    /// What `toISOString` gives, unless the date is invalid.
    pub fn iso_text(&self, vm: &mut Vm) -> Option<String> {
        Some(self.time.get()).filter(|time| !time.is_nan()).map(|time| format::iso(vm, time))
    }
}

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Date", 7, construct),
    &[
        prototype(Builtin::DatePrototype),
        Definition::method("now", 0, |_, _| Ok(now().into())),
        Definition::method("parse", 1, |vm, args| parse_value(vm, args.get(0)).map(Value::from)),
        Definition::method("UTC", 7, |vm, args| time_from_fields(vm, args, Clock::Utc).map(Value::from)),
    ],
);

macro_rules! field_getter {
    ($name:literal, $clock:ident, $unit:ident) => {
        Definition::method($name, 0, |vm, args| {
            read(vm, args, Clock::$clock, |reading| Fields::of(reading)[Unit::$unit])
        })
    };
}

macro_rules! field_setter {
    ($name:literal, $clock:ident, $unit:ident) => {
        Definition::method($name, setter_length(Unit::$unit), |vm, args| {
            set(vm, args, Clock::$clock, Unit::$unit, |x| x)
        })
    };
}

pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::builtin("constructor", Builtin::Date),
        Definition::method("getDay", 0, |vm, args| read(vm, args, Clock::Local, week_day)),
        field_getter!("getFullYear", Local, Year),
        field_setter!("setFullYear", Local, Year),
        field_getter!("getMonth", Local, Month),
        field_setter!("setMonth", Local, Month),
        field_getter!("getDate", Local, Day),
        field_setter!("setDate", Local, Day),
        field_getter!("getHours", Local, Hour),
        field_setter!("setHours", Local, Hour),
        field_getter!("getMinutes", Local, Minute),
        field_setter!("setMinutes", Local, Minute),
        field_getter!("getSeconds", Local, Second),
        field_setter!("setSeconds", Local, Second),
        field_getter!("getMilliseconds", Local, Millisecond),
        field_setter!("setMilliseconds", Local, Millisecond),
        Definition::method("getUTCDay", 0, |vm, args| read(vm, args, Clock::Utc, week_day)),
        field_getter!("getUTCFullYear", Utc, Year),
        field_setter!("setUTCFullYear", Utc, Year),
        field_getter!("getUTCMonth", Utc, Month),
        field_setter!("setUTCMonth", Utc, Month),
        field_getter!("getUTCDate", Utc, Day),
        field_setter!("setUTCDate", Utc, Day),
        field_getter!("getUTCHours", Utc, Hour),
        field_setter!("setUTCHours", Utc, Hour),
        field_getter!("getUTCMinutes", Utc, Minute),
        field_setter!("setUTCMinutes", Utc, Minute),
        field_getter!("getUTCSeconds", Utc, Second),
        field_setter!("setUTCSeconds", Utc, Second),
        field_getter!("getUTCMilliseconds", Utc, Millisecond),
        field_setter!("setUTCMilliseconds", Utc, Millisecond),
        Definition::method("toDateString", 0, |vm, args| to_text(vm, args, format::date)),
        Definition::method("toLocaleDateString", 0, |vm, args| to_text(vm, args, format::locale_date)),
        Definition::method("toLocaleString", 0, |vm, args| to_text(vm, args, format::locale_date_and_time)),
        Definition::method("toLocaleTimeString", 0, |vm, args| to_text(vm, args, format::locale_time)),
        Definition::method("toString", 0, |vm, args| to_text(vm, args, format::date_and_time)),
        Definition::method("toTimeString", 0, |vm, args| to_text(vm, args, format::time)),
        Definition::method("getTime", 0, value_of),
        Definition::method("setTime", 1, set_time),
        Definition::method("getTimezoneOffset", 0, get_timezone_offset),
        Definition::method("getYear", 0, get_year),
        Definition::method("setYear", 1, set_year),
        Definition::builtin("toGMTString", Builtin::DateToUtcString),
        Definition::builtin("toUTCString", Builtin::DateToUtcString),
        Definition::method("toISOString", 0, to_iso_string),
        Definition::method("toJSON", 1, to_json),
        Definition::method("valueOf", 0, value_of),
        definitions::to_primitive(to_primitive),
    ],
);

pub static TO_UTC_STRING: BuiltinObject = shared_function("toUTCString", 0, |vm, args| to_text(vm, args, format::utc));

/// <https://tc39.es/ecma262/#sec-date.now>
fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0.0, |elapsed| elapsed.as_millis() as f64)
}

fn parse_value(vm: &mut Vm, value: Value) -> Completion<f64> {
    Ok(clip(match parse::parse(&value.to_string(vm)?.to_rust_string(vm)) {
        Some((fields, Some(minutes))) => fields.time() - minutes * MS_PER_MINUTE,
        Some((fields, None)) => Clock::Local.time(vm, fields.time()),
        None => f64::NAN,
    }))
}

/// <https://tc39.es/ecma262/#sec-date.utc>
fn time_from_fields(vm: &mut Vm, args: Args, clock: Clock) -> Completion<f64> {
    let mut fields = Fields::of_year(f64::NAN);
    for (field, value) in fields.0.iter_mut().zip(args.iter()) {
        *field = value.to_number(vm)?;
    }
    fields[Unit::Year] = full_year(fields[Unit::Year]);
    Ok(clip(clock.time(vm, fields.time())))
}

/// <https://tc39.es/ecma262/#sec-date>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    let time = match (&*args, args.get(0).downcast::<Date>()) {
        _ if args.new_target().is_none() => return Ok(formatted(vm, now(), format::date_and_time)),
        ([], _) => now(),
        ([_], Some(date)) => date.time.get(),
        ([value], None) => match value.to_primitive(vm, Hint::Default)? {
            text if text.as_string().is_some() => parse_value(vm, text)?,
            other => clip(other.to_number(vm)?),
        },
        _ => time_from_fields(vm, args, Clock::Local)?,
    };
    let prototype = instance_prototype(vm, args, Builtin::DatePrototype)?;
    let object = Object::base_of::<Date>(vm, prototype);
    Ok(vm.allocate(Date { object, time: Cell::new(time) }).into())
}

fn this_date(vm: &mut Vm, args: Args) -> Completion<Gc<Date>> {
    args.this().downcast().ok_or_else(|| vm.type_error("this is not a Date object."))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.valueof>
fn value_of(vm: &mut Vm, args: Args) -> Completion {
    Ok(this_date(vm, args)?.time.get().into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.getdate> and the other getters.
#[inline(always)]
fn read(vm: &mut Vm, args: Args, clock: Clock, select: impl Fn(f64) -> f64) -> Completion {
    let time = this_date(vm, args)?.time.get();
    Ok(if time.is_nan() { time } else { select(clock.reading(vm, time)) }.into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.getyear>
fn get_year(vm: &mut Vm, args: Args) -> Completion {
    read(vm, args, Clock::Local, |reading| Fields::of(reading)[Unit::Year] - 1900.0)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.gettimezoneoffset>
fn get_timezone_offset(vm: &mut Vm, args: Args) -> Completion {
    let time = this_date(vm, args)?.time.get();
    Ok(((time - Clock::Local.reading(vm, time)) / MS_PER_MINUTE).into())
}

/// A setter takes its own field, and then the smaller ones of the date or of the time.
const fn setter_length(first: Unit) -> u8 {
    let last = if first as u8 <= Unit::Day as u8 { Unit::Day } else { Unit::Millisecond };
    last as u8 - first as u8 + 1
}

/// <https://tc39.es/ecma262/#sec-date.prototype.setfullyear> and the other setters.
fn set(vm: &mut Vm, args: Args, clock: Clock, first: Unit, adjust: fn(f64) -> f64) -> Completion {
    let date = this_date(vm, args)?;
    let time = date.time.get();
    let mut fields = Fields::of(if time.is_nan() { 0.0 } else { clock.reading(vm, time) });
    for index in 0..args.len().clamp(1, args.callee().native.length.into()) {
        fields.0[first as usize + index] = adjust(args.get(index).to_number(vm)?);
    }
    if time.is_nan() && first != Unit::Year {
        return Ok(Value::NAN);
    }
    date.time.set(clip(clock.time(vm, fields.time())));
    Ok(date.time.get().into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.setyear>
fn set_year(vm: &mut Vm, args: Args) -> Completion {
    set(vm, args, Clock::Local, Unit::Year, full_year)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.settime>
fn set_time(vm: &mut Vm, args: Args) -> Completion {
    let (date, time) = (this_date(vm, args)?, clip(args.get(0).to_number(vm)?));
    date.time.set(time);
    Ok(time.into())
}

fn formatted(vm: &mut Vm, time: f64, format: Format) -> Value {
    let text = if time.is_nan() { "Invalid Date".into() } else { format(vm, time) };
    JsString::from_str(vm, &text).into()
}

fn to_text(vm: &mut Vm, args: Args, format: Format) -> Completion {
    let time = this_date(vm, args)?.time.get();
    Ok(formatted(vm, time, format))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toisostring>
fn to_iso_string(vm: &mut Vm, args: Args) -> Completion {
    if this_date(vm, args)?.time.get().is_nan() {
        Err(vm.range_error("Invalid time value"))
    } else {
        to_text(vm, args, format::iso)
    }
}

/// <https://tc39.es/ecma262/#sec-date.prototype.tojson>
fn to_json(vm: &mut Vm, args: Args) -> Completion {
    let object = args.this().to_object(vm)?;
    if object.to_primitive(vm, Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    let key = vm.key("toISOString");
    object.get(vm, key)?.call(vm, object.into(), &[])
}

/// <https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%>
fn to_primitive(vm: &mut Vm, args: Args) -> Completion {
    let object = receiver::<Object>(vm, args, "Date.prototype")?;
    match args.get(0).as_string().map(|hint| PropertyKey::from_string(vm, hint)) {
        Some(hint) if hint == vm.names.number => object.ordinary_to_primitive(vm, Hint::Number),
        Some(hint) if hint == vm.names.string || hint == vm.names.default => {
            object.ordinary_to_primitive(vm, Hint::String)
        }
        _ => {
            let shown = vm.describe(args.get(0));
            Err(vm.type_error(format!("Invalid hint: {shown}")))
        }
    }
}
