//! What every other module shares: errors, limits, reports, transforms and file access.

mod error;
pub mod files;
mod limits;
#[allow(unsafe_code)]
pub mod pages;
pub mod pool;
mod report;
pub mod slot_index;
pub mod text;
mod transform;
pub mod version;

pub(crate) use error::fail;
pub use error::{Error, ErrorKind, Result};
pub use limits::Limits;
pub use report::{Attribute, Entry, EntryKind, Report};
pub use transform::Transform;

/// Immutable text that is cheap to share.
pub type Str = std::sync::Arc<str>;
