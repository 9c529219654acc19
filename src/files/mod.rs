//! A cache's files: opening a project, loading, saving, reloading and packs. Files are read, parsed, built and written
//! with no lock on the cache, which is held only to take in or note the result.
//!
//! | Term | Meaning |
//! |---|---|
//! | Batch | A parsed file, with the prefabs that it needs and the cache lacks |
//! | Built | A batch as live collections that no cache knows of yet |
//! | Digest | The length and checksum of a file's bytes, which tell whether it has changed |
//! | Watch | What the cache last saw in each file, so that an unchanged one is not read again |
//! | Held back | Of a changed file: not reloaded, since that would discard unsaved changes |

mod assets;
mod batch;
mod build;
mod clipboard;
mod dependents;
mod folder;
mod load;
mod moved_files;
mod pack;
mod relist_folder;
mod reload;
mod replace_content;
mod save;
mod types_file;
mod watch;

pub use assets::Listed;
pub(crate) use build::migrate;
pub use folder::claim_rank;
pub(crate) use load::Parsed;
pub use load::Wanted;
pub(crate) use reload::{about_file, trouble, with_one_trouble_a_file};
pub use save::SaveOptions;
