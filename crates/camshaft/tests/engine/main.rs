//! The engine, through its public API.

mod embedding;
mod generated;
mod generator;
mod modes;
mod scripts;
mod tiering;
