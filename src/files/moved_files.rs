//! Finding a file that was moved behind the cache's back, so that a save does not leave two of it.

use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use crate::base::platform::walk::files_below;
use crate::base::{Entry, EntryKind, OrderBy, Report, files, quoted};
use crate::cache::{CacheRef, CollectionRef, Context, KnownPrefab};
use crate::format;

impl Context {
    /// Whether listing the project's folder would come to this path.
    pub(super) fn lists(&self, path: &Path) -> bool {
        let inside = self.folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
        inside.is_some_and(|inside| inside.iter().all(|name| !name.as_encoded_bytes().starts_with(b".")))
    }
}

impl CacheRef {
    /// Gives each of these whose file is gone the file of the project that has its UUID now, if there is one.
    pub(super) fn follow_moved_files(&self, collections: &[CollectionRef]) -> Report {
        let (context, mut report) = (self.context(), Report::new());
        let was_read = |one: &&CollectionRef| one.open().file.lock().file_digest.is_some();
        let with_path = collections.iter().filter(was_read).filter_map(|one| Some((one, one.open().path()?)));
        let lost: Vec<(&CollectionRef, PathBuf)> = with_path.filter(|(_, path)| files::is_vacant(path)).collect();
        let Some(folder) = context.folder.as_ref().filter(|_| !lost.is_empty()) else { return report };

        let own_endings = lost.iter().filter_map(|(_, path)| path.extension()?.to_str());
        let endings: Vec<&str> = own_endings.chain(["prefab", "scene"]).collect::<HashSet<_>>().into_iter().collect();
        let mut paths = files_below(folder, &endings, context.allow_outside_folder).0;
        let open: HashSet<PathBuf> = self.read(|cache| cache.iter().filter_map(|(_, open)| open.path()).collect());
        paths.retain(|path| !open.contains(path));
        paths.order_by_key(|path| std::cmp::Reverse(path.as_os_str().len()));
        let identify = |path: PathBuf| {
            let bytes = context.watch().read(&path, &context.limits).ok()?;
            Some((format::peek_id(&bytes, &context.limits).ok()??, path))
        };
        let found: HashMap<Uuid, PathBuf> = paths.into_iter().filter_map(identify).collect();

        for (one, old) in lost {
            let Some(new) = found.get(&one.id()) else { continue };
            one.open().file.lock().path = Some(new.clone());
            self.write(|cache| {
                if let Some(known) = cache.catalog.prefabs.by_id(one.id()).cloned() {
                    cache.catalog.note(KnownPrefab { path: new.clone(), ..known });
                }
            });
            let moved = Entry::new(EntryKind::FileMoved, format!("{} has moved to {}", quoted(&old), quoted(&new)));
            report.push(Entry { other: one.id(), path: new.display().to_string(), ..moved });
        }
        report
    }
}
