//! Where the live bytes are. Nothing outside this module moves or rewrites a row.

mod append;
pub mod blocks;
#[allow(unsafe_code)]
mod bytes;
pub mod columns;
pub mod rebuild;
pub mod sources;
mod values;
pub mod views;
