//! Moves the position to the first place where given code units stand at given offsets, a vector at a time.

use camshaft_masm::regs::FLOAT_TEMPS;
use camshaft_masm::{Alu, Fpr, Lane, Test, VectorOp, VectorSrc};

use super::characters::If;
use super::*;
use crate::search::Probe;

/// The lanes at which every probe so far has hit.
const HITS: Fpr = FLOAT_TEMPS[0];
const PROBE_HITS: Fpr = FLOAT_TEMPS[1];
const RANGE_HITS: Fpr = FLOAT_TEMPS[2];
const UNITS: Fpr = FLOAT_TEMPS[3];

/// Each range costs a vector three operations, and at some point a table wins.
pub const MAX_VECTOR_RANGES: usize = 4;

impl Compiler<'_> {
    fn lane(&self) -> Lane {
        if self.encoding == Encoding::Latin1 { Lane::Bits8 } else { Lane::Bits16 }
    }

    /// The ranges of a probe. Lanes wrap, so one that ends at the top joins one that starts at zero.
    fn wrapping_ranges(&self, probe: &Probe) -> Vec<(u32, u32)> {
        match *probe.units.ranges() {
            [(0, last), ref middle @ .., (first, top)] if top == self.encoding.max_unit() => {
                middle.iter().copied().chain([(first, last)]).collect()
            }
            ref ranges => ranges.to_vec(),
        }
    }

    /// Falls through at the first position below `limit` at which all the probes hit, or else goes to `exhausted` with
    /// the position at the limit. The position starts at or below the limit, and no probe reads past the text.
    pub(super) fn scan(&mut self, probes: &[Probe], limit: Gpr, exhausted: Label) {
        let suits_vectors = |probe: &Probe| {
            (1..=MAX_VECTOR_RANGES).contains(&self.wrapping_ranges(probe).len())
                && !self.other_units(&probe.units).ranges().is_empty()
        };
        if !probes.iter().all(suits_vectors) {
            return self.scan_singly(probes, limit, exhausted);
        }
        let unit_bytes = self.unit_size().bytes();
        let lanes = VECTOR_BYTES as i32 / i32::from(unit_bytes);
        let (tail, hit, found) = (self.masm.label(), self.masm.label(), self.masm.label());
        // Vectors start at or before this, which is negative if the text is shorter than one.
        let last = TEMP;
        self.masm.alu(Alu::Sub, W64, last, limit, lanes);
        self.masm.branch(Cond::Gt, W64, POSITION, last, tail);
        let next = self.masm.here();
        self.match_vector(probes);
        self.masm.branch_lanes(Test::NonZero, HITS, hit);
        self.masm.alu(Alu::Add, W64, POSITION, POSITION, lanes);
        self.masm.branch(Cond::Le, W64, POSITION, last, next);

        // The last vector overlaps what has been scanned, whose lanes are masked off.
        self.masm.bind(tail);
        let probes = probes.to_vec();
        let short = self.out_of_line({
            let probes = probes.clone();
            move |compiler| {
                compiler.scan_singly(&probes, limit, exhausted);
                compiler.masm.jump(found);
            }
        });
        self.masm.branch(Cond::Lt, W64, last, 0, short);
        self.masm.alu(Alu::Sub, W64, CHAR, limit, POSITION);
        self.masm.mov(W64, POSITION, last);
        self.match_vector(&probes);
        let masks = self.pool.offset_of([[0; VECTOR_BYTES], [0xFF; VECTOR_BYTES]].as_flattened());
        self.masm.vload(UNITS, Mem::indexed(POOL, CHAR, unit_bytes, masks));
        self.masm.vop(VectorOp::And, self.lane(), HITS, HITS, VectorSrc::Reg(UNITS));
        self.masm.branch_lanes(Test::NonZero, HITS, hit);
        self.masm.mov(W64, POSITION, limit);
        self.masm.jump(exhausted);

        self.masm.bind(hit);
        self.masm.first_lane(self.lane(), TEMP, HITS);
        self.masm.alu(Alu::Add, W64, POSITION, POSITION, TEMP);
        self.masm.bind(found);
    }

    /// The same, a code unit at a time.
    pub(super) fn scan_singly(&mut self, probes: &[Probe], limit: Gpr, exhausted: Label) {
        let test = self.masm.label();
        self.masm.jump(test);
        let next = self.masm.here();
        self.masm.alu(Alu::Add, W64, POSITION, POSITION, 1);
        self.masm.bind(test);
        self.masm.branch(Cond::AboveEq, W64, POSITION, limit, exhausted);
        for probe in probes {
            self.load_unit(CHAR, probe.offset as i32);
            self.branch_on_unit(If::NotMember, &probe.units, next);
        }
    }

    /// Sets `HITS` for the positions of one vector.
    fn match_vector(&mut self, probes: &[Probe]) {
        for (index, probe) in probes.iter().enumerate() {
            let probe_hits = if index == 0 { HITS } else { PROBE_HITS };
            self.masm.vload(UNITS, self.unit_at(POSITION, probe.offset as i32));
            for (index, range) in self.wrapping_ranges(probe).into_iter().enumerate() {
                self.match_range(if index == 0 { probe_hits } else { RANGE_HITS }, range);
                if index > 0 {
                    self.masm.vop(VectorOp::Or, self.lane(), probe_hits, probe_hits, VectorSrc::Reg(RANGE_HITS));
                }
            }
            if index > 0 {
                self.masm.vop(VectorOp::And, self.lane(), HITS, HITS, VectorSrc::Reg(PROBE_HITS));
            }
        }
    }

    fn match_range(&mut self, dst: Fpr, (first, last): (u32, u32)) {
        let (lane, unit_bytes) = (self.lane(), usize::from(self.unit_size().bytes()));
        let mut with_constant = |op, a, value: u32| {
            let constant = self.pool.splat(&value.to_le_bytes()[..unit_bytes]);
            self.masm.vop(op, lane, dst, a, VectorSrc::Aligned(constant));
        };
        if first == last {
            return with_constant(VectorOp::Equal, UNITS, first);
        }
        // Moving the range to the top of the signed numbers leaves one end to compare.
        let bias = (self.encoding.max_unit() / 2).wrapping_sub(last);
        with_constant(VectorOp::Add, UNITS, bias);
        with_constant(VectorOp::Greater, dst, first.wrapping_add(bias).wrapping_sub(1));
    }
}
