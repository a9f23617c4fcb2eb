//! Operations on vectors, against the same ones done a lane at a time.

use camshaft_masm::regs::{ARGS, FLOAT_TEMPS, RETURN};
use camshaft_masm::{CodeSpace, Lane, Masm, Mem, Test, VECTOR_BYTES, VectorOp, VectorSrc, W32};

type Vector = [u8; VECTOR_BYTES];

/// The first lane in which `a op b` holds, with the result put in the register of `a`, of `b` or of neither.
fn first_where(op: VectorOp, lane: Lane, dst: usize, a: &Vector, b: &Vector) -> Option<usize> {
    let mut masm = Masm::new();
    let (none, dst) = (masm.label(), FLOAT_TEMPS[dst]);
    (0..2).for_each(|index| masm.vload(FLOAT_TEMPS[index], Mem::at(ARGS[index], 0)));
    masm.vop(op, lane, dst, FLOAT_TEMPS[0], VectorSrc::Reg(FLOAT_TEMPS[1]));
    masm.mov(W32, RETURN, -1);
    masm.branch_lanes(Test::Zero, dst, none);
    masm.first_lane(lane, RETURN, dst);
    masm.bind(none);
    masm.ret();
    let code = CodeSpace::new().install(&masm.finish().code).unwrap();
    // SAFETY: the code follows the C convention for this signature, and outlives the call.
    let run: extern "C" fn(&Vector, &Vector) -> i32 = unsafe { std::mem::transmute(code.start()) };
    run(a, b).try_into().ok()
}

#[test]
fn comparisons_find_their_first_lane() {
    let a: Vector = [0x80, 0x80, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];
    let b: Vector = [0x7F, 0x7F, 2, 2, 4, 5, 5, 6, 6, 9, 9, 9, 0, 0, 0, 0];
    for dst in [0, 1, 9] {
        assert_eq!(first_where(VectorOp::Equal, Lane::Bits8, dst, &a, &b), Some(3));
        assert_eq!(first_where(VectorOp::Equal, Lane::Bits16, dst, &a, &b), Some(3));
        assert_eq!(first_where(VectorOp::Greater, Lane::Bits8, dst, &a, &b), Some(8));
        assert_eq!(first_where(VectorOp::Greater, Lane::Bits16, dst, &a, &b), Some(5));
        assert_eq!(first_where(VectorOp::Greater, Lane::Bits8, dst, &a, &a), None);
    }
}
