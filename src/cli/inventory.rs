//! Every file of a project, each read on its own, so that one bad file hides nothing about the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use prefabric::base::platform::walk::files_below;
use prefabric::base::{Error, ErrorKind, Result, files, quoted};
use prefabric::cache::{Directory, post_order};
use prefabric::files::claim_rank;
use prefabric::format::Head;
use prefabric::identity::{PrefabKey, PrefabRef};
use prefabric::layer::Record;
use uuid::Uuid;

use crate::file::{self, Stored};
use crate::output;

pub struct Item {
    pub path: PathBuf,
    pub stored: Stored,
    /// Whether the command was asked about it. The others only supply prefabs.
    pub is_chosen: bool,
}

#[derive(Default)]
pub struct Inventory {
    pub items: Vec<Item>,
    /// The chosen files that cannot be read.
    pub damaged: Vec<(PathBuf, Error)>,
    /// Of two that claim one UUID or key, the one that a cache would take.
    pub prefabs: Directory<usize>,
}

/// A file that shares its UUID or its key with one that outranks it, which is given for each.
pub struct Twin {
    pub loser: usize,
    pub has_lost_id: Option<usize>,
    pub has_lost_key: Option<usize>,
}

/// The given files, and the `.prefab` and `.scene` files below the given folders. Finding none is an error.
pub fn chosen_files(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut chosen = BTreeSet::new();
    for path in paths {
        if path.metadata().map_err(|cause| Error::io("read", path, &cause))?.is_dir() {
            let (found, report) = files_below(&files::resolved(path), &["prefab", "scene"], false);
            output::warn(&report);
            chosen.extend(found.into_iter().filter(|path| !is_unitys(path)));
        } else {
            chosen.insert(files::resolved(path));
        }
    }
    if chosen.is_empty() {
        return Err(Error::new(
            ErrorKind::NotFound,
            format!("there is no .prefab or .scene file in {}", quoted(&paths[0])),
        ));
    }
    Ok(chosen)
}

/// Unity's prefabs have our ending, and may share a repository with ours.
fn is_unitys(path: &Path) -> bool {
    files::read_start(path, 5) == b"%YAML"
}

impl Inventory {
    /// The chosen files, and the prefabs of the project's folder.
    pub fn read(folder: &Path, paths: &[PathBuf]) -> Result<Self> {
        let (chosen, mut inventory) = (chosen_files(paths)?, Self::default());
        let mut all = chosen.clone();
        if !folder.is_dir() {
            return Err(Error::new(ErrorKind::NotFound, format!("the project {} is not a folder", quoted(&folder))));
        }
        all.extend(files_below(folder, &["prefab"], false).0.into_iter().filter(|path| !is_unitys(path)));
        for path in output::progress("Reading", all.len()).wrap_iter(all.into_iter()) {
            let is_chosen = chosen.contains(&path);
            match file::bytes_of(&path).and_then(|bytes| Stored::parse(&bytes)) {
                Ok(stored) => inventory.items.push(Item { path, stored, is_chosen }),
                Err(error) if is_chosen => inventory.damaged.push((path, error)),
                Err(error) => output::warning(&format!("{}: {error}", quoted(&path))),
            }
        }
        for at in inventory.by_rank() {
            let (id, head) = (inventory.items[at].stored.content.id, inventory.items[at].stored.prefab());
            match head.filter(|_| inventory.prefabs.by_id(id).is_none()) {
                Some(head) if inventory.prefabs.by_current_key(&head.key).is_some() => {
                    inventory.prefabs.insert_keyless(id, at)
                }
                Some(head) => inventory.prefabs.insert(id, head, at),
                None => {}
            }
        }
        Ok(inventory)
    }

    /// The prefabs and scenes, each before those that it outranks. A save game has the UUID of its scene.
    fn by_rank(&self) -> Vec<usize> {
        let is_save = |at: &usize| matches!(self.items[*at].stored.content.head, Head::SaveGame(_));
        let mut order: Vec<usize> = (0..self.items.len()).filter(|at| !is_save(at)).collect();
        order.sort_by_cached_key(|at| {
            claim_rank(&self.items[*at].path, self.items[*at].stored.prefab().map(|head| &head.key))
        });
        order
    }

    pub fn twins(&self) -> Vec<Twin> {
        let (mut ids, mut keys, mut twins) = (HashMap::new(), HashMap::new(), Vec::new());
        for at in self.by_rank() {
            let stored = &self.items[at].stored;
            let has_lost_id = Some(*ids.entry(stored.content.id).or_insert(at)).filter(|winner| *winner != at);
            let has_lost_key =
                stored.prefab().map(|head| *keys.entry(&head.key).or_insert(at)).filter(|winner| *winner != at);
            if has_lost_id.or(has_lost_key).is_some() {
                twins.push(Twin { loser: at, has_lost_id, has_lost_key });
            }
        }
        twins
    }

    pub fn chosen(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|at| self.items[*at].is_chosen)
    }

    /// The prefabs that a file has instances of, with the number of each.
    pub fn placed(&self, at: usize) -> BTreeMap<PrefabRef, usize> {
        let mut counts = BTreeMap::new();
        for prefab in self.items[at].stored.content.records.values().filter_map(Record::used_prefab) {
            *counts.entry(prefab).or_default() += 1;
        }
        counts
    }

    pub fn dependencies(&self, at: usize) -> Vec<usize> {
        self.placed(at).into_keys().filter_map(|prefab| self.prefabs.find(&prefab).copied()).collect()
    }

    /// These files and all that they need, each after the prefabs that it uses.
    pub fn with_dependencies(&self, starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
        post_order(starts, |at| self.dependencies(at))
    }

    /// The prefabs that a file's fields name, with the number of fields for each.
    pub fn named(&self, at: usize) -> BTreeMap<(Uuid, Option<PrefabKey>), usize> {
        let mut counts = BTreeMap::new();
        for (_, id, key) in self.items[at].stored.content.records.values().flat_map(|record| record.named_prefabs()) {
            *counts.entry((id, key)).or_default() += 1;
        }
        counts
    }

    /// As `with_dependencies`, and also all that their fields name, which a game may spawn.
    pub fn with_all_uses(&self, starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
        post_order(starts, |at| {
            let named =
                self.named(at).into_keys().filter_map(|(id, key)| self.prefabs.find_named(id, key.as_ref()).copied());
            self.dependencies(at).into_iter().chain(named).collect()
        })
    }

    /// Each group of prefabs that hold one another (Kosaraju's strongly connected components).
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.items.len()];
        for at in 0..users.len() {
            for inner in self.dependencies(at) {
                users[inner].push(at);
            }
        }
        let (mut is_grouped, mut cycles) = (vec![false; users.len()], Vec::new());
        for start in self.with_dependencies(0..users.len()).into_iter().rev() {
            if is_grouped[start] {
                continue;
            }
            let mut group = post_order([start], |at| users[at].iter().copied().filter(|it| !is_grouped[*it]).collect());
            for at in &group {
                is_grouped[*at] = true;
            }
            group.sort_unstable();
            if group.len() > 1 || users[start].contains(&start) {
                cycles.push(group);
            }
        }
        cycles
    }
}
