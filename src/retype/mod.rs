//! The re-instancer: changing types while their values are live.
//!
//! | Term | Meaning |
//! |---|---|
//! | Revision | The schema before a change and the schema after it |
//! | Row migration | Rewrites rows from the old layouts into the new |
//! | Host values | Structs that the host keeps itself, and wants converted too |
//! | Migration report | What became of the values of each field, counted |

mod converted_rows;
mod host_values;
mod live_values;
mod stages;

pub use host_values::HostValues;
pub use stages::Reinstancer;
