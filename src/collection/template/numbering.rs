//! The numbers that a prefab gives its members, so that their handles outlast a change of its shape.

use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use uuid::Uuid;

use crate::base::{Result, fail};

/// How many bits of a handle hold a member's number.
pub const NUMBER_BITS: u32 = 23;
pub const MOST_MEMBERS: usize = 1 << NUMBER_BITS;

oxc_index::define_index_type! {
    /// A member's part of a handle. Unlike its `MemberIndex`, it stays the same while the prefab changes.
    pub struct MemberNumber = u32;
}

/// Gives each UUID that a prefab has held since it was loaded a number of its own.
#[derive(Clone)]
pub struct Numbering {
    /// Unique in the process, or zero for a template that has nothing but a root.
    pub(super) id: u64,
    numbers: HashMap<Uuid, MemberNumber>,
}

impl Numbering {
    pub fn new(root: Uuid) -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(1);
        Self { id: ISSUED.fetch_add(1, Ordering::Relaxed), numbers: HashMap::from([(root, MemberNumber::new(0))]) }
    }

    pub(super) fn for_root_alone() -> Self {
        Self { id: 0, numbers: HashMap::new() }
    }

    pub fn known(&self) -> impl ExactSizeIterator<Item = Uuid> {
        self.numbers.keys().copied()
    }

    pub fn check_room(&self, more: usize) -> Result<()> {
        if self.numbers.len() + more > MOST_MEMBERS {
            fail!(
                Limit,
                "a prefab can hold {MOST_MEMBERS} objects and components, counting those it has lost since it was loaded"
            );
        }
        Ok(())
    }

    pub(super) fn number(&mut self, uuid: Uuid) -> MemberNumber {
        let next = MemberNumber::new(self.numbers.len());
        *self.numbers.entry(uuid).or_insert(next)
    }
}
