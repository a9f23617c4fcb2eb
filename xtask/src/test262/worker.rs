//! A worker process: runs each test that it is given under a watchdog, and answers with the outcome.

use std::time::Duration;
use std::{fs, io};

use super::Arguments;
use super::case::Case;
use super::suite::Suite;
use crate::watchdog::Watchdog;

/// Any other answer says why the test failed.
pub const PASSED: &str = "passed";
pub const SKIPPED: &str = "skipped";

pub fn serve(suite: &Suite, arguments: &Arguments) -> io::Result<()> {
    let watchdog = Watchdog::new(Duration::from_secs(arguments.timeout));
    crate::pool::serve(|name| {
        let path = suite.test(name);
        let text = fs::read_to_string(&path)?;
        let case = Case::new(&path, &text);
        if case.is_left_out() {
            return Ok(SKIPPED.into());
        }
        let outcome = case.prologues().iter().try_for_each(|prologue| {
            let mut runtime = camshaft::inspect::runtime_with(arguments.switches.options());
            watchdog.watch(&mut runtime, |runtime| case.run(runtime, suite, prologue))
        });
        Ok(outcome.map_or_else(|message| message.to_string(), |()| PASSED.into()))
    })
}
