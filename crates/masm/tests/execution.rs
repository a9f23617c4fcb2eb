//! Runs each operation with its operands aliased in every way, and checks that it changes only its destination.

use camshaft_masm::regs::{ARGS, FLOAT_TEMPS, PRESERVED, SCRATCH, TEMPS};
use camshaft_masm::{
    Alu, Code, CodeSpace, Cond, FloatCond, FloatOp, FloatUnary, Gpr, Label, Masm, Mem, Shift, Size, Src, Test, W32,
    W64, Width,
};

/// The registers under test, and some memory. Doubles are kept as bits, so that they compare exactly.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Default, Debug)]
struct State {
    ints: [u64; 4],
    floats: [u64; 3],
    memory: u64,
    branched: u64,
}

const STATE: Gpr = PRESERVED[0];
const MEMORY: Mem = Mem::at(STATE, std::mem::offset_of!(State, memory) as i32);
const BRANCHED: Mem = Mem::at(STATE, std::mem::offset_of!(State, branched) as i32);
const INTS: [i64; 12] =
    [0, 1, -1, 8, 200, 0xFF00, 0x7FFF_FFFF, -0x8000_0000, 0xFFFF_FFFF, 1 << 40, i64::MIN, -0x1234_5678_9ABC];
const FLOATS: [f64; 8] = [0.0, -0.0, 2.5, -1.7, 0.1, 1e300, f64::INFINITY, f64::NAN];
const SIZES: [Size; 7] = [Size::U8, Size::I8, Size::U16, Size::I16, Size::U32, Size::I32, Size::U64];

thread_local!(static SPACE: std::cell::RefCell<CodeSpace> = const { std::cell::RefCell::new(CodeSpace::new()) });

/// Wraps `emit` in a function that loads the state, and stores it back noting whether the label was reached.
fn assemble(emit: impl FnOnce(&mut Masm, Label)) -> Code {
    let slot = |index: usize| Mem::at(STATE, 8 * index as i32);
    let mut masm = Masm::new();
    let (taken, done) = (masm.label(), masm.label());
    masm.enter_frame();
    masm.push_pair(STATE, PRESERVED[1]);
    masm.mov(W64, STATE, ARGS[0]);
    (0..4).for_each(|i| masm.load(Size::U64, TEMPS[i], slot(i)));
    (0..3).for_each(|i| masm.fload(FLOAT_TEMPS[i], slot(4 + i)));
    emit(&mut masm, taken);
    masm.jump(done);
    masm.bind(taken);
    masm.store(Size::U64, BRANCHED, 1);
    masm.bind(done);
    (0..4).for_each(|i| masm.store(Size::U64, slot(i), TEMPS[i]));
    (0..3).for_each(|i| masm.fstore(slot(4 + i), FLOAT_TEMPS[i]));
    masm.pop_pair(STATE, PRESERVED[1]);
    masm.leave_frame();
    masm.ret();
    SPACE.with_borrow_mut(|space| space.install(&masm.finish().code)).unwrap()
}

fn run(code: &Code, mut state: State) -> State {
    // SAFETY: `assemble` makes C functions of this signature.
    let function: extern "C" fn(&mut State) = unsafe { std::mem::transmute(code.start()) };
    function(&mut state);
    state
}

/// Checks `emit` against `model` on many states. The model returns `None` for one that the operation does not allow.
#[track_caller]
fn check(emit: impl FnOnce(&mut Masm, Label), model: impl Fn(State) -> Option<State>) {
    let code = assemble(emit);
    let canonical = |state: State| {
        let floats = state.floats.map(|bits| if f64::from_bits(bits).is_nan() { u64::MAX } else { bits });
        State { floats, ..state }
    };
    for (x, y) in (0..INTS.len()).flat_map(|x| (0..INTS.len()).map(move |y| (x, y))) {
        let int = |i: usize| INTS[(x + y * i) % INTS.len()] as u64;
        let floats = [0, 1, 2].map(|i| FLOATS[(x + y * i) % FLOATS.len()].to_bits());
        let before = State { ints: [0, 1, 2, 3].map(int), floats, memory: int(5), branched: 0 };
        if let Some(expected) = model(before) {
            assert_eq!(canonical(run(&code, before)), canonical(expected), "from {before:?}");
        }
    }
}

impl State {
    fn get(&self, src: impl Into<Src>) -> u64 {
        match src.into() {
            Src::Reg(register) => self.ints[TEMPS.iter().position(|&temp| temp == register).unwrap()],
            Src::Imm(value) => value as u64,
            Src::Mem(_) => self.memory,
        }
    }

    fn with(mut self, width: Width, dst: Gpr, value: u64) -> Option<Self> {
        self.ints[TEMPS.iter().position(|&temp| temp == dst).unwrap()] = extend(width.into(), value);
        Some(self)
    }

    fn float(&self, index: usize) -> f64 {
        f64::from_bits(self.floats[index])
    }

    fn with_float(mut self, index: usize, value: f64) -> Option<Self> {
        self.floats[index] = value.to_bits();
        Some(self)
    }

    fn with_memory(self, size: Size, value: u64) -> Option<Self> {
        Some(Self { memory: self.memory - unsigned(size, self.memory) + unsigned(size, value), ..self })
    }

    fn branching(self, taken: bool) -> Option<Self> {
        Some(Self { branched: taken.into(), ..self })
    }
}

fn unsigned(size: Size, value: u64) -> u64 {
    value & (u64::MAX >> (64 - 8 * size.bytes()))
}

fn signed(size: Size, value: u64) -> i64 {
    (value as i64) << (64 - 8 * size.bytes()) >> (64 - 8 * size.bytes())
}

fn extend(size: Size, value: u64) -> u64 {
    if matches!(size, Size::I8 | Size::I16 | Size::I32) { signed(size, value) as u64 } else { unsigned(size, value) }
}

fn apply(op: Alu, a: u64, b: u64) -> u64 {
    match op {
        Alu::Add => a.wrapping_add(b),
        Alu::Sub => a.wrapping_sub(b),
        Alu::Mul => a.wrapping_mul(b),
        Alu::And => a & b,
        Alu::Or => a | b,
        Alu::Xor => a ^ b,
    }
}

fn sources() -> impl Iterator<Item = Src> {
    TEMPS[..4].iter().map(|&register| register.into()).chain(INTS.map(Src::Imm)).chain([Src::Imm(0xFF), MEMORY.into()])
}

fn for_operands(mut test: impl FnMut(Width, Gpr, Gpr, Src)) {
    for width in [W32, W64] {
        for (dst, a) in (0..16).map(|i| (TEMPS[i / 4], TEMPS[i % 4])) {
            sources().for_each(|b| test(width, dst, a, b));
        }
    }
}

#[test]
fn arithmetic() {
    for_operands(|w, dst, a, b| {
        for op in [Alu::Add, Alu::Sub, Alu::Mul, Alu::And, Alu::Or, Alu::Xor] {
            check(|m, _| m.alu(op, w, dst, a, b), |s| s.with(w, dst, apply(op, s.get(a), s.get(b))));
        }
        for op in [Alu::Add, Alu::Sub, Alu::Mul] {
            let model = |s: State| {
                let exact = apply(op, extend(Size::I32, s.get(a)), extend(Size::I32, s.get(b)));
                s.with(W32, dst, exact)?.branching(exact != extend(Size::I32, exact))
            };
            check(|m, taken| m.alu_overflow(op, dst, a, b, taken), model);
        }
        check(|m, _| m.mov(w, dst, b), |s| s.with(w, dst, s.get(b)));
        check(|m, _| m.neg(w, dst, a), |s| s.with(w, dst, s.get(a).wrapping_neg()));
        check(|m, _| m.not(w, dst, a), |s| s.with(w, dst, !s.get(a)));
        check(|m, _| m.byte_swap(w, dst, a), |s| s.with(w, dst, s.get(a).swap_bytes() >> (64 - w.bits())));
        check(|m, _| m.count_leading_zeros32(dst, a), |s| s.with(w, dst, (s.get(a) as u32).leading_zeros().into()));
    });
}

#[test]
fn shifts_and_division() {
    for_operands(|w, dst, a, b| {
        for kind in [Shift::Left, Shift::Right, Shift::RightUnsigned] {
            let shift = |value: u64, count: u64| match kind {
                Shift::Left => value << count,
                Shift::Right => (signed(w.into(), value) >> count) as u64,
                Shift::RightUnsigned => unsigned(w.into(), value) >> count,
            };
            check(
                |m, _| m.shift(kind, w, dst, a, b),
                |s| s.with(w, dst, shift(s.get(a), s.get(b) % u64::from(w.bits()))),
            );
        }
        let Src::Reg(b) = b else { return };
        let (int, uint) = (|s: State, r: Gpr| s.get(r) as i32, |s: State, r: Gpr| s.get(r) as u32);
        check(|m, _| m.div32(dst, a, b), |s| s.with(W32, dst, int(s, a).checked_div(int(s, b))? as u64));
        check(|m, _| m.rem32(dst, a, b), |s| s.with(W32, dst, int(s, a).checked_rem(int(s, b))? as u64));
        check(|m, _| m.udiv32(dst, a, b), |s| s.with(W32, dst, uint(s, a).checked_div(uint(s, b))?.into()));
        check(|m, _| m.urem32(dst, a, b), |s| s.with(W32, dst, uint(s, a).checked_rem(uint(s, b))?.into()));
    });
}

fn holds(cond: Cond, size: Size, a: u64, b: u64) -> bool {
    match cond {
        Cond::Eq => unsigned(size, a) == unsigned(size, b),
        Cond::Lt => signed(size, a) < signed(size, b),
        Cond::Below => unsigned(size, a) < unsigned(size, b),
        Cond::Gt | Cond::Above => holds(cond.swap(), size, b, a),
        _ => !holds(cond.negate(), size, a, b),
    }
}

fn conds() -> impl Iterator<Item = Cond> {
    [Cond::Eq, Cond::Lt, Cond::Gt, Cond::Below, Cond::Above].into_iter().flat_map(|cond| [cond, cond.negate()])
}

#[test]
fn comparisons() {
    for_operands(|w, dst, a, b| {
        for cond in conds() {
            let (holds, yes, no) = (|s: State| holds(cond, w.into(), s.get(a), s.get(b)), TEMPS[1], TEMPS[2]);
            check(|m, taken| m.branch(cond, w, a, b, taken), |s| s.branching(holds(s)));
            check(|m, _| m.set(cond, w, dst, a, b), |s| s.with(w, dst, holds(s).into()));
            check(
                |m, _| m.select(cond, w, a, b, dst, yes, no),
                |s| s.with(W64, dst, s.get(if holds(s) { yes } else { no })),
            );
        }
        for test in [Test::Zero, Test::NonZero] {
            let model = |s: State| s.branching((unsigned(w.into(), s.get(a) & s.get(b)) == 0) == (test == Test::Zero));
            check(|m, taken| m.branch_test(test, w, a, b, taken), model);
        }
    });
}

#[test]
fn memory() {
    let dst = TEMPS[3];
    for (size, b) in SIZES.into_iter().flat_map(|size| sources().map(move |b| (size, b))) {
        check(|m, _| m.load(size, dst, MEMORY), |s| s.with(W64, dst, extend(size, s.memory)));
        check(|m, _| m.extend(size, dst, dst), |s| s.with(W64, dst, extend(size, s.get(dst))));
        check(|m, _| m.store(size, MEMORY, b), |s| s.with_memory(size, s.get(b)));
        for op in [Alu::Add, Alu::Sub, Alu::And, Alu::Or] {
            check(|m, _| m.alu_mem(op, size, MEMORY, b), |s| s.with_memory(size, apply(op, s.memory, s.get(b))));
        }
        for cond in conds() {
            check(
                |m, taken| m.branch_mem(cond, size, MEMORY, b, taken),
                |s| s.branching(holds(cond, size, s.memory, s.get(b))),
            );
        }
        let Src::Imm(value) = b else { continue };
        let store_through_scratch = |m: &mut Masm, _| {
            m.lea(SCRATCH, MEMORY);
            m.store(size, Mem::at(SCRATCH, 0), value);
        };
        check(store_through_scratch, |s| s.with_memory(size, value as u64));
        let small = value as i32;
        let masked = |s: State| s.branching(unsigned(size, s.memory & small as u64) == 0);
        check(|m, taken| m.branch_test_mem(Test::Zero, size, MEMORY, small, taken), masked);
        let spent = |s: State| {
            let left = (s.memory as i32).wrapping_sub(small);
            s.with_memory(Size::I32, left as u64)?.branching(left < 0)
        };
        check(|m, taken| m.sub_mem32_branch_negative(MEMORY, small, taken), spent);
    }
}

#[test]
fn floats() {
    type Binary<T> = fn(f64, f64) -> T;
    type Unary = fn(f64) -> f64;
    let binary: [(_, Binary<f64>); 4] = [
        (FloatOp::Add, |a, b| a + b),
        (FloatOp::Sub, |a, b| a - b),
        (FloatOp::Mul, |a, b| a * b),
        (FloatOp::Div, |a, b| a / b),
    ];
    let unary: [(_, Unary); 8] = [
        (FloatUnary::Neg, |a| -a),
        (FloatUnary::Abs, f64::abs),
        (FloatUnary::Sqrt, f64::sqrt),
        (FloatUnary::Floor, f64::floor),
        (FloatUnary::Ceil, f64::ceil),
        (FloatUnary::Trunc, f64::trunc),
        (FloatUnary::NearestEven, f64::round_ties_even),
        (FloatUnary::RoundToF32, |a| (a as f32).into()),
    ];
    let comparisons: [(_, Binary<bool>); 7] = [
        (FloatCond::Eq, |a, b| a == b),
        (FloatCond::Lt, |a, b| a < b),
        (FloatCond::Le, |a, b| a <= b),
        (FloatCond::Gt, |a, b| a > b),
        (FloatCond::Ge, |a, b| a >= b),
        (FloatCond::Ordered, |a, b| a.partial_cmp(&b).is_some()),
        (FloatCond::OrderedNe, |a, b| a.partial_cmp(&b).is_some_and(|order| order.is_ne())),
    ];
    for (d, a, b) in (0..27).map(|i| (i / 9, i / 3 % 3, i % 3)) {
        let ([dst, x, y], int) = ([d, a, b].map(|i| FLOAT_TEMPS[i]), TEMPS[b]);
        for (op, f) in binary {
            check(|m, _| m.fop(op, dst, x, y), |s| s.with_float(d, f(s.float(a), s.float(b))));
        }
        for (op, f) in unary {
            check(|m, _| m.funary(op, dst, x), |s| s.with_float(d, f(s.float(a))));
        }
        for (cond, f, sense) in comparisons.into_iter().flat_map(|(c, f)| [(c, f, true), (c.negate(), f, false)]) {
            let holds = |s: State| f(s.float(a), s.float(b)) == sense;
            check(|m, taken| m.fbranch(cond, x, y, taken), |s| s.branching(holds(s)));
            check(|m, _| m.fset(cond, int, x, y), |s| s.with(W64, int, holds(s).into()));
        }
        for w in [W32, W64] {
            check(|m, _| m.int_to_float(w, dst, int), |s| s.with_float(d, signed(w.into(), s.get(int)) as f64));
            let truncated = |s: State| s.with(w, int, s.float(a) as i64 as u64).filter(|_| s.float(a).abs() < 1e9);
            check(|m, _| m.truncate_float(w, int, x), truncated);
        }
        let fits = |s: State| s.float(a).abs() < 1e18;
        check(|m, taken| m.truncate_float64_checked(SCRATCH, x, taken), |s| s.branching(!fits(s)));
        check(|m, _| m.fconst(dst, FLOATS[a]), |s| s.with_float(d, FLOATS[a]));
        check(|m, _| m.fstore32(MEMORY, x), |s| s.with_memory(Size::U32, (s.float(a) as f32).to_bits().into()));
        check(|m, _| m.fload32(dst, MEMORY), |s| s.with_float(d, f32::from_bits(s.memory as u32).into()));
        check(|m, _| m.single_bits_to_float(dst, int), |s| s.with_float(d, f32::from_bits(s.get(int) as u32).into()));
        let low_half = |m: &mut Masm, _| {
            m.float_to_single_bits(int, x);
            m.extend(Size::U32, int, int);
        };
        check(low_half, |s| s.with(W32, int, (s.float(a) as f32).to_bits().into()));
    }
}

#[test]
fn jump_tables_and_calls() {
    let [index, result, ..] = TEMPS;
    let code = assemble(|m, done| {
        let (cases, add_one) = ([m.label(), m.label()], m.label());
        m.jump_table(index, &cases);
        m.bind(cases[1]);
        m.call(add_one);
        m.bind(cases[0]);
        m.label_address(index, add_one);
        m.call_to(index);
        m.label_address(index, done);
        m.jump_to(index);
        m.bind(add_one);
        m.alu(Alu::Add, W64, result, result, 1);
        m.ret();
    });
    for case in 0..2 {
        assert_eq!(run(&code, State { ints: [case, 0, 0, 0], ..State::default() }).get(result), case + 1);
    }
}
