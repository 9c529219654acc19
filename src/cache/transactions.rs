//! Transactions, undo and redo. All of them replay the inverses that the edit path returns.

use std::sync::atomic::Ordering;

use super::{Cache, CacheRef, Direction, Edit, Inverse, UndoStep, post_order};
use crate::base::{Result, fail};
use crate::cache::history::History;
use crate::collection::TouchedTypes;

impl Cache {
    /// Brings everything up to date with the prefab edits of the open transaction.
    pub(crate) fn propagate_deferred(&mut self) -> Result<()> {
        let pending = self.deferred.clone();
        if pending.is_empty() {
            return Ok(());
        }
        // Each edit checked for views when it was made, but one may have been opened since.
        if self.open_views.load(Ordering::Relaxed) > 0 {
            for slot in self.with_dependents(&pending).into_iter().flat_map(|slot| self.users(slot)) {
                self.entries[slot].collection.lock().check_not_busy(&self.schema, &TouchedTypes::All)?;
            }
        }
        let mut edit = Edit { cache: self, log: Vec::new(), pending };
        edit.propagate()?;
        let log = edit.finish();
        self.deferred.clear();
        self.history.get_mut().record(UndoStep { name: String::new(), log });
        Ok(())
    }

    /// Whether an edit of this entry could read a prefab that has changes waiting.
    pub(crate) fn uses_deferred(&self, slot: usize) -> bool {
        let waiting = &self.deferred;
        let others = |used: &usize| *used != slot && waiting.contains(used);
        !waiting.is_empty() && post_order([slot], |slot| self.dependencies(slot)).iter().any(others)
    }

    /// Takes a step back, and returns the step that takes that back. On failure nothing has changed.
    fn replay(&mut self, step: UndoStep) -> Result<UndoStep> {
        let pending = self.deferred.clone();
        let state = |inverse: &Inverse| match inverse {
            Inverse::State { slot, edits } => Some((*slot, *edits)),
            _ => None,
        };
        let states: Vec<(usize, u64)> = step.log.iter().rev().filter_map(state).collect();
        let ((), log) = Edit::attempt(self, |edit| {
            edit.pending = pending;
            edit.replay(step.log)
        })?;
        for (slot, edits) in states {
            self.entries[slot].edits.store(edits, Ordering::Relaxed);
        }
        self.deferred.clear();
        Ok(UndoStep { name: step.name, log })
    }

    fn change_history(&mut self, change: impl FnOnce(&mut History)) {
        change(self.history.get_mut());
        self.is_recording = self.history.get_mut().is_recording();
    }

    fn check_no_transaction(&mut self, action: &str) -> Result<()> {
        if let Some(open) = self.history.get_mut().open.first() {
            fail!(Busy, "cannot {action} while the transaction {:?} is open", open.name);
        }
        Ok(())
    }

    fn innermost_transaction(&mut self) -> Result<&mut UndoStep> {
        match self.history.get_mut().open.last_mut() {
            Some(step) => Ok(step),
            None => fail!(NotFound, "no transaction is open"),
        }
    }
}

impl CacheRef {
    pub fn begin(&self, name: &str) {
        let step = UndoStep { name: name.into(), log: Vec::new() };
        self.write(|cache| cache.change_history(|history| history.open.push(step)));
    }

    pub fn commit(&self) -> Result<()> {
        self.write(|cache| {
            cache.innermost_transaction()?;
            if cache.history.get_mut().open.len() == 1 {
                cache.propagate_deferred()?;
            }
            cache.change_history(|history| {
                let step = history.open.pop().unwrap_or_default();
                history.record(step);
            });
            Ok(())
        })
    }

    pub fn roll_back(&self) -> Result<()> {
        self.write(|cache| {
            let step = cache.innermost_transaction()?.clone();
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
