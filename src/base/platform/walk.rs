//! Finding the files below a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files;
use crate::base::{Entry, Report};

/// The real paths of the files below `root` that have one of these endings, and warnings of what was passed over.
pub fn files_below(root: &Path, endings: &[&str], allow_outside: bool) -> (Vec<PathBuf>, Report) {
    let (mut paths, mut report, mut has_links) = (Vec::new(), Report::new(), false);
    let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(root);
                report.push(Entry::warning(format!("{path:?} is not read: it is a loop of links, or unreadable")));
                continue;
            }
        };
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let leaves = !allow_outside && entry.path_is_symlink() && !files::resolved(path).starts_with(root);
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        has_links |= entry.path_is_symlink();
        if leaves {
            report.push(Entry::warning(format!("{path:?} links to outside the project, and is not read")));
        }
        if leaves || is_hidden {
            if is_folder {
                walk.skip_current_dir();
            }
        } else if !is_folder
            && path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
        {
            paths.push(if has_links { files::resolved(path) } else { entry.into_path() });
        }
    }
    if has_links {
        let mut seen = hashbrown::HashSet::new();
        paths.retain(|path| seen.insert(path.clone()));
    }
    (paths, report)
}
