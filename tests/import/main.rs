//! Imported documents by themselves: reading, sampling and matching, with no collection involved.

mod accessors;
mod dump;
mod gltf;
mod hostile;
mod matching;
mod matching_real;
mod real_models;
mod sampling;
mod support;
