//! The contract between generated code and the runtime: how values, cells, frames and feedback lie in memory, and
//! the tables through which each side reaches the other. It has no behaviour.

pub mod cache;
pub mod calls;
pub mod cell;
pub mod context;
pub mod deopt;
pub mod feedback;
pub mod frame;
pub mod layout;
pub mod value;

/// Declares a `repr(u8)` enum with the list of its variants, so that it can index a table.
macro_rules! indexed_enum {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$each:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        #[repr(u8)]
        pub enum $name { $($(#[$each])* $variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];
            pub const COUNT: usize = Self::ALL.len();
        }
    };
}
pub(crate) use indexed_enum;
