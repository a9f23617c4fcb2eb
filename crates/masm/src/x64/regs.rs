//! Registers by role. These are the choices for x86-64 under the System V convention.

use crate::{Fpr, Gpr};

pub(super) const RAX: Gpr = Gpr::from_index(0);
pub(super) const RCX: Gpr = Gpr::from_index(1);
pub(super) const RDX: Gpr = Gpr::from_index(2);
const RBX: Gpr = Gpr::from_index(3);
const RSI: Gpr = Gpr::from_index(6);
const RDI: Gpr = Gpr::from_index(7);

const fn r(index: u8) -> Gpr {
    Gpr::from_index(index)
}

const fn first_floats<const N: usize>() -> [Fpr; N] {
    let mut registers = [Fpr::from_index(0); N];
    let mut index = 0;
    while index < N {
        registers[index] = Fpr::from_index(index as u8);
        index += 1;
    }
    registers
}

pub const SP: Gpr = r(4);
pub const FP: Gpr = r(5);
pub const RETURN: Gpr = RAX;
/// The integer arguments of a C function.
pub const ARGS: [Gpr; 6] = [RDI, RSI, RDX, RCX, r(8), r(9)];
/// What a C function preserves, other than [`FP`].
pub const PRESERVED: [Gpr; 5] = [RBX, r(12), r(13), r(14), r(15)];
/// What a C function may clobber, other than [`SCRATCH`]. [`RETURN`] is first.
pub const TEMPS: [Gpr; 8] = [RAX, RCX, RDX, RSI, RDI, r(8), r(9), r(10)];
/// Any operation may clobber it but a move, a load, or a store of a register.
pub const SCRATCH: Gpr = r(11);

pub const FLOAT_RETURN: Fpr = Fpr::from_index(0);
pub const FLOAT_ARGS: [Fpr; 2] = first_floats();
pub const FLOAT_TEMPS: [Fpr; 15] = first_floats();
/// Any operation may clobber it but a move, a load, or a store of a double.
pub const FLOAT_SCRATCH: Fpr = Fpr::from_index(15);
