//! The committed list of the tests that fail. Each line is `path: reason`.

use std::collections::BTreeMap;
use std::{fs, io};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/test262-failures.txt");

pub struct KnownFailures(BTreeMap<String, String>);

impl KnownFailures {
    pub fn read() -> io::Result<KnownFailures> {
        let text = fs::read_to_string(PATH)?;
        let entries = text.lines().filter_map(|line| line.split_once(": "));
        Ok(KnownFailures(entries.map(|(test, reason)| (test.into(), reason.into())).collect()))
    }

    /// Returns whether the failure is new. One that is not keeps its reason.
    pub fn add(&mut self, test: &str, reason: &str) -> bool {
        !self.0.contains_key(test) && self.0.insert(test.into(), reason.into()).is_none()
    }

    /// Returns whether the test was listed.
    pub fn remove(&mut self, test: &str) -> bool {
        self.0.remove(test).is_some()
    }

    pub fn write(&self) -> io::Result<()> {
        fs::write(PATH, self.0.iter().map(|(test, reason)| format!("{test}: {reason}\n")).collect::<String>())
    }
}
