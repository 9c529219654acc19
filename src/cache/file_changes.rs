//! Deleting and moving a prefab's file. These are the only edits that touch the disk, and undo touches it again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::undo_step::Inverse;
use super::{Edit, FileState, KnownPrefab};
use crate::base::platform::version::digest;
use crate::base::{Limits, Result, fail, files, quoted};
use crate::collection::CollectionIndex;
use crate::format::{self, Head};

/// Where a prefab's file is to be.
#[derive(Clone, Default)]
pub struct Whereabouts {
    pub path: Option<PathBuf>,
    pub is_deleted: bool,
    /// The content of a file that was deleted.
    pub bytes: Option<Arc<[u8]>>,
}

impl Edit<'_> {
    /// Its instances become placeholders, which keep their overrides.
    pub fn delete_prefab(&mut self, index: CollectionIndex) -> Result<()> {
        self.set_listed(index, false)?;
        // The file goes last, when nothing else can fail.
        self.propagate()?;
        self.set_file(index, Whereabouts { is_deleted: true, ..Whereabouts::default() })
    }

    pub fn set_file(&mut self, index: CollectionIndex, wanted: Whereabouts) -> Result<()> {
        let (open, limits) = (self.cache[index].clone(), self.cache.context.limits);
        let FileState { path, is_deleted, .. } = open.file.lock().clone();
        let source = path.as_deref().filter(|path| files::exists(path));
        let old: Option<Arc<[u8]>> = source.map(|path| files::read(path, &limits)).transpose()?.map(Into::into);
        source.map_or(Ok(()), files::check_writable)?;

        let mut written = None;
        if let Some(to) = &wanted.path {
            if !files::is_vacant(to) {
                fail!(Conflict, "{} exists, so the file of {} cannot go there", quoted(&to), open.describe());
            }
            written = match (&old, source) {
                (Some(bytes), Some(from)) => Some(moved(bytes, from, to, &limits)?),
                _ => wanted.bytes,
            };
            if let Some(bytes) = &written {
                files::create_folder(files::folder_of(to))?;
                files::write_atomically(to, bytes)?;
            }
        }
        if let Some(from) = source
            && let Err(error) = files::remove(from)
        {
            _ = wanted.path.as_deref().map(files::remove);
            return Err(error);
        }

        let mut state = open.file.lock();
        if let Some((old, new)) =
            old.as_ref().zip(written.as_ref()).filter(|(old, _)| state.file_digest == Some(digest(old)))
        {
            state.bytes_digest = state.bytes_digest.map(|known| if known == digest(old) { digest(new) } else { known });
            state.file_digest = Some(digest(new));
        }
        (state.path, state.is_deleted) = (wanted.path.clone(), wanted.is_deleted);
        drop(state);
        let heading = written.and_then(|bytes| format::peek(&bytes, &limits, &self.cache.context.key_rules).ok()?);
        match wanted.path.zip(heading) {
            Some((path, (id, head))) => self.cache.catalog.note(KnownPrefab { id, head, path }),
            None => self.cache.catalog.forget(open.id),
        }
        let bytes = old.filter(|_| wanted.is_deleted);
        self.note_inverse(index, Inverse::File(Whereabouts { path, is_deleted, bytes }));
        Ok(())
    }
}

/// A file names its model from where it is, so its bytes may change with its folder.
fn moved(bytes: &Arc<[u8]>, from: &Path, to: &Path, limits: &Limits) -> Result<Arc<[u8]>> {
    let mut file = format::read(bytes, limits).map_err(|error| error.within(quoted(&from)))?;
    let Head::Prefab(head) = &mut file.head else { fail!(Conflict, "{} no longer holds the prefab", quoted(&from)) };
    let before = head.clone();
    head.make_source_absolute(files::folder_of(from));
    head.make_source_relative(Some(files::folder_of(to)));
    Ok(if *head == before { bytes.clone() } else { format::write(&file, format::form_of(bytes)).into() })
}
