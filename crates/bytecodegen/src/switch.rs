//! `switch`: a jump table where the cases are dense integers, and comparisons in order elsewhere.

use camshaft_bytecode::{Label, Register};
use camshaft_syntax::ast::{BinaryOp, Expr, Switch};

use crate::constant::smi_literal;
use crate::control::JumpTarget;
use crate::emitter::Emitter;

/// With fewer cases, comparisons are as fast.
const MIN_TABLE_CASES: usize = 4;
/// A table's entries may outnumber its cases by this factor.
const MAX_SPARSENESS: i64 = 12;

impl Emitter<'_, '_> {
    pub fn switch(&mut self, switch: &Switch) {
        let value = self.operand(switch.discriminant, switch.tests_end);
        self.in_scope(switch.scope, |e| {
            switch.cases.iter().for_each(|case| e.hoist_functions(case.body));
            let (bodies, end) = (switch.cases.iter().map(|_| e.label()).collect::<Vec<_>>(), e.label());
            let cases = || switch.cases.iter().zip(bodies.iter().copied());
            let tests: Vec<_> = cases().filter_map(|(case, body)| Some((case.test?, body))).collect();
            e.select(value, &tests);
            e.jump(cases().find(|(case, _)| case.test.is_none()).map_or(end, |(_, body)| body));

            let target = JumpTarget { labels: Vec::new(), is_breakable: true, on_break: Some(end), on_continue: None };
            e.with_target(target, |e| {
                for (case, body) in cases() {
                    e.bind(body);
                    case.body.iter().for_each(|&statement| e.statement(statement));
                }
            });
            e.bind(end);
        });
    }

    /// Jumps to the label of the first test that `value` equals, or falls through.
    fn select(&mut self, value: Register, tests: &[(Expr, Label)]) {
        for run in tests.chunk_by(|a, b| smi_literal(a.0).is_some() && smi_literal(b.0).is_some()) {
            let mut integers: Vec<_> =
                run.iter().filter_map(|&(test, body)| Some((smi_literal(test)?, body))).collect();
            if integers.len() < MIN_TABLE_CASES {
                for &(test, body) in run {
                    self.compare_and_jump(BinaryOp::StrictEqual, value, test, None, true, body);
                }
                continue;
            }
            // The sort is stable, so of equal tests the first survives.
            integers.sort_by_key(|case| case.0);
            integers.dedup_by_key(|case| case.0);
            self.select_integer(value, &integers);
        }
    }

    /// Covers sorted cases with as few tables as their density allows.
    fn select_integer(&mut self, value: Register, mut cases: &[(i32, Label)]) {
        while let Some(&(first, body)) = cases.first() {
            let is_dense = |index: usize| {
                i64::from(cases[index].0) - i64::from(first) < (index as i64 + MIN_TABLE_CASES as i64) * MAX_SPARSENESS
            };
            let count = (0..cases.len()).take_while(|&index| is_dense(index)).count();
            if count < MIN_TABLE_CASES {
                self.compare_and_jump(BinaryOp::StrictEqual, value, Expr::Number(first.into()), None, true, body);
                cases = &cases[1..];
                continue;
            }
            let miss = self.label();
            let mut targets = vec![miss; cases[count - 1].0.abs_diff(first) as usize + 1];
            for &(integer, body) in &cases[..count] {
                targets[integer.abs_diff(first) as usize] = body;
            }
            self.code.emit_switch(value, first, &targets);
            self.bind(miss);
            cases = &cases[count..];
        }
    }
}
