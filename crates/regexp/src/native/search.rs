//! The loop over the positions at which a match may start. It falls through to the program for each.

use camshaft_masm::Alu;

use super::scan::MAX_VECTOR_RANGES;
use super::*;
use crate::tree::UNBOUNDED;

impl<'a> Compiler<'a> {
    pub(super) fn search(&mut self, search: &'a Search) {
        let not_found = self.exit(Status::NotFound);
        self.first_position(search);
        if search.is_anchored() {
            self.masm.alu(Alu::Add, W64, TEMP, POSITION, search.min_length as u64);
            self.masm.branch(Cond::Above, W64, TEMP, LENGTH, not_found);
            self.masm.store(Size::U32, START, POSITION);
            return self.push(not_found);
        }
        let candidate = self.masm.label();
        let retry = self.out_of_line(move |compiler| {
            compiler.masm.load(Size::U32, POSITION, START);
            if let Some(class) = &search.leading_loop {
                compiler.run(class.set(), 0, UNBOUNDED);
            }
            compiler.masm.alu(Alu::Add, W64, POSITION, POSITION, 1);
            compiler.poll();
            compiler.masm.jump(candidate);
        });
        // The entry stays on the stack from one attempt to the next.
        self.push(retry);
        self.masm.bind(candidate);
        self.masm.alu(Alu::Sub, W64, LIMIT, LENGTH, search.min_length as i64 - 1);
        self.masm.branch(Cond::Ge, W64, POSITION, LIMIT, not_found);
        let probes = search.probes(MAX_VECTOR_RANGES);
        if !probes.is_empty() {
            self.scan(&probes, LIMIT, not_found);
        }
        if self.program.pairs {
            let skip = self.out_of_line(move |compiler| {
                compiler.masm.alu(Alu::Add, W64, POSITION, POSITION, 1);
                compiler.masm.jump(candidate);
            });
            self.branch_if_splits_pair(skip);
        }
        self.masm.store(Size::U32, START, POSITION);
    }

    fn first_position(&mut self, search: &Search) {
        if search.reach_from_end <= crate::Input::MAX_LENGTH {
            self.masm.alu(Alu::Sub, W64, TEMP, LENGTH, search.reach_from_end as u64);
            self.masm.select(Cond::Gt, W64, TEMP, POSITION, POSITION, TEMP, POSITION);
        }
        if self.program.pairs {
            let done = self.masm.label();
            let back = self.out_of_line(move |compiler| {
                compiler.masm.alu(Alu::Sub, W64, POSITION, POSITION, 1);
                compiler.masm.jump(done);
            });
            self.branch_if_splits_pair(back);
            self.masm.bind(done);
        }
    }
}
