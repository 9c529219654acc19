//! Finding the files below a folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use super::file_system::{FileKind, current};
use super::paths::ends_in;
use crate::base::{Entry, EntryKind, OrderBy, Report, quoted};

/// The real paths of the files below `root` that have one of these endings, and warnings of what was passed over.
/// A folder that may hold more of them, but could not be listed, is a `FileFailed`.
pub fn files_below(root: &Path, endings: &[&str], allow_outside: bool) -> (Vec<PathBuf>, Report) {
    let (files, mut found, mut report) = (current(), Vec::new(), Report::new());
    let warning = |path: &Path, why: &str| Entry::warning(format!("{} {why}", quoted(path)));
    let (mut waiting, mut seen) = (vec![(root.to_owned(), FileKind::Folder)], HashSet::new());
    while let Some((mut path, mut kind)) = waiting.pop() {
        let is_wanted = endings.iter().any(|ending| ends_in(&path, ending));
        if kind == FileKind::Link {
            match files.real_path(&path).and_then(|real| Ok((files.info(&real)?.kind, real))) {
                Ok((_, real)) if !allow_outside && !real.starts_with(root) => {
                    report.push(warning(&path, "links to outside the project, and is not read"));
                    continue;
                }
                Ok((own, real)) if !path.starts_with(&real) => (path, kind) = (real, own),
                _ => {
                    report.push(warning(&path, "is not read: it is a loop of links, or unreadable"));
                    continue;
                }
            }
        }
        if kind == FileKind::Folder && seen.insert(path.clone()) {
            match files.list(&path) {
                Ok(mut listed) => {
                    listed.retain(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
                    listed.order_by(|a, b| b.0.cmp(&a.0));
                    waiting.extend(listed.into_iter().map(|(name, kind)| (path.join(name), kind)));
                }
                Err(cause) => {
                    let mut entry = warning(&path, &format!("is not read: {cause}"));
                    if !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) {
                        (entry.kind, entry.path) = (EntryKind::FileFailed, path.display().to_string());
                    }
                    report.push(entry);
                }
            }
        } else if kind != FileKind::Folder && is_wanted && seen.insert(path.clone()) {
            found.push(path);
        }
    }
    (found, report)
}
