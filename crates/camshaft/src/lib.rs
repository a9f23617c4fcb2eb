//! A JavaScript engine with an interpreter, a baseline JIT and a speculative optimizer.
//!
//! ```
//! let mut js = camshaft::Runtime::new();
//! js.set_function("add", |a: f64, b: f64| a + b)?;
//! let sum: f64 = js.eval("add(1, 2)")?;
//! assert_eq!(sum, 3.0);
//! # Ok::<(), camshaft::Error>(())
//! ```

#![warn(clippy::print_stdout, clippy::print_stderr, reason = "they panic if the write fails")]

mod convert;
mod error;
mod function;
pub mod inspect;
mod runtime;
#[cfg(feature = "shell")]
pub mod shell;
mod test262;

pub use camshaft_runtime::{InterruptHandle, ModuleLoader};
pub use convert::{FromJs, IntoJs, Text};
pub use error::{Error, Frame, Position, Result};
pub use function::{HostFunction, Rest};
pub use runtime::Runtime;
