//! The edit path. Every change is made through it, so that a failure can undo all that came before it in the call.

use super::Cache;
use super::cache::Entry;
use crate::base::Result;
use crate::collection::Changes;
use crate::format::PrefabHead;
use crate::prefab::Editor;

/// What takes back one step of an edit.
pub enum Inverse {
    Records { slot: usize, changes: Changes },
    Added { slot: usize },
    Head { slot: usize, head: PrefabHead },
}

impl Cache {
    /// Edits one collection. If `edit` fails, its commits are taken back; if not, their inverses are returned.
    pub(super) fn edit_one<T>(
        &self,
        slot: usize,
        edit: impl FnOnce(&mut Editor) -> Result<T>,
    ) -> Result<(T, Vec<Changes>)> {
        let collection = &mut *self.entries[slot].collection.lock();
        let mut editor = Editor { schema: &self.schema, prefabs: self, collection, inverses: Vec::new() };
        let result = edit(&mut editor);
        let inverses = editor.inverses;
        match result {
            Ok(value) => Ok((value, inverses)),
            Err(error) => {
                inverses
                    .into_iter()
                    .rev()
                    .try_for_each(|inverse| collection.commit(self.env(), inverse, |_| Ok(())).map(drop))?;
                Err(error)
            }
        }
    }
}

/// An edit that may span prefabs and scenes. It has the cache to itself.
pub struct Edit<'a> {
    pub cache: &'a mut Cache,
    pub(super) log: Vec<Inverse>,
    /// Prefabs whose changes have not yet reached their dependents.
    pub(super) unpublished: Vec<usize>,
}

impl<'a> Edit<'a> {
    /// Runs `edit` and propagates what it changed, or leaves everything as it was.
    pub fn run<T>(cache: &'a mut Cache, edit: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        let mut this = Edit { cache, log: Vec::new(), unpublished: Vec::new() };
        let result = edit(&mut this).and_then(|value| this.publish().map(|()| value));
        if result.is_err() {
            this.roll_back()?;
        }
        for inverse in &this.log {
            if let Inverse::Records { slot, .. } | Inverse::Head { slot, .. } = inverse {
                this.cache.entries[*slot].note_edit();
            }
        }
        result
    }

    pub fn on<T>(&mut self, slot: usize, edit: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        self.on_with_cache(slot, |_, editor| edit(editor))
    }

    pub fn on_with_cache<T>(&mut self, slot: usize, edit: impl FnOnce(&Cache, &mut Editor) -> Result<T>) -> Result<T> {
        self.unpublished.extend(self.cache.entries[slot].prefab.is_some().then_some(slot));
        let (value, inverses) = self.cache.edit_one(slot, |editor| edit(self.cache, editor))?;
        self.log.extend(inverses.into_iter().map(|changes| Inverse::Records { slot, changes }));
        Ok(value)
    }

    /// Adds a scene or prefab, and fills it. Taking that back removes the entry, so the filling counts as no edit.
    pub fn add(&mut self, entry: Entry, fill: impl FnOnce(&mut Editor) -> Result<()>) -> Result<usize> {
        let slot = self.cache.insert(entry);
        self.log.push(Inverse::Added { slot });
        self.cache.edit_one(slot, fill)?;
        self.unpublished.extend(self.cache.entries[slot].prefab.is_some().then_some(slot));
        Ok(slot)
    }

    pub fn set_head(&mut self, slot: usize, head: PrefabHead) {
        let users = self.cache.with_dependents(&[slot]);
        let entry = &mut self.cache.entries[slot];
        if let Some(prefab) = entry.prefab.as_mut().filter(|prefab| prefab.head != head) {
            self.cache.loaded.remove(entry.id, &prefab.head);
            self.cache.loaded.insert(entry.id, &head, slot);
            self.log.push(Inverse::Head { slot, head: std::mem::replace(&mut prefab.head, head) });
            self.unpublished.extend(users);
        }
    }

    fn roll_back(&mut self) -> Result<()> {
        for inverse in std::mem::take(&mut self.log).into_iter().rev() {
            match inverse {
                Inverse::Records { slot, changes } => self.on(slot, |editor| editor.commit(changes))?,
                Inverse::Head { slot, head } => self.set_head(slot, head),
                Inverse::Added { slot } => {
                    let users = self.cache.users(None).remove(&slot);
                    self.unpublished.extend(users.into_iter().flatten());
                    self.unpublished.retain(|other| *other != slot);
                    self.cache.remove(slot);
                }
            }
            // A step may have relied on the one before it having propagated, and so may its inverse. One that is
            // still past a limit is followed by the step that brings it back.
            _ = self.publish();
        }
        self.log.clear();
        self.publish()
    }
}
