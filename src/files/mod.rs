//! A cache's files: loading, saving, reloading and packs.

mod clipboard;
mod dependents;
pub(crate) mod folder;
pub(crate) mod load;
mod pack;
mod relist_folder;
pub(crate) mod reload;
mod replace_content;
mod save;
pub(crate) mod types_file;
pub(crate) mod watch;

pub use load::Wanted;
pub use save::SaveOptions;
