//! What every other module shares: errors, limits, reports, containers, two small algorithms, and the platform.
//!
//! | Term | Meaning |
//! |---|---|
//! | Report | What a call that succeeded has to say, as a list of entries |
//! | Pool | Values in numbered slots that are reused |
//! | Pairing | Which item of an old list stands for which item of a new one |

mod error;
mod limits;
pub mod loops;
pub mod namesakes;
pub mod pairing;
pub mod platform;
pub mod pool;
mod report;
pub mod slot_index;
mod sorting;
pub mod text;
mod transform;

pub use error::{Error, ErrorKind, Result};
pub(crate) use error::{ensure, fail};
pub use limits::{Limits, Size};
pub use platform::paths::quoted;
pub use platform::{files, memory};
pub use report::{Attribute, Entry, EntryKind, Report};
pub use sorting::{CollectTree, OrderBy, distinct, grouped};
pub use transform::Transform;

/// Immutable text that is cheap to share.
pub type Str = std::sync::Arc<str>;
