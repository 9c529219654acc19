//! The order of everything that a layer places itself: own things, instances, and the members that it moves.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::siblings::{Sibling, Siblings};
use crate::identity::Id;
use crate::layer::{Anchor, Position, Record};

/// The parent of the collection's roots.
pub const TOP: Id = Id::own(Uuid::nil());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    pub parent: Id,
    pub is_component: bool,
    pub position: Position,
    /// Also breaks ties, as when two branches append.
    pub id: Id,
}

impl Seat {
    pub fn of_own(uuid: Uuid, record: &Record) -> Self {
        let (parent, position) = (record.parent_id().unwrap_or(TOP), record.position.unwrap_or_default());
        Self { parent, is_component: record.ty.is_some(), position, id: Id::own(uuid) }
    }

    fn group(&self) -> Group {
        Group::new(self.parent, self.is_component, self.position.anchor)
    }
}

/// What the seats that are ordered by rank have in common. The parent is held as numbers, which compare faster.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    owner: u128,
    member: u128,
    is_component: bool,
    anchor: Anchor,
}

impl Group {
    fn new(parent: Id, is_component: bool, anchor: Anchor) -> Self {
        Self { owner: parent.owner.as_u128(), member: parent.member.as_u128(), is_component, anchor }
    }

    fn parent(&self) -> Id {
        Id::member(Uuid::from_u128(self.owner), Uuid::from_u128(self.member))
    }
}

/// Each seat with the slot of its block. The parent need not exist.
#[derive(Default)]
pub struct Seats(BTreeMap<Group, Siblings>);

impl Seats {
    pub fn insert(&mut self, seat: Seat, slot: u32) {
        self.0.entry(seat.group()).or_default().insert(Sibling { rank: seat.position.rank, id: seat.id, slot });
    }

    pub fn remove(&mut self, seat: &Seat) {
        let Some(siblings) = self.0.get_mut(&seat.group()) else { return };
        siblings.remove(seat.position.rank, seat.id);
        if siblings.is_empty() {
            self.0.remove(&seat.group());
        }
    }

    /// The seats under one parent, anchor by anchor.
    pub fn under(&self, parent: Id, is_component: bool) -> impl Iterator<Item = (Anchor, &Siblings)> {
        let last = Group::new(parent, is_component, Anchor::End);
        let from_first = self.0.range(Group { anchor: Anchor::Start, ..last }..);
        from_first.take_while(move |(group, _)| **group <= last).map(|(group, siblings)| (group.anchor, siblings))
    }

    pub fn at(&self, parent: Id, is_component: bool, anchor: Anchor) -> Option<&Siblings> {
        self.0.get(&Group::new(parent, is_component, anchor))
    }

    /// The seats under an owner or any of its members, with the parent of each.
    pub fn hosted_by(&self, owner: Uuid) -> impl Iterator<Item = (Id, &Sibling)> {
        let first = Group::new(Id::own(owner), false, Anchor::Start);
        let groups = self.0.range(first..).take_while(move |(group, _)| group.owner == first.owner);
        groups.flat_map(|(group, siblings)| siblings.iter().map(|sibling| (group.parent(), sibling)))
    }
}
