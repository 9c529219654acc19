//! Every file of a project, each read on its own, so that one bad file hides nothing about the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use prefabric::base::platform::walk::files_below;
use prefabric::base::{Error, ErrorKind, Result, files};
use prefabric::cache::{Directory, post_order};
use prefabric::identity::PrefabRef;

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
    /// Of two that claim one UUID, only the first.
    pub prefabs: Directory<usize>,
}

/// The given files, and the `.prefab` and `.scene` files below the given folders. Finding none is an error.
pub fn chosen_files(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut chosen = BTreeSet::new();
    for path in paths {
        if path.metadata().map_err(|cause| Error::io("read", path, &cause))?.is_dir() {
            let (found, report) = files_below(&files::resolved(path), &["prefab", "scene"], false);
            output::warn(&report);
            chosen.extend(found);
        } else {
            chosen.insert(files::resolved(path));
        }
    }
    if chosen.is_empty() {
        return Err(Error::new(ErrorKind::NotFound, format!("there is no .prefab or .scene file in {:?}", paths[0])));
    }
    Ok(chosen)
}

impl Inventory {
    /// The chosen files, and the prefabs of the project's folder.
    pub fn read(folder: &Path, paths: &[PathBuf]) -> Result<Self> {
        let (chosen, mut inventory) = (chosen_files(paths)?, Self::default());
        let mut all = chosen.clone();
        if !folder.is_dir() {
            return Err(Error::new(ErrorKind::NotFound, format!("the project {folder:?} is not a folder")));
        }
        all.extend(files_below(folder, &["prefab"], false).0);
        for path in output::progress("Reading", all.len()).wrap_iter(all.into_iter()) {
            let is_chosen = chosen.contains(&path);
            match file::bytes_of(&path).and_then(|bytes| Stored::parse(&bytes)) {
                Ok(stored) => inventory.add(Item { path, stored, is_chosen }),
                Err(error) if is_chosen => inventory.damaged.push((path, error)),
                Err(error) => output::warning(&format!("{path:?}: {error}")),
            }
        }
        Ok(inventory)
    }

    fn add(&mut self, item: Item) {
        let id = item.stored.content.id;
        if let Some(head) = item.stored.prefab().filter(|_| self.prefabs.by_id(id).is_none()) {
            self.prefabs.insert(id, head, self.items.len());
        }
        self.items.push(item);
    }

    pub fn chosen(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|at| self.items[*at].is_chosen)
    }

    /// The prefabs that a file has instances of, with the number of each.
    pub fn placed(&self, at: usize) -> BTreeMap<&PrefabRef, usize> {
        let mut counts = BTreeMap::new();
        for instance in self.items[at].stored.content.records.values().filter_map(|record| record.instance.as_ref()) {
            *counts.entry(&instance.prefab).or_default() += 1;
        }
        counts
    }

    pub fn dependencies(&self, at: usize) -> Vec<usize> {
        self.placed(at).into_keys().filter_map(|prefab| self.prefabs.find(prefab).copied()).collect()
    }

    /// These files and all that they need, each after the prefabs that it uses.
    pub fn with_dependencies(&self, starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
        post_order(starts, |at| self.dependencies(at))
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
