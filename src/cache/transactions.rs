//! Transactions, undo and redo. All of them replay the inverses that the edit path returns.

use std::sync::atomic::Ordering;

use super::history::{Direction, History, Transaction};
use super::{Cache, CacheRef, CollectionRef, Edit, FileState, UndoStep};
use crate::base::{Result, fail};
use crate::collection::CollectionIndex;

impl Cache {
    pub fn record(&mut self, step: UndoStep) {
        self.history.get_mut().record(step);
    }

    /// Call when the inverses for a scene no longer hold: it is freed, or something that has no inverse has changed it.
    pub fn forget_history_of(&mut self, index: CollectionIndex) {
        let open = self[index].clone();
        let FileState { saved_revision: saved, path, .. } = open.file.lock().clone();
        let history = self.history.get_mut();
        history.drop_steps_of([index].into());
        for transaction in &mut history.open {
            if let Some(&before) = transaction.step.revisions.get(&index) {
                // A scratch scene that was empty before the transaction leaves nothing to take back.
                transaction.is_partial |= before != 0 || saved != 0 || path.is_some();
                if transaction.step.tied.contains(&index) && saved > before {
                    transaction.lost_scene = Some(open.describe());
                }
                transaction.leave_out(index);
            }
        }
    }

    /// The collections that some step would change or place again.
    pub(super) fn needed_by_history(&self) -> Vec<CollectionIndex> {
        let history = self.history.lock();
        let placed = history.all_steps().flat_map(UndoStep::placed_prefabs).filter_map(|prefab| self.resolve(&prefab));
        history.all_steps().flat_map(UndoStep::collections).chain(placed).collect()
    }

    pub fn check_no_transaction(&self, action: &str) -> Result<()> {
        if let Some(open) = self.history.lock().open.first() {
            fail!(Busy, "cannot {action} while the transaction {:?} is open", open.step.name);
        }
        Ok(())
    }

    /// Takes a step back, and returns the step that takes that back. On failure nothing has changed.
    fn replay(&mut self, step: UndoStep) -> Result<UndoStep> {
        let ((), mut opposite) = Edit::attempt(self, |edit| edit.replay(step.inverses))?;
        for (index, revision) in step.revisions {
            let replaced = std::mem::replace(&mut self.lock_live(index).revision, revision);
            opposite.revisions.entry(index).or_insert(replaced);
        }
        Ok(UndoStep { name: step.name, ..opposite })
    }

    fn change_history(&mut self, change: impl FnOnce(&mut History)) {
        change(self.history.get_mut());
        self.recording = self.history.get_mut().recording();
    }

    fn innermost_transaction(&mut self) -> Result<&mut Transaction> {
        match self.history.get_mut().open.last_mut() {
            Some(transaction) => Ok(transaction),
            None => fail!(NotFound, "no transaction is open"),
        }
    }
}

impl CacheRef {
    pub fn begin(&self, name: &str) {
        self.write(|cache| cache.change_history(|history| history.open.push(Transaction::named(name))));
    }

    /// Brings the open transactions' edits of prefabs to their instances now.
    pub fn propagate(&self) -> Result<()> {
        self.write(Cache::propagate_pending)
    }

    pub fn commit(&self) -> Result<()> {
        self.write(|cache| {
            cache.innermost_transaction()?;
            if cache.history.get_mut().open.len() == 1 {
                cache.propagate_pending()?;
            }
            cache.change_history(History::commit);
            Ok(())
        })
    }

    pub fn roll_back(&self) -> Result<()> {
        self.write(|cache| {
            let transaction = cache.innermost_transaction()?;
            if let Some(scene) = &transaction.lost_scene {
                fail!(Refused, "{scene} was saved and freed with part of the transaction, which can only be committed");
            }
            let step = transaction.step.clone();
            cache.replay(step)?;
            cache.change_history(|history| drop(history.open.pop()));
            Ok(())
        })
    }

    pub fn set_undo_cap(&self, bytes: usize) {
        self.write(|cache| cache.change_history(|history| history.set_cap(bytes)));
    }

    pub fn step(&self, direction: Direction) -> Result<()> {
        let (action, back) = match direction {
            Direction::Undo => ("undo", Direction::Redo),
            Direction::Redo => ("redo", Direction::Undo),
        };
        self.write(|cache| {
            cache.check_no_transaction(action)?;
            let Some(step) = cache.history.get_mut().steps(direction).next().cloned() else {
                fail!(NotFound, "there is nothing to {action}");
            };
            let opposite = cache.replay(step)?;
            cache.history.get_mut().pop(direction);
            cache.history.get_mut().push(back, opposite);
            Ok(())
        })
    }

    pub fn step_count(&self, direction: Direction) -> usize {
        self.read(|cache| cache.history.lock().steps(direction).len())
    }

    /// Index zero is the nearest step.
    pub fn step_name(&self, direction: Direction, index: usize) -> Option<String> {
        self.read(|cache| cache.history.lock().steps(direction).nth(index).map(|step| step.name.clone()))
    }
}

impl CollectionRef {
    /// Leaves a scene out of the history, which drops its steps, or takes it in again.
    pub fn set_undoable(&self, undoable: bool) -> Result<()> {
        if self.open().is_prefab() {
            fail!(WrongType, "{} is not a scene, and only a scene can be left out of undo", self.open().describe());
        }
        self.cache().write(|cache| {
            let history = cache.history.get_mut();
            if undoable {
                history.excluded.remove(&self.index());
            } else {
                history.drop_steps_of([self.index()].into());
                history.excluded.insert(self.index());
            }
            self.open().is_undoable.store(undoable, Ordering::Relaxed);
        });
        Ok(())
    }
}
