//! The edit path. Every change is made through it, so that a failure can undo all that came before it in the call.

use std::collections::BTreeSet;

use super::{Cache, OpenCollection, UndoStep};
use crate::base::{Result, fail};
use crate::collection::Changes;
use crate::edit::Editor;
use crate::format::PrefabHead;
use crate::layer::Record;

/// What takes back one step of an edit.
#[derive(Clone)]
pub enum Inverse {
    Records {
        slot: usize,
        changes: Changes,
    },
    Added {
        slot: usize,
    },
    /// Puts a prefab that an edit made into the cache, or withdraws it. It stays in its slot, for the host's handles.
    Listed {
        slot: usize,
        listed: bool,
    },
    Head {
        slot: usize,
        head: PrefabHead,
    },
    /// The entry's `edits` before the step, so that undoing back to a save leaves nothing unsaved.
    State {
        slot: usize,
        edits: u64,
    },
}

impl Inverse {
    pub fn slot(&self) -> usize {
        let (Self::Records { slot, .. }
        | Self::Added { slot }
        | Self::Listed { slot, .. }
        | Self::Head { slot, .. }
        | Self::State { slot, .. }) = self;
        *slot
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        let changes = if let Self::Records { changes, .. } = self { Some(changes) } else { None };
        changes.into_iter().flat_map(Changes::iter).filter_map(|(_, record)| record)
    }

    /// Roughly how much memory it holds.
    pub fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Records { changes, .. } => {
                    changes.iter().map(|(id, record)| 2 * size_of_val(&id) + record.map_or(0, Record::weight)).sum()
                }
                Self::Head { head, .. } => head.model.as_ref().map_or(0, |model| 4 * model.to_string().len()),
                _ => 0,
            }
    }
}

impl Cache {
    /// Edits one collection. If `edit` fails, its commits are taken back; if not, their inverses are returned.
    pub(crate) fn edit_one<T>(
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

    /// An edit of one collection that needs no propagation now: of a scene, or of a prefab inside a transaction.
    pub(crate) fn edit_alone<T>(&self, slot: usize, edit: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        let recorded = |editor: &mut Editor| {
            let value = edit(editor)?;
            if editor.inverses.is_empty() {
                return Ok(value);
            }
            let edits = self.entries[slot].note_edit();
            // Recorded under the collection's lock, so that the history has its edits in their true order.
            if self.is_recording {
                let records = editor.inverses.drain(..).map(|changes| Inverse::Records { slot, changes });
                let log = records.chain([Inverse::State { slot, edits }]).collect();
                self.history.lock().record(UndoStep { name: String::new(), log });
            }
            Ok(value)
        };
        self.edit_one(slot, recorded).map(|(value, _)| value)
    }
}

/// An edit that may span prefabs and scenes. It has the cache to itself.
pub struct Edit<'a> {
    pub cache: &'a mut Cache,
    pub(crate) log: Vec<Inverse>,
    /// Prefabs whose changes have not yet reached their dependents.
    pub(crate) pending: Vec<usize>,
}

impl<'a> Edit<'a> {
    /// Runs `edit` and propagates what it changed, or leaves everything as it was. It can be undone.
    pub fn run<T>(cache: &'a mut Cache, edit: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        cache.propagate_deferred()?;
        let (value, log) = Edit::attempt(cache, edit)?;
        // Loading a file is not an edit, and is not undone.
        let undoable = log.into_iter().filter_map(|inverse| match inverse {
            Inverse::Added { slot } => {
                cache.entries[slot].is_unsaved().then_some(Inverse::Listed { slot, listed: false })
            }
            other => Some(other),
        });
        let step = UndoStep { name: String::new(), log: undoable.collect() };
        cache.history.get_mut().record(step);
        Ok(value)
    }

    /// As `run`, but it returns the inverses and leaves the history alone.
    pub(crate) fn attempt<T>(
        cache: &mut Cache,
        edit: impl FnOnce(&mut Edit) -> Result<T>,
    ) -> Result<(T, Vec<Inverse>)> {
        let mut this = Edit { cache, log: Vec::new(), pending: Vec::new() };
        let result = edit(&mut this).and_then(|value| this.propagate().map(|()| value));
        if result.is_err() {
            let log = std::mem::take(&mut this.log);
            // What failed to propagate before the edit, in a transaction, may fail to again.
            this.replay(log).map(|()| _ = this.propagate())?;
            this.log.clear();
        }
        result.map(|value| (value, this.finish()))
    }

    /// Marks what was changed as unsaved, and returns the inverses.
    pub(crate) fn finish(mut self) -> Vec<Inverse> {
        let is_change = |inverse: &&Inverse| matches!(inverse, Inverse::Records { .. } | Inverse::Head { .. });
        let changed: BTreeSet<usize> = self.log.iter().filter(is_change).map(Inverse::slot).collect();
        for slot in changed {
            self.log.push(Inverse::State { slot, edits: self.cache.entries[slot].note_edit() });
        }
        self.log
    }

    pub fn on<T>(&mut self, slot: usize, edit: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        self.on_with_cache(slot, |_, editor| edit(editor))
    }

    pub fn on_with_cache<T>(&mut self, slot: usize, edit: impl FnOnce(&Cache, &mut Editor) -> Result<T>) -> Result<T> {
        self.pending.extend(self.cache.entries[slot].prefab.is_some().then_some(slot));
        let (value, inverses) = self.cache.edit_one(slot, |editor| edit(self.cache, editor))?;
        self.log.extend(inverses.into_iter().map(|changes| Inverse::Records { slot, changes }));
        Ok(value)
    }

    /// Adds a scene or prefab, and fills it. Taking that back removes the entry, so the filling counts as no edit.
    pub fn add(&mut self, entry: OpenCollection, fill: impl FnOnce(&mut Editor) -> Result<()>) -> Result<usize> {
        let slot = self.cache.insert(entry);
        // An empty prefab must never reach the placeholders that wait for its key.
        if let Err(error) = self.cache.edit_one(slot, fill) {
            self.cache.remove(slot);
            return Err(error);
        }
        self.log.push(Inverse::Added { slot });
        self.pending.extend(self.cache.entries[slot].prefab.is_some().then_some(slot));
        Ok(slot)
    }

    pub fn set_head(&mut self, slot: usize, head: PrefabHead) {
        let (users, is_listed) = (self.cache.with_dependents(&[slot]), self.cache.is_listed(slot));
        let entry = &mut self.cache.entries[slot];
        if let Some(prefab) = entry.prefab.as_mut().filter(|prefab| prefab.head != head) {
            if is_listed {
                self.cache.loaded.remove(entry.id, &prefab.head);
                self.cache.loaded.insert(entry.id, &head, slot);
            }
            self.log.push(Inverse::Head { slot, head: std::mem::replace(&mut prefab.head, head) });
            self.pending.extend(users);
        }
    }

    fn set_listed(&mut self, slot: usize, listed: bool) -> Result<()> {
        let (users, entry) = (self.cache.users(slot), &self.cache.entries[slot]);
        let Some(prefab) = &entry.prefab else { return Ok(()) };
        if !listed {
            self.cache.loaded.remove(entry.id, &prefab.head);
        } else if let Some(rival) = self.cache.prefab(entry.id) {
            fail!(Conflict, "{} has been loaded since, and has the same UUID", rival.describe());
        } else {
            self.cache.check_key_is_free(entry.id, &prefab.head.key, &entry.describe())?;
            self.cache.loaded.insert(entry.id, &prefab.head, slot);
        }
        self.log.push(Inverse::Listed { slot, listed: !listed });
        self.pending.extend(users.into_iter().chain([slot]));
        Ok(())
    }

    /// Applies inverses, last first. The last one is left to propagate.
    pub(crate) fn replay(&mut self, log: Vec<Inverse>) -> Result<()> {
        let mut previous = None;
        for inverse in log.into_iter().rev().filter(|inverse| !matches!(inverse, Inverse::State { .. })) {
            // A step may have relied on a change to another collection having propagated, and so may its inverse. A
            // change that is still past a limit is followed by the one that brings it back.
            if previous.replace(inverse.slot()) != Some(inverse.slot()) {
                _ = self.propagate();
            }
            match inverse {
                Inverse::Records { slot, mut changes } => self.on(slot, |editor| {
                    for record in changes.records_mut() {
                        record.migrate(editor.schema);
                    }
                    editor.commit(changes)
                })?,
                Inverse::Head { slot, head } => {
                    let entry = &self.cache.entries[slot];
                    self.cache.check_key_is_free(entry.id, &head.key, &entry.describe())?;
                    self.set_head(slot, head);
                }
                Inverse::Listed { slot, listed } => self.set_listed(slot, listed)?,
                Inverse::State { .. } => {}
                Inverse::Added { slot } => {
                    self.pending.extend(self.cache.users(slot));
                    self.pending.retain(|other| *other != slot);
                    self.cache.remove(slot);
                }
            }
        }
        Ok(())
    }
}
