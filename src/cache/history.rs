//! The steps that can be undone and redone, and the transactions that are open.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};

use super::UndoStep;
use super::undo_step::Inverse;
use crate::base::{Result, ensure};
use crate::collection::CollectionIndex;
use crate::identity::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Which edits must leave their inverses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recording {
    #[default]
    None,
    /// Those of the collections that are not left out of the history.
    Undoable,
    /// All of them, since a transaction may be rolled back.
    InTransaction,
}

impl Recording {
    #[inline]
    pub(super) fn covers(self, open: &super::OpenCollection) -> bool {
        self == Self::InTransaction || (self == Self::Undoable && open.is_undoable())
    }
}

#[derive(Default)]
pub struct History {
    /// The most bytes that the steps may hold. With zero, none are kept.
    cap: usize,
    bytes: usize,
    /// The steps in each direction with their weights, the nearest last.
    stacks: [VecDeque<(UndoStep, usize)>; 2],
    /// How many inverses the steps have for each collection, so that freeing one without any costs nothing.
    inverse_counts: HashMap<CollectionIndex, usize>,
    /// The scenes that are left out.
    pub excluded: HashSet<CollectionIndex>,
    /// Outermost first.
    pub open: Vec<Transaction>,
}

#[derive(Default)]
pub struct Transaction {
    pub step: UndoStep,
    /// The records whose first state the step has.
    remembered: HashSet<(CollectionIndex, Id)>,
    /// Whether the step has lost its part for a scene, and so cannot be undone.
    pub is_partial: bool,
    /// A scene that was saved and freed after things had moved between it and a prefab. Rolling back would lose them.
    pub lost_scene: Option<String>,
}

impl Transaction {
    pub fn named(name: &str) -> Self {
        Self { step: UndoStep::named(name), ..Self::default() }
    }

    /// Keeps only the first state of a record whose values are edited again and again, as in a drag.
    pub fn take_in(&mut self, mut later: UndoStep) {
        for (collection, mut inverse) in std::mem::take(&mut later.inverses) {
            if let Inverse::Records(changes) = &mut inverse {
                if changes.has_only_values() {
                    changes.retain(|id| !self.remembered.contains(&(collection, id)));
                }
                self.remembered.extend(changes.ids().map(|id| (collection, id)));
            }
            match (self.step.inverses.last_mut(), inverse) {
                (_, Inverse::Records(changes)) if changes.is_empty() => {}
                (Some((same, Inverse::Records(last))), Inverse::Records(changes))
                    if *same == collection && last.can_join(&changes) =>
                {
                    last.join(changes);
                }
                (_, inverse) => self.step.inverses.push((collection, inverse)),
            }
        }
        self.step.append(later);
    }

    pub fn leave_out(&mut self, collection: CollectionIndex) {
        self.step.leave_out(|other| other == collection);
        self.remembered.retain(|(other, _)| *other != collection);
    }
}

impl History {
    pub fn recording(&self) -> Recording {
        match (self.open.is_empty(), self.cap) {
            (false, _) => Recording::InTransaction,
            (true, 0) => Recording::None,
            (true, _) => Recording::Undoable,
        }
    }

    pub fn set_cap(&mut self, cap: usize) {
        self.cap = cap;
        self.trim();
    }

    /// Adds what a call did to the open transaction, or else as a step of its own.
    pub fn record(&mut self, step: UndoStep) {
        match self.open.last_mut() {
            Some(transaction) => transaction.take_in(step),
            None => self.add_step(step, false),
        }
    }

    /// Closes the innermost transaction, and keeps what it did.
    pub fn commit(&mut self) {
        let Some(inner) = self.open.pop() else { return };
        let Some(outer) = self.open.last_mut() else { return self.add_step(inner.step, inner.is_partial) };
        outer.take_in(inner.step);
        outer.is_partial |= inner.is_partial;
        outer.lost_scene = outer.lost_scene.take().or(inner.lost_scene);
    }

    fn add_step(&mut self, mut step: UndoStep, is_partial: bool) {
        let is_partial = is_partial || step.tied.iter().any(|collection| self.excluded.contains(collection));
        if !self.excluded.is_empty() {
            step.leave_out(|collection| self.excluded.contains(&collection));
        }
        if step.is_empty() || self.cap == 0 {
            return;
        }
        while self.pop(Direction::Redo).is_some() {}
        if is_partial {
            self.drop_steps_of(step.collections().collect());
        } else {
            self.push(Direction::Undo, step);
        }
    }

    /// The steps that lie in one direction, the nearest first.
    pub fn steps(&self, direction: Direction) -> impl ExactSizeIterator<Item = &UndoStep> {
        self.stacks[direction as usize].iter().rev().map(|(step, _)| step)
    }

    pub fn all_steps(&self) -> impl Iterator<Item = &UndoStep> {
        let open = self.open.iter().map(|transaction| &transaction.step);
        self.steps(Direction::Undo).chain(self.steps(Direction::Redo)).chain(open)
    }

    pub fn push(&mut self, direction: Direction, step: UndoStep) {
        let weight = step.weight();
        self.bytes += weight;
        for collection in step.collections() {
            *self.inverse_counts.entry(collection).or_default() += 1;
        }
        self.stacks[direction as usize].push_back((step, weight));
        self.trim();
    }

    pub fn pop(&mut self, direction: Direction) -> Option<UndoStep> {
        let nearest = self.stacks[direction as usize].pop_back()?;
        Some(self.discount(nearest))
    }

    fn discount(&mut self, (step, weight): (UndoStep, usize)) -> UndoStep {
        self.bytes -= weight;
        for collection in step.collections() {
            self.inverse_counts.entry(collection).and_replace_entry_with(|_, count| (count > 1).then(|| count - 1));
        }
        step
    }

    /// Drops the steps that lie furthest from the present. While undo is on, the nearest in each direction stays.
    fn trim(&mut self) {
        let kept = usize::from(self.cap > 0);
        while self.bytes > self.cap {
            let stack = self.stacks.iter_mut().find(|stack| stack.len() > kept);
            let Some(furthest) = stack.and_then(VecDeque::pop_front) else { break };
            self.discount(furthest);
        }
    }

    /// Checks what it has counted against its steps.
    pub fn validate(&self) -> Result<()> {
        let (mut bytes, mut inverse_counts) = (0, HashMap::<_, usize>::new());
        for (step, _) in self.stacks.iter().flatten() {
            bytes += step.weight();
            for collection in step.collections() {
                ensure!(!self.excluded.contains(&collection), "no step changes a scene that is left out");
                *inverse_counts.entry(collection).or_default() += 1;
            }
        }
        let kept = usize::from(self.cap > 0);
        ensure!(self.bytes == bytes && self.inverse_counts == inverse_counts, "the history counts its steps");
        ensure!(bytes <= self.cap || self.stacks.iter().all(|it| it.len() <= kept), "the history keeps to its limit");
        Ok(())
    }

    /// Drops every step that changes one of these collections, whole. A step's records are those of its own moment,
    /// so the further steps that share a collection with a dropped one go too, and those that need its prefab.
    pub fn drop_steps_of(&mut self, collections: HashSet<CollectionIndex>) {
        if !collections.iter().any(|collection| self.inverse_counts.contains_key(collection)) {
            return;
        }
        for direction in [Direction::Undo, Direction::Redo] {
            let (mut blocked, mut never_listed) = (collections.clone(), HashSet::new());
            for (step, weight) in std::mem::take(&mut self.stacks[direction as usize]).into_iter().rev() {
                if step.collections().any(|collection| blocked.contains(&collection))
                    || step.placed_prefabs().any(|prefab| never_listed.contains(&prefab.id))
                {
                    blocked.extend(step.collections());
                    never_listed.extend(step.relisted_prefabs());
                    self.discount((step, weight));
                } else {
                    self.stacks[direction as usize].push_front((step, weight));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    fn step(name: &str, collections: &[usize]) -> UndoStep {
        let inverse = Inverse::Listed { id: Uuid::nil(), listed: false };
        let inverses = collections.iter().map(|index| (CollectionIndex::new(*index), inverse.clone())).collect();
        UndoStep { inverses, ..UndoStep::named(name) }
    }

    fn history_of(cap: usize, steps: &[(&str, &[usize])]) -> History {
        let mut history = History { cap, ..History::default() };
        for (name, collections) in steps {
            history.record(step(name, collections));
        }
        history
    }

    fn names(history: &History, direction: Direction) -> String {
        history.validate().unwrap();
        history.steps(direction).map(|step| step.name.as_str()).collect()
    }

    #[test]
    fn the_oldest_steps_make_room_and_the_newest_stays() {
        let mut history = history_of(2 * step("a", &[0]).weight(), &[("a", &[0]), ("b", &[0]), ("c", &[0])]);
        assert_eq!(names(&history, Direction::Undo), "cb");
        history.record(step("d", &[0; 100]));
        assert_eq!(names(&history, Direction::Undo), "d");
        history.set_cap(0);
        assert_eq!(names(&history, Direction::Undo), "");
    }

    #[test]
    fn a_dropped_step_takes_the_earlier_ones_that_it_rests_on() {
        let steps: [(&str, &[usize]); 5] = [("a", &[1]), ("b", &[2]), ("c", &[0, 1]), ("d", &[1]), ("e", &[0])];
        let mut history = history_of(usize::MAX, &steps);
        history.drop_steps_of([CollectionIndex::new(0)].into());
        assert_eq!(names(&history, Direction::Undo), "db");
    }

    #[test]
    fn a_new_step_ends_redo_unless_its_scene_is_left_out() {
        let mut history = history_of(usize::MAX, &[]);
        history.excluded.insert(CollectionIndex::new(1));
        history.push(Direction::Redo, step("a", &[0]));
        history.record(step("b", &[1]));
        assert_eq!([Direction::Undo, Direction::Redo].map(|way| names(&history, way)), ["", "a"]);
        history.record(step("c", &[0, 1]));
        assert_eq!([Direction::Undo, Direction::Redo].map(|way| names(&history, way)), ["c", ""]);
    }
}
