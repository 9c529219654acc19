//! The tree: each template's own, with what the layer places, moves and removes laid over it.

mod crossings;
mod drift;
pub mod order;
pub mod overrides;
mod siblings;
mod spatial;
mod walk;
