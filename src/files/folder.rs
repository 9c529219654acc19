//! The prefabs that a project has but that may not be loaded: its folder's files, and those in packs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::platform::walk::files_below;
use hashbrown::HashMap;
use uuid::Uuid;

use crate::base::{Entry, Error, Limits, Report, Result, fail};
use crate::cache::Directory;
use crate::files::watch::Watch;
use crate::format::PrefabHead;
use crate::identity::{KeyRules, PrefabKey};

#[derive(Default)]
pub struct Folder {
    pub path: Option<PathBuf>,
    pub prefabs: Directory<Listed>,
    pub packed: HashMap<Uuid, Packed>,
    pub watch: Arc<Watch>,
}

/// The binary file of a prefab that came in a pack.
pub struct Packed {
    /// How a message names the pack.
    pub pack: Arc<str>,
    pub bytes: Arc<[u8]>,
}

#[derive(Clone, PartialEq)]
pub struct Listed {
    pub id: Uuid,
    pub head: PrefabHead,
    /// Empty for a prefab that is only in a pack.
    pub path: PathBuf,
}

impl Listed {
    pub fn is_packed(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    pub fn describe(&self) -> String {
        format!("{:?}", self.path)
    }
}

impl Folder {
    /// Lists the `.prefab` files below a folder. One that cannot be read is a warning, so the rest still open.
    pub fn scan(path: Option<&Path>, allow_outside: bool, limits: &Limits, rules: KeyRules) -> Result<(Self, Report)> {
        let Some(path) = path else {
            let watch = Arc::new(Watch::new(None, allow_outside, rules));
            return Ok((Self { watch, ..Self::default() }, Report::new()));
        };
        let root = path.canonicalize().map_err(|cause| Error::io("open the folder", path, &cause))?;
        if !root.is_dir() {
            fail!(Io, "cannot open the folder {path:?}: it is a file");
        }
        let watch = Arc::new(Watch::new(Some(&root), allow_outside, rules));
        let (paths, mut report) = files_below(&root, &["prefab"], allow_outside);
        let mut folder = Self { path: Some(root), watch, ..Self::default() };
        for path in paths {
            match folder.watch.heading(&path, limits) {
                Ok(Some((id, head))) => folder.add(Listed { id, head, path })?,
                Ok(None) => report.push(Entry::warning(format!("{path:?} is not a prefab"))),
                Err(error) => report.push(Entry::warning(error.message)),
            }
        }
        Ok((folder, report))
    }

    pub fn add(&mut self, listed: Listed) -> Result<()> {
        let by_id = self.prefabs.by_id(listed.id).map(|other| (other, format!("the UUID {}", listed.id)));
        let by_key = self
            .prefabs
            .by_current_key(&listed.head.key)
            .map(|other| (other, format!("the key {:?}", listed.head.key)));
        if let Some((other, claim)) = by_id.or(by_key).filter(|(other, _)| other.path != listed.path) {
            fail!(Conflict, "{} and {} both claim {claim}", self.describe(other), listed.describe());
        }
        self.note(listed);
        Ok(())
    }

    /// Remembers where a prefab's file is, so that it can be loaded again after it is unloaded.
    pub fn note(&mut self, listed: Listed) {
        if let Some(old) = self.prefabs.by_id(listed.id).map(|old| old.head.clone()) {
            self.prefabs.remove(listed.id, &old);
        }
        self.prefabs.insert(listed.id, &listed.head.clone(), listed);
    }

    pub fn forget(&mut self, id: Uuid) {
        if let Some(head) = self.prefabs.by_id(id).map(|listed| listed.head.clone()) {
            self.prefabs.remove(id, &head);
        }
        self.packed.remove(&id);
    }

    pub fn packed(&self, listed: &Listed) -> Option<&Packed> {
        self.packed.get(&listed.id).filter(|_| listed.is_packed())
    }

    /// How a message names its file or its pack.
    pub fn describe(&self, listed: &Listed) -> String {
        self.packed(listed).map_or_else(|| listed.describe(), |packed| packed.pack.to_string())
    }

    /// A free path for a prefab that has never been saved: `Type/Name.prefab`, in letters that any system takes.
    pub fn path_for(&self, key: &PrefabKey) -> Option<PathBuf> {
        let plain = |text: &str| {
            text.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect::<String>()
        };
        let (folder, name) = (self.path.as_ref()?.join(plain(key.parts().0)), plain(key.parts().1));
        let names = std::iter::once(format!("{name}.prefab")).chain((2..).map(|nth| format!("{name}-{nth}.prefab")));
        names.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_err())
    }
}
