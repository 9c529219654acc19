//! What is said of the faults that a document is forgiven.

use crate::base::{Entry, Report};

/// Keeps the first warnings and counts the rest, since a file can repeat one fault for every node.
#[derive(Default)]
pub(crate) struct Warnings {
    kept: Report,
    dropped: usize,
}

impl Warnings {
    const MOST: usize = 100;

    pub fn add(&mut self, message: impl std::fmt::Display) {
        if self.kept.len() < Self::MOST {
            self.kept.push(Entry::warning(message.to_string()));
        } else {
            self.dropped += 1;
        }
    }

    pub fn finish(mut self) -> Report {
        if self.dropped > 0 {
            self.kept.push(Entry::warning(format!("{} more warnings are not listed", self.dropped)));
        }
        self.kept
    }
}
