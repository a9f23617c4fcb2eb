//! A macro-assembler whose interface names no CPU, and the executable memory that its code runs from.
//!
//! Operations are three-address, and no condition flags pass between them. A destination may be any of the sources,
//! and an operation changes nothing but its destination, [`regs::SCRATCH`] and [`regs::FLOAT_SCRATCH`].
//!
//! ```
//! use camshaft_masm::{Alu, CodeSpace, Masm, W64, regs};
//!
//! let mut masm = Masm::new();
//! masm.alu(Alu::Add, W64, regs::RETURN, regs::ARGS[0], 1);
//! masm.ret();
//! let code = CodeSpace::new().install(&masm.finish().code)?;
//! // SAFETY: the code follows the C convention for this signature, and outlives the call.
//! let increment: extern "C" fn(u64) -> u64 = unsafe { std::mem::transmute(code.start()) };
//! assert_eq!(increment(41), 42);
//! # Ok::<(), std::io::Error>(())
//! ```

mod label;
mod listing;
mod memory;
mod operand;
mod operation;
mod vector;
mod x64;

pub use label::{Assembled, Label};
pub use listing::Listing;
pub use memory::{Code, CodeSpace};
pub use operand::Width::{W32, W64};
pub use operand::{Fpr, Gpr, Mem, Size, Src, Width};
pub use operation::{Alu, Cond, FloatCond, FloatOp, FloatUnary, Shift, Test};
pub use vector::{Lane, VECTOR_BYTES, VectorOp, VectorSrc};
pub use x64::{Masm, regs};
