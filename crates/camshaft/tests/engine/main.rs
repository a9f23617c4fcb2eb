//! The engine, through its public API.

mod embedding;
mod modes;
mod scripts;
mod tiering;
