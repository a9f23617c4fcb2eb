//! Valid time values as text.

use camshaft_runtime::Vm;

use super::calendar::{Fields, MONTHS, MS_PER_MINUTE, week_day};
use super::zone::{Clock, LocalZone};

pub type Format = fn(&mut Vm, f64) -> String;

fn fields(reading: f64) -> [i64; 7] {
    Fields::of(reading).0.map(|field| field as i64)
}

/// The weekday, the month, the day and the year.
fn date_words(reading: f64) -> (&'static str, &'static str, i64, String) {
    const WEEK_DAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
    let [year, month, day, ..] = fields(reading);
    let year = format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
    (WEEK_DAYS[week_day(reading) as usize], MONTHS[month as usize], day, year)
}

fn time_of_day(reading: f64) -> String {
    let [.., hour, minute, second, _] = fields(reading);
    format!("{hour:02}:{minute:02}:{second:02}")
}

/// <https://tc39.es/ecma262/#sec-datestring>
pub fn date(vm: &mut Vm, time: f64) -> String {
    let (week_day, month, day, year) = date_words(Clock::Local.reading(vm, time));
    format!("{week_day} {month} {day:02} {year}")
}

/// <https://tc39.es/ecma262/#sec-date.prototype.totimestring>
pub fn time(vm: &mut Vm, time: f64) -> String {
    let zone = LocalZone::of(vm);
    let offset = zone.offset(time);
    let (sign, minutes) = (if offset < 0.0 { '-' } else { '+' }, (offset.abs() / MS_PER_MINUTE) as u32);
    format!("{} GMT{sign}{:02}{:02} ({})", time_of_day(time + offset), minutes / 60, minutes % 60, zone.name(time))
}

/// <https://tc39.es/ecma262/#sec-todatestring>
pub fn date_and_time(vm: &mut Vm, value: f64) -> String {
    format!("{} {}", date(vm, value), time(vm, value))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toutcstring>
pub fn utc(_: &mut Vm, time: f64) -> String {
    let (week_day, month, day, year) = date_words(time);
    format!("{week_day}, {day:02} {month} {year} {} GMT", time_of_day(time))
}

/// <https://tc39.es/ecma262/#sec-date-time-string-format>
pub fn iso(_: &mut Vm, time: f64) -> String {
    let [year, month, day, hour, minute, second, ms] = fields(time);
    let has_sign = !(0..=9999).contains(&year);
    let mut text = String::with_capacity(27);
    text.extend(has_sign.then_some(if year < 0 { '-' } else { '+' }));
    let mut push = |number: i64, width: u32, after: char| {
        text.extend((0..width).rev().map(|place| char::from(b'0' + (number as u32 / 10u32.pow(place) % 10) as u8)));
        text.push(after);
    };
    push(year.abs(), if has_sign { 6 } else { 4 }, '-');
    for (number, after) in [(month + 1, '-'), (day, 'T'), (hour, ':'), (minute, ':'), (second, '.')] {
        push(number, 2, after);
    }
    push(ms, 3, 'Z');
    text
}

/// As in the United States.
pub fn locale_date(vm: &mut Vm, time: f64) -> String {
    let [year, month, day, ..] = fields(Clock::Local.reading(vm, time));
    format!("{}/{day}/{year}", month + 1)
}

pub fn locale_time(vm: &mut Vm, time: f64) -> String {
    let [.., hour, minute, second, _] = fields(Clock::Local.reading(vm, time));
    format!("{}:{minute:02}:{second:02} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" })
}

pub fn locale_date_and_time(vm: &mut Vm, time: f64) -> String {
    format!("{}, {}", locale_date(vm, time), locale_time(vm, time))
}
