//! The system's time zone.

use std::cell::Cell;

use camshaft_runtime::Vm;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::calendar::{DAYS_PER_CYCLE, MS_PER_DAY};
use crate::state::State;

pub struct LocalZone {
    rules: TimeZone,
    /// The last moment that was asked about, and its offset. Programs read several fields of one date.
    last: Cell<(f64, f64)>,
}

/// The same moment of the calendar's cycle in the years that `jiff` has, on the same side of all recorded changes.
fn timestamp(time: f64) -> Timestamp {
    const CYCLE: f64 = DAYS_PER_CYCLE as f64 * MS_PER_DAY;
    let time = if time > 2.0 * CYCLE { CYCLE + time % CYCLE } else { time.max(-2.0 * CYCLE) };
    Timestamp::from_second((time as i64).div_euclid(1000)).unwrap_or(Timestamp::UNIX_EPOCH)
}

impl LocalZone {
    /// Reads the system's setting on first need.
    pub fn of(vm: &mut Vm) -> &LocalZone {
        vm.state::<State>().zone.get_or_insert_with(|| LocalZone {
            rules: TimeZone::try_system().unwrap_or(TimeZone::UTC),
            last: Cell::new((f64::NAN, 0.0)),
        })
    }

    /// How many milliseconds local time is ahead at a moment.
    pub fn offset(&self, time: f64) -> f64 {
        if self.last.get().0 != time {
            self.last.set((time, f64::from(self.rules.to_offset(timestamp(time)).seconds()) * 1000.0));
        }
        self.last.get().1
    }

    pub fn name(&self, time: f64) -> String {
        match self.rules.to_offset_info(timestamp(time)).abbreviation() {
            "UTC" => "Coordinated Universal Time".into(),
            other => other.into(),
        }
    }

    /// A local time that is skipped or repeated is read with the offset from before the change.
    ///
    /// <https://tc39.es/ecma262/#sec-utc-t>
    pub fn to_utc(&self, local: f64) -> f64 {
        let [before, after] = [local - MS_PER_DAY, local + MS_PER_DAY].map(|time| self.offset(time));
        local - [before, after].into_iter().find(|&offset| self.offset(local - offset) == offset).unwrap_or(before)
    }
}

/// The clock that a method reads.
#[derive(Clone, Copy)]
pub enum Clock {
    Local,
    Utc,
}

impl Clock {
    pub fn reading(self, vm: &mut Vm, time: f64) -> f64 {
        match self {
            Clock::Local => time + LocalZone::of(vm).offset(time),
            Clock::Utc => time,
        }
    }

    pub fn time(self, vm: &mut Vm, reading: f64) -> f64 {
        match self {
            Clock::Local => LocalZone::of(vm).to_utc(reading),
            Clock::Utc => reading,
        }
    }
}
