//! The interpreter and the machine code, through the crate's interface.

mod against_regress;
mod behaviour;
mod generator;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;

use camshaft_masm::CodeSpace;
use camshaft_regexp::{Abort, Flags, Host, Input, Regexp, Scratch, TierUp};

type Captures = Option<Vec<Option<Range<usize>>>>;

struct TestHost {
    interrupt: AtomicUsize,
    tier_up: TierUp,
    code_space: CodeSpace,
}

impl Host for &mut TestHost {
    fn interrupt(&self) -> &AtomicUsize {
        &self.interrupt
    }

    fn tier_up(&self) -> TierUp {
        self.tier_up
    }

    fn code_space(&mut self) -> &mut CodeSpace {
        &mut self.code_space
    }
}

struct Matcher {
    host: TestHost,
    scratch: Scratch,
}

impl Matcher {
    fn new(tier_up: TierUp) -> Matcher {
        Matcher {
            host: TestHost { interrupt: 0.into(), tier_up, code_space: CodeSpace::new() },
            scratch: Scratch::new(),
        }
    }

    /// One that interprets and one that compiles. A pattern keeps its machine code, so each needs its own.
    fn both() -> [Matcher; 2] {
        [TierUp::Never, TierUp::AtOnce].map(Matcher::new)
    }

    fn find<'a>(&mut self, regexp: &Regexp, input: impl Into<Input<'a>>, start: usize) -> Result<Captures, Abort> {
        let found = regexp.exec(input, start, &mut self.scratch, &mut self.host)?;
        Ok(found.then(|| (0..regexp.capture_count()).map(|index| self.scratch.capture(index)).collect()))
    }
}

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn compile(pattern: &str, flags: &str) -> Regexp {
    Regexp::new(&utf16(pattern), Flags::parse(flags.chars()).unwrap()).unwrap()
}
