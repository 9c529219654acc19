//! Where the live bytes are. Nothing outside this module moves or rewrites a row, and nothing in it does so without
//! the check for views and limits in `admission`.

pub mod access;
pub mod admission;
pub mod append;
pub mod archetypes;
mod block;
pub mod blocks;
#[allow(unsafe_code)]
mod bytes;
pub mod columns;
pub mod destroyed;
mod grouping;
pub mod query;
mod query_plan;
pub mod rebuild;
mod rows;
mod serials;
mod signature;
pub mod sources;
pub mod spawns;
mod values;
pub mod views;
mod world;
