//! Types and values: what the host's structs look like, and how stored values become their bytes and back.
//!
//! | Term | Meaning |
//! |---|---|
//! | Schema | The registered types at one moment. A change makes a new one |
//! | Kind | What a field holds, such as `f32`, `list<Item>` or a named type |
//! | Leaf | A field that is not a nested struct. Overrides address leaves |
//! | Value | A stored value, loosely typed. It meets its kind only when it is encoded as bytes |
//! | Tag | The name and version of the type that a value was written for |
//! | Conversion | A recorded change to what a field holds or where it is, which each stored value undergoes once |
//! | Stamp | The name of a conversion. A tag lists those that its value has been through |
//! | Heap value | A string, array, bag or instanced struct, which a struct holds by an 8-byte handle |

mod attributes;
mod compare;
mod conversion;
mod converters;
mod data_id;
mod decode;
mod defaults;
mod definition;
mod drive;
mod encode;
mod guess;
pub mod heap;
mod json;
mod kind;
mod layout;
mod merge;
mod migrate;
mod migration_report;
mod path;
mod pieces;
mod prefab_refs;
mod registry;
mod relayout;
mod update;
mod value;

pub use attributes::{Attributes, parse_attributes, range_in};
pub use compare::Revision;
pub use conversion::{Conversion, Rule, Waiting};
pub use converters::Converter;
pub use data_id::{Data, DataId, KeptData};
pub use decode::{Decoder, FieldBytes};
pub use definition::{Body, EnumMember, FieldDef, Rename, TypeDef};
pub use drive::Drive;
pub use encode::{Encoder, Flaw, Note};
pub use json::OneLine;
pub use kind::Kind;
pub use layout::{Leaf, LeafIndex, Type, TypeIndex};
pub use migration_report::MigrationReport;
pub use path::{Segment, Target};
pub use pieces::{Piece, Role};
pub use registry::{DISABLED, Schema, TRANSFORM, VISIBLE, WORLD};
pub use relayout::Relayout;
pub use update::Update;
pub use value::{Reference, TypeTag, Typed, Value};

/// How deep a value may nest. It keeps recursion shallow, and every saved file within the JSON depth limit.
pub const DEEPEST_VALUE: usize = 40;

/// Reads a reference or a heap handle from the start of `bytes`.
pub fn read_handle(bytes: &[u8]) -> u64 {
    bytemuck::pod_read_unaligned(&bytes[..8])
}

#[inline(always)]
pub fn write_handle(bytes: &mut [u8], handle: u64) {
    bytes[..8].copy_from_slice(&handle.to_ne_bytes());
}
