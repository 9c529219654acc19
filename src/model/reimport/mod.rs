//! Re-import: carrying a model prefab's UUIDs and edits over to a new export of its model.
//!
//! | Term | Meaning |
//! |---|---|
//! | Fingerprint | What a model's parts looked like at the last import, for matching |
//! | Baseline | The records that the last import made, which tells a designer's edit from the model's |
//! | Tombstone | A part that the model has lost, kept so that it can return with its UUID |

mod assign_ids;
mod baseline;
mod changed_models;
mod finder;
mod matching;
mod materials;
mod merge;
mod mesh_changes;
mod moved_models;
mod on_demand;
mod origin;
mod tombstones;
mod update;

pub use assign_ids::KnownPart;
pub use baseline::Baseline;
pub use finder::{ModelFinder, SeenModels};
pub use matching::{Ambiguity, AssetPrint, Fingerprint, Mapping, Match, MatchedBy, Matches, NodePrint, Outcome, Trace};
pub use materials::{KnownMaterial, identify_materials};
pub use merge::merge;
pub use origin::{ChosenScene, ModelOrigin};
pub use tombstones::{Tombstone, Tombstones};
pub use update::ReimportOptions;
