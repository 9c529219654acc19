//! Animation: sampling a document's clips, and posing its objects with runtime writes.

mod pose;
mod sampling;

pub use pose::{animate, joint_matrices};
