//! Bringing the listing of a project's folder up to date: prefab files that are new, moved or gone.

use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::folder::claim_rank;
use super::reload::{about_file, trouble};
use super::watch::Watch;
use crate::base::platform::walk::files_below;
use crate::base::{EntryKind, Limits, OrderBy, Report, files, quoted};
use crate::cache::{Cache, CacheRef, KnownPrefab};

impl CacheRef {
    pub(crate) fn relist_folder(&self, watch: &Watch, limits: &Limits) -> Report {
        let Some(root) = &self.context().folder else { return Report::new() };
        let (paths, mut report) = files_below(root, &["prefab"], self.context().allow_outside_folder);
        // Opening the cache has warned of the links that are passed over.
        report.retain(|entry| entry.kind == EntryKind::FileFailed);
        let mut found = Vec::new();
        for path in paths {
            match watch.heading(&path, limits) {
                Ok(Some((id, head))) => found.push(KnownPrefab { id, head, path }),
                Ok(None) => {
                    let message = format!("{} is not a prefab", quoted(&path));
                    report.push(about_file(EntryKind::FileFailed, Uuid::nil(), &path, message));
                }
                Err(error) => report.push(trouble(Uuid::nil(), &path, error)),
            }
        }
        if !self.read(|cache| cache.lists_just(&found)) {
            found.order_by_cached_key(|known| claim_rank(&known.path, Some(&known.head.key)));
            report.extend(self.write(|cache| cache.update_catalog(found)));
        }
        report
    }
}

impl Cache {
    fn lists_just(&self, found: &[KnownPrefab]) -> bool {
        let prefabs = &self.catalog.prefabs;
        found.iter().all(|file| prefabs.by_id(file.id) == Some(file) && !prefabs.is_keyless(file.id))
            && prefabs.values().filter(|listed| !listed.is_packed()).count() == found.len()
    }

    fn update_catalog(&mut self, found: Vec<KnownPrefab>) -> Report {
        let by_path: HashMap<&Path, &KnownPrefab> = found.iter().map(|file| (&*file.path, file)).collect();
        // A file that is broken, or that the host loaded from elsewhere, is not found and yet stays.
        let is_outdated = |listed: &&KnownPrefab| match by_path.get(&*listed.path) {
            Some(file) => file != listed || self.catalog.prefabs.is_keyless(listed.id),
            None => !listed.is_packed() && !files::exists(&listed.path),
        };
        let had_key = |file: &KnownPrefab| !self.catalog.prefabs.is_keyless(file.id);
        let had_key: HashSet<Uuid> = found.iter().filter(|file| had_key(file)).map(|file| file.id).collect();
        let mut former: HashMap<Uuid, PathBuf> =
            self.catalog.prefabs.values().filter(is_outdated).map(|listed| (listed.id, listed.path.clone())).collect();
        drop(by_path);
        for id in former.keys() {
            self.catalog.forget(*id);
        }

        let mut report = Report::new();
        let (stayed, others): (Vec<_>, Vec<_>) = found.into_iter().partition(|file| {
            had_key.contains(&file.id) && self.known_path(file.id, &former).as_ref() == Some(&file.path)
        });
        // Of two files that claim one UUID or key, the one that was there before keeps it.
        for file in stayed.into_iter().chain(others) {
            if self.catalog.prefabs.by_id(file.id) == Some(&file) {
                continue;
            }
            let (id, path, key) = (file.id, file.path.clone(), file.head.key.clone());
            let known = self.known_path(id, &former);
            let added = self.catalog.add(file);
            former.remove(&id);
            match (added, known) {
                (Err(error), _) => report.push(trouble(id, &path, error)),
                (Ok(()), Some(known)) if known == path => {}
                (Ok(()), Some(known)) => {
                    self.follow_move(id, &path);
                    let message = format!("prefab {key:?} has moved from {} to {}", quoted(&known), quoted(&path));
                    report.push(about_file(EntryKind::FileMoved, id, &path, message));
                }
                (Ok(()), None) => {
                    report.push(about_file(
                        EntryKind::FileAdded,
                        id,
                        &path,
                        format!("{} adds prefab {key:?}", quoted(&path)),
                    ));
                }
            }
        }
        let mut gone: Vec<_> = former.into_iter().filter(|(id, _)| self.prefab(*id).is_none()).collect();
        gone.order();
        for (id, path) in gone {
            report.push(about_file(
                EntryKind::FileMissing,
                id,
                &path,
                format!("the prefab in {} is gone", quoted(&path)),
            ));
        }
        report
    }

    fn known_path(&self, id: Uuid, former: &HashMap<Uuid, PathBuf>) -> Option<PathBuf> {
        self.prefab(id).and_then(|entry| entry.path()).or_else(|| former.get(&id).cloned())
    }

    fn follow_move(&self, id: Uuid, path: &Path) {
        let Some(open) = self.prefab(id) else { return };
        // A file names its model from where it is, so the same bytes may now say something else.
        let must_be_read_again = open.head().is_some_and(|head| head.model.is_some()) && !open.is_unsaved();
        let mut state = open.file.lock();
        if state.path.is_some() {
            state.path = Some(path.into());
        }
        if must_be_read_again {
            state.file_digest = None;
        }
    }
}
