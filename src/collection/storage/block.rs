//! One block: an own thing, or an instance with all its members.

use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::archetypes::Rows;
use super::blocks::Handle;
use super::sources::SourceIndex;
use super::spawns::Spawn;
use crate::collection::MemberIndex;
use crate::collection::hierarchy::order::OrderKey;
use crate::collection::template::{MemberNumber, NUMBER_BITS};
use crate::identity::derive;
use crate::layer::Instance;
use crate::schema::heap::Held;
use crate::schema::{LeafIndex, write_handle};

/// It is kept to one line of a processor's cache, since a game has one for each bullet.
#[derive(Clone)]
pub struct Block {
    pub uuid: Uuid,
    pub(super) serial: u64,
    /// Set it with `Blocks::set_rows`.
    pub(super) rows: Rows,
    pub source: SourceIndex,
    /// Whether its root's parents, all of them present, lead to the top of the collection.
    pub attached: bool,
    /// Whether the layer has ever placed anything under its things. Until then, the template alone gives its tree.
    pub has_placed_children: bool,
    /// Whether it may belong in another archetype by now.
    pub(super) needs_regroup: bool,
    /// Set only while world matrices are being computed.
    pub(super) awaits_world: bool,
    /// Set while it has no record. It is then not found by its UUID either.
    pub(super) spawn: Option<Spawn>,
    pub extra: Option<Box<Extra>>,
}

const _: () = assert!(size_of::<Option<Block>>() <= 64);

/// Structural overrides, pins, aliases and heap values, boxed because most blocks have none.
#[derive(Clone, Default)]
pub struct Extra {
    /// For each member, whether this layer removes it or an ancestor. Empty if it removes none.
    pub absent: Vec<bool>,
    /// The places of the members that this layer has moved.
    pub order_keys: HashMap<MemberIndex, OrderKey>,
    /// The members that have another parent, each with the nearest member that it now lies under.
    pub reparented: HashMap<MemberIndex, MemberIndex>,
    /// Those of them that lie under no member. They count as lying under the root.
    pub left: Vec<MemberIndex>,
    /// Its instance, unless that is its source's plain one.
    pub(super) instance: Option<Arc<Instance>>,
    /// The numbering that its serial's handles follow, if its template has only a root by now. Otherwise zero.
    pub(super) numbering: u64,
    pub(super) aliases: HashMap<MemberNumber, Handle>,
    /// The heap values in the block's rows that the template does not hold.
    pub held: HashMap<(MemberIndex, LeafIndex), Vec<Held>>,
}

impl Block {
    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    pub fn is_absent(&self, index: MemberIndex) -> bool {
        self.extra.as_ref().is_some_and(|extra| extra.absent.get(index.index()) == Some(&true))
    }

    pub fn order_key(&self, index: MemberIndex) -> Option<&OrderKey> {
        self.extra.as_ref()?.order_keys.get(&index)
    }

    pub(super) fn alias(&self, number: MemberNumber) -> Option<Handle> {
        self.extra.as_ref()?.aliases.get(&number).copied()
    }

    /// The handle of a member that has no alias.
    pub(super) fn natural(&self, number: MemberNumber) -> Handle {
        self.serial << NUMBER_BITS | u64::from(number.raw())
    }

    #[inline]
    pub fn handle(&self, number: MemberNumber) -> Handle {
        self.alias(number).unwrap_or(self.natural(number))
    }

    /// Writes at each offset the handle of the member with that number. This loop is the hottest in spawning, so it
    /// looks for aliases only in a block that can have them.
    pub fn bind(&self, references: &[(usize, MemberNumber)], out: &mut [u8]) {
        let mut write = |offset: usize, handle| write_handle(&mut out[offset..offset + size_of::<Handle>()], handle);
        if self.extra.is_none() {
            for (offset, number) in references {
                write(*offset, self.natural(*number));
            }
        } else {
            for (offset, number) in references {
                write(*offset, self.handle(*number));
            }
        }
    }

    /// The UUID that the member with this UUID in the prefab has here, whether or not it exists.
    pub fn map(&self, in_prefab: Uuid) -> Uuid {
        match self.extra.as_ref().and_then(|extra| extra.instance.as_ref()) {
            Some(instance) => instance.ids.map(self.uuid, in_prefab),
            None => derive(self.uuid, in_prefab),
        }
    }

    /// Its rows, if its archetype and the numbers in its handles say all that there is to know about its things.
    #[inline]
    pub(super) fn settled_rows(&self) -> Option<Rows> {
        let has_aliases = self.extra.as_ref().is_some_and(|extra| !extra.aliases.is_empty());
        (!self.needs_regroup && !self.rows.is_guest() && !has_aliases).then_some(self.rows)
    }
}
