//! Time values, which count milliseconds from 1970, to and from the proleptic Gregorian calendar.

use std::ops::{Index, IndexMut};

pub const MS_PER_MINUTE: f64 = 60_000.0;
pub const MS_PER_DAY: f64 = 86_400_000.0;
/// The calendar repeats after 400 years, weekdays included.
pub const DAYS_PER_CYCLE: i64 = 146_097;
const MAX_TIME: f64 = 1e8 * MS_PER_DAY;

pub const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

/// A number for each [`Unit`]. Months count from zero and days from one, and any may be out of its range.
#[derive(Clone, Copy)]
pub struct Fields(pub [f64; 7]);

impl Index<Unit> for Fields {
    type Output = f64;

    fn index(&self, unit: Unit) -> &f64 {
        &self.0[unit as usize]
    }
}

impl IndexMut<Unit> for Fields {
    fn index_mut(&mut self, unit: Unit) -> &mut f64 {
        &mut self.0[unit as usize]
    }
}

/// The days from 1970 to the first of a month.
#[inline]
fn first_of_month(year: i64, month: i64) -> i64 {
    const MARCH_OF_YEAR_ZERO: i64 = -719_468;
    // In years that start in March the leap day comes last, and every five months have 153 days.
    let months = year * 12 + month - 2;
    let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    MARCH_OF_YEAR_ZERO + 365 * year + leap_days + (153 * month + 2) / 5
}

impl Fields {
    /// The start of a year.
    pub fn of_year(year: f64) -> Fields {
        Fields([year, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0])
    }

    /// `time` is finite, and within a few days of the range of dates.
    #[inline(always)]
    pub fn of(time: f64) -> Fields {
        // Counted from the first of March of a year before all dates, nothing is negative.
        const FIRST_YEAR: i64 = -400 * 1000;
        let since = (time as i64 - first_of_month(FIRST_YEAR, 2) * MS_PER_DAY as i64) as u64;
        let (days, ms) = ((since / MS_PER_DAY as u64) as u32, (since % MS_PER_DAY as u64) as u32);
        // A century is a quarter of a cycle and a year a quarter of four, and in each the last one takes the spare day.
        let split = |days: u32, per_four: u32| ((4 * days + 3) / per_four, (4 * days + 3) % per_four / 4);
        let (centuries, day) = split(days, DAYS_PER_CYCLE as u32);
        let (years, day) = split(day, 4 * 365 + 1);
        let (months, day) = ((5 * day + 2) / 153 + 2, (5 * day + 2) % 153 / 5 + 1);
        let year = f64::from(100 * centuries + years + months / 12) + FIRST_YEAR as f64;
        let [hour, minute, second] = [ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60];
        Fields([year, (months % 12).into(), day.into(), hour.into(), minute.into(), second.into(), (ms % 1000).into()])
    }

    /// <https://tc39.es/ecma262/#sec-makedate>
    pub fn time(self) -> f64 {
        const MAX_YEAR: f64 = 1e12;
        let [year, month, day, hour, minute, second, ms] = self.0.map(truncate);
        if !self.0.iter().all(|field| field.is_finite()) || year.abs().max(month.abs()) > MAX_YEAR {
            return f64::NAN;
        }
        let days = first_of_month(year as i64, month as i64) as f64 + day - 1.0;
        days * MS_PER_DAY + (hour * 3_600_000.0 + minute * MS_PER_MINUTE + second * 1000.0 + ms)
    }
}

/// Fields are nearly always small, and then need no call to the math library.
#[inline]
fn truncate(number: f64) -> f64 {
    if number.abs() < i64::MAX as f64 { number as i64 as f64 } else { number }
}

/// From zero for Sunday.
pub fn week_day(time: f64) -> f64 {
    ((time as i64).div_euclid(MS_PER_DAY as i64) + 4).rem_euclid(7) as f64
}

/// <https://tc39.es/ecma262/#sec-timeclip>
pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time as i64 as f64 } else { f64::NAN }
}

/// <https://tc39.es/ecma262/#sec-makefullyear>
pub fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&truncate(year)) { 1900.0 + truncate(year) } else { year }
}
