//! Everything that a scene or prefab knows about its file.

use std::path::PathBuf;

use uuid::Uuid;

use crate::base::platform::version::Version;
use crate::format::Form;

#[derive(Clone, Default)]
pub struct FileState {
    /// `None` until it is saved to a file, unless it was loaded from one.
    pub path: Option<PathBuf>,
    pub form: Form,
    /// The revision that was last loaded or saved. Any other is unsaved.
    pub saved_revision: u64,
    /// The digest of its file as it was last loaded or saved, which tells a change on disk.
    pub file_digest: Option<Uuid>,
    /// The digest of the bytes that it last came from or became, in a file or not, for when those are loaded again.
    pub bytes_digest: Option<Uuid>,
    /// The host's version in the file. A cache with no key rules writes it back, so that none is applied twice.
    pub game_version: u32,
    /// The model that this process last imported into it, then that model's buffers.
    pub model_files: Vec<(PathBuf, Version)>,
    /// Whether a game runs in the scene, which then must not replace its level's file or be replaced by it.
    pub is_in_play: bool,
    /// Whether the host has taken a new prefab's bytes, so that it counts as saved although the folder lacks it.
    pub is_owed_a_file: bool,
    pub is_deleted: bool,
}

impl FileState {
    /// Notes that the file at `path` holds this revision.
    pub fn note_file(&mut self, path: PathBuf, form: Form, digest: Uuid, revision: u64) {
        (self.path, self.form, self.saved_revision) = (Some(path), form, revision);
        (self.file_digest, self.bytes_digest) = (Some(digest), Some(digest));
        self.is_owed_a_file = false;
    }

    /// Notes that the host has this revision as bytes. A collection with a file still differs from that.
    pub fn note_bytes(&mut self, digest: Uuid, revision: u64) {
        self.bytes_digest = Some(digest);
        if self.path.is_none() {
            self.saved_revision = revision;
        }
    }
}
