//! A JavaScript engine with an interpreter, a baseline JIT and a speculative optimizer.
//!
//! ```
//! let mut js = camshaft::Runtime::new();
//! js.set_function("add", |a: f64, b: f64| a + b)?;
//! let sum: f64 = js.eval("add(1, 2)")?;
//! assert_eq!(sum, 3.0);
//! # Ok::<(), camshaft::Error>(())
//! ```

mod completion;
mod convert;
mod error;
mod function;
pub mod inspect;
mod repl;
mod runtime;
mod shell;
mod show;
mod task;
mod test262;

pub use camshaft_runtime::{InterruptHandle, ModuleLoader};
pub use convert::{FromJs, IntoJs, Text};
pub use error::{Error, Frame, Position, Result};
pub use function::{HostFunction, Rest};
pub use runtime::Runtime;
