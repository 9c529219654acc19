//! Imported documents: reading, sampling, matching, and the prefabs made of them.

mod accessors;
mod dump;
mod forgiven;
mod gltf;
mod hostile;
mod matching;
mod matching_real;
mod moves;
mod prefabs;
mod real_models;
mod returns;
mod sampling;
mod support;
