//! Versions of one file side by side: what changed, and three-way merging. Neither needs types or prefabs.
//!
//! | Term | Meaning |
//! |---|---|
//! | Base, ours, theirs | The common ancestor, and the two branches |
//! | Conflict | Both sides changed one thing differently. Ours stands, but an edit outlives a deletion |
//! | Taker, worker | The side that deleted or restructured a thing, and the side that still worked on it |

mod choices;
mod deletions;
mod diff;
mod fields;
mod lists;
mod loops;
mod names;
mod records;
mod three_way;
mod types;

pub use choices::{Side, merge_choosing, merge_over_several};
pub use diff::{Change, ChangeKind, diff};
pub use names::Names;
pub use three_way::{Conflict, ConflictKind, merge};
pub use types::merge_types;

/// One part of a file in the common ancestor and on both branches.
#[derive(Clone, Copy)]
struct Three<T> {
    base: T,
    ours: T,
    theirs: T,
}

impl<T> Three<T> {
    fn map<U>(self, mut map: impl FnMut(T) -> U) -> Three<U> {
        Three { base: map(self.base), ours: map(self.ours), theirs: map(self.theirs) }
    }

    fn as_ref(&self) -> Three<&T> {
        Three { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    fn all(self) -> [T; 3] {
        [self.base, self.ours, self.theirs]
    }

    /// The side that changed it, or `None` if both did, differently.
    fn pick(self) -> Option<T>
    where
        T: PartialEq,
    {
        if self.theirs == self.base || self.theirs == self.ours {
            Some(self.ours)
        } else if self.ours == self.base {
            Some(self.theirs)
        } else {
            None
        }
    }
}
