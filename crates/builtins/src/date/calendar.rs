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

    /// `time` is finite.
    pub fn of(time: f64) -> Fields {
        let (days, ms) = ((time as i64).div_euclid(MS_PER_DAY as i64), (time as i64).rem_euclid(MS_PER_DAY as i64));
        // An estimate from the mean month is off by at most one.
        let estimate = (days * 4800).div_euclid(DAYS_PER_CYCLE);
        let months = estimate + 1
            - (estimate..estimate + 2).filter(|&months| first_of_month(1970, months) > days).count() as i64;
        let (year, month, day) =
            (1970 + months.div_euclid(12), months.rem_euclid(12), days - first_of_month(1970, months) + 1);
        Fields(
            [year, month, day, ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000].map(|field| field as f64),
        )
    }

    /// <https://tc39.es/ecma262/#sec-makedate>
    pub fn time(self) -> f64 {
        const MAX_YEAR: f64 = 1e12;
        let [year, month, day, hour, minute, second, ms] = self.0.map(f64::trunc);
        if !self.0.iter().all(|field| field.is_finite()) || year.abs().max(month.abs()) > MAX_YEAR {
            return f64::NAN;
        }
        let days = first_of_month(year as i64, month as i64) as f64 + day - 1.0;
        days * MS_PER_DAY + (hour * 3_600_000.0 + minute * MS_PER_MINUTE + second * 1000.0 + ms)
    }
}

/// From zero for Sunday.
pub fn week_day(time: f64) -> f64 {
    ((time / MS_PER_DAY).floor() + 4.0).rem_euclid(7.0).abs()
}

/// <https://tc39.es/ecma262/#sec-timeclip>
pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time.trunc() + 0.0 } else { f64::NAN }
}

/// <https://tc39.es/ecma262/#sec-makefullyear>
pub fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}
