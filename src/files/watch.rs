//! What a cache last saw in its files. A file is read again only when its stamp cannot vouch for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::Mutex;
use uuid::Uuid;

use crate::base::platform::version::{Stamp, Version, digest};
use crate::base::{Limits, Result, fail, files, quoted};
use crate::cache::{Attachment, Context};
use crate::format::{self, PrefabHead};
use crate::identity::KeyRules;

/// A prefab's identity, or `None` for a scene or save game.
pub type Heading = Option<(Uuid, PrefabHead)>;

#[derive(Clone)]
struct Seen {
    stamp: Option<Stamp>,
    digest: Uuid,
    heading: Option<Result<Heading>>,
}

pub struct Watch {
    /// The folder that links must not lead out of.
    fence: Option<PathBuf>,

    rules: KeyRules,
    seen: Mutex<HashMap<PathBuf, Seen>>,
}

impl Attachment for Watch {}

impl Context {
    pub(crate) fn watch(&self) -> Arc<Watch> {
        let fence = || self.folder.clone().filter(|_| !self.allow_outside_folder);
        self.attachments.get_or(|| Watch { fence: fence(), rules: self.key_rules.clone(), seen: Mutex::default() })
    }
}

impl Watch {
    pub fn read(&self, path: &Path, limits: &Limits) -> Result<Vec<u8>> {
        if self.fence.as_ref().is_some_and(|fence| path.starts_with(fence) && !files::resolved(path).starts_with(fence))
        {
            fail!(Refused, "{} links to outside the project, and is not read", quoted(&path));
        }
        files::read(path, limits)
    }

    fn look(&self, path: &Path, limits: &Limits, wants_heading: bool) -> Result<Seen> {
        let stamp = Stamp::settled(path);
        let known = self.seen.lock().get(path).filter(|seen| seen.heading.is_some() || !wants_heading).cloned();
        if let Some(known) = known.as_ref().filter(|known| stamp.is_some() && known.stamp == stamp) {
            return Ok(known.clone());
        }
        let bytes = self.read(path, limits).inspect_err(|_| _ = self.seen.lock().remove(path))?;
        let digest = digest(&bytes);
        let peek = || format::peek(&bytes, limits, &self.rules).map_err(|error| error.within(quoted(&path)));
        let heading = known.filter(|known| known.digest == digest).and_then(|known| known.heading);
        let seen = Seen { stamp, digest, heading: heading.or_else(|| wants_heading.then(peek)) };
        self.seen.lock().insert(path.into(), seen.clone());
        Ok(seen)
    }

    pub fn digest(&self, path: &Path, limits: &Limits) -> Result<Uuid> {
        Ok(self.look(path, limits, false)?.digest)
    }

    pub fn heading(&self, path: &Path, limits: &Limits) -> Result<Heading> {
        self.look(path, limits, true)?.heading.unwrap_or(Ok(None))
    }

    pub fn is_current(&self, path: &Path, version: Version, limits: &Limits) -> bool {
        match version {
            Version::Stamp(stamp) => Stamp::settled(path) == Some(stamp),
            Version::Digest(digest) => self.digest(path, limits) == Ok(digest),
        }
    }
}
