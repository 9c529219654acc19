//! The steps that can be undone and redone, and the transaction that is open.

use std::collections::VecDeque;

use super::Inverse;
use crate::identity::PrefabRef;

/// What takes back one call or transaction, in the order that it was done.
#[derive(Clone, Default)]
pub struct UndoStep {
    pub name: String,
    pub log: Vec<Inverse>,
}

#[derive(Default)]
pub struct History {
    /// The most bytes that the steps may hold. With zero, none are kept.
    cap: usize,
    bytes: usize,
    /// Each with its size, the next to undo last.
    done: VecDeque<(UndoStep, usize)>,
    undone: VecDeque<(UndoStep, usize)>,
    /// The open transactions, outermost first.
    pub open: Vec<UndoStep>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

impl History {
    pub fn is_recording(&self) -> bool {
        self.cap > 0 || !self.open.is_empty()
    }

    pub fn set_cap(&mut self, cap: usize) {
        self.cap = cap;
        self.trim();
    }

    /// Adds what a call did to the open transaction, or else as a step of its own.
    pub fn record(&mut self, step: UndoStep) {
        if let Some(transaction) = self.open.last_mut() {
            transaction.log.extend(step.log);
        } else if !step.log.is_empty() {
            self.bytes -= self.undone.drain(..).map(|(_, bytes)| bytes).sum::<usize>();
            self.push(Direction::Undo, step);
        }
    }

    fn stack(&mut self, direction: Direction) -> &mut VecDeque<(UndoStep, usize)> {
        if direction == Direction::Undo { &mut self.done } else { &mut self.undone }
    }

    /// The steps that lie in one direction, the nearest first.
    pub fn steps(&self, direction: Direction) -> impl ExactSizeIterator<Item = &UndoStep> {
        (if direction == Direction::Undo { &self.done } else { &self.undone }).iter().rev().map(|(step, _)| step)
    }

    pub fn push(&mut self, direction: Direction, step: UndoStep) {
        let bytes = size_of::<UndoStep>() + step.name.len() + step.log.iter().map(Inverse::weight).sum::<usize>();
        self.bytes += bytes;
        self.stack(direction).push_back((step, bytes));
        self.trim();
    }

    pub fn pop(&mut self, direction: Direction) {
        self.bytes -= self.stack(direction).pop_back().map_or(0, |(_, bytes)| bytes);
    }

    /// Drops the steps that lie furthest from the present.
    fn trim(&mut self) {
        while self.bytes > self.cap {
            let Some((_, bytes)) = self.done.pop_front().or_else(|| self.undone.pop_front()) else { break };
            self.bytes -= bytes;
        }
    }

    /// Drops what the steps would do to one entry.
    pub fn forget(&mut self, slot: usize) {
        for step in &mut self.open {
            step.log.retain(|inverse| inverse.slot() != slot);
        }
        for direction in [Direction::Undo, Direction::Redo] {
            let steps = std::mem::take(self.stack(direction));
            self.bytes -= steps.iter().map(|(_, bytes)| bytes).sum::<usize>();
            for (mut step, _) in steps {
                step.log.retain(|inverse| inverse.slot() != slot);
                if !step.log.is_empty() {
                    self.push(direction, step);
                }
            }
        }
    }

    pub fn inverses(&self) -> impl Iterator<Item = &Inverse> {
        self.steps(Direction::Undo).chain(self.steps(Direction::Redo)).chain(&self.open).flat_map(|step| &step.log)
    }

    /// The prefabs that some step would place again.
    pub fn prefabs(&self) -> impl Iterator<Item = &PrefabRef> {
        self.inverses().flat_map(Inverse::records).filter_map(|record| Some(&record.instance.as_ref()?.prefab))
    }
}
