//! The order of everything that a layer places itself: own things, instances, and the members that it moves.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::siblings::{Sibling, Siblings};
use crate::base::pool::Slot;
use crate::base::{Result, ensure};
use crate::identity::Id;
pub use crate::layer::TOP;
use crate::layer::{Anchor, Position, Record};

/// Where the layer places a thing: under which parent, and where among its siblings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OrderKey {
    pub parent: Id,
    pub is_component: bool,
    pub position: Position,
    /// Also breaks ties, as when two branches append.
    pub id: Id,
}

impl OrderKey {
    pub fn of_own(uuid: Uuid, record: &Record) -> Self {
        let (parent, position) = (record.parent_id().unwrap_or(TOP), record.position.unwrap_or_default());
        Self { parent, is_component: record.ty.is_some(), position, id: Id::own(uuid) }
    }

    fn group(&self) -> Group {
        Group::new(self.parent, self.is_component, self.position.anchor)
    }
}

/// The parent and anchor of siblings that their ranks order. The parent is held as numbers, which compare faster.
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

/// Every placed thing, in order, with the slot of its block. Its parent need not exist.
#[derive(Clone, Default)]
pub struct SiblingOrder(BTreeMap<Group, Siblings>);

impl SiblingOrder {
    pub fn insert(&mut self, key: OrderKey, slot: Slot) {
        self.0.entry(key.group()).or_default().insert(Sibling { rank: key.position.rank, id: key.id, slot });
    }

    pub fn remove(&mut self, key: &OrderKey) {
        let Some(siblings) = self.0.get_mut(&key.group()) else { return };
        siblings.remove(key.position.rank, key.id);
        if siblings.is_empty() {
            self.0.remove(&key.group());
        }
    }

    /// The things placed under one parent, anchor by anchor.
    pub fn under(&self, parent: Id, is_component: bool) -> impl Iterator<Item = (Anchor, &Siblings)> {
        let last = Group::new(parent, is_component, Anchor::End);
        let from_first = self.0.range(Group { anchor: Anchor::Start, ..last }..);
        from_first.take_while(move |(group, _)| **group <= last).map(|(group, siblings)| (group.anchor, siblings))
    }

    pub fn at(&self, parent: Id, is_component: bool, anchor: Anchor) -> Option<&Siblings> {
        self.0.get(&Group::new(parent, is_component, anchor))
    }

    fn groups_of(&self, owner: Uuid) -> impl Iterator<Item = (&Group, &Siblings)> {
        let first = Group::new(Id::own(owner), false, Anchor::Start);
        self.0.range(first..).take_while(move |(group, _)| group.owner == first.owner)
    }

    /// The things placed under an owner or any of its members, with the parent of each.
    pub fn placed_under(&self, owner: Uuid) -> impl Iterator<Item = (Id, &Sibling)> {
        self.groups_of(owner).flat_map(|(group, siblings)| siblings.iter().map(|sibling| (group.parent(), sibling)))
    }

    /// The parent of each group of siblings under an owner or its members, and whether they are components.
    pub fn groups_under(&self, owner: Uuid) -> impl Iterator<Item = (Id, bool)> {
        self.groups_of(owner).map(|(group, _)| (group.parent(), group.is_component))
    }

    /// The blocks of the objects that are placed under an owner or its members.
    pub fn objects_under(&self, owner: Uuid) -> impl Iterator<Item = Slot> {
        let groups = self.groups_of(owner).filter(|(group, _)| !group.is_component);
        groups.flat_map(|(_, siblings)| siblings.iter().map(|sibling| sibling.slot))
    }

    /// Checks that it holds these keys, each with its slot, and no others.
    pub fn validate(&self, expected: &[(OrderKey, Slot)]) -> Result<()> {
        for siblings in self.0.values() {
            ensure!(!siblings.is_empty(), "no group of siblings is empty");
            siblings.validate()?;
        }
        for (key, slot) in expected {
            let found = self.0.get(&key.group()).and_then(|group| group.split(key.position.rank, key.id).1.next());
            let found = found.map(|sibling| (sibling.rank, sibling.id, sibling.slot));
            ensure!(found == Some((key.position.rank, key.id, *slot)), "{} is in the sibling order", key.id);
        }
        let count: usize = self.0.values().map(|siblings| siblings.iter().count()).sum();
        ensure!(count == expected.len(), "the sibling order has nothing that is gone");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWNER: Uuid = Uuid::from_u128(1);
    const MEMBER: Id = Id::member(OWNER, Uuid::from_u128(2));

    fn filled() -> (SiblingOrder, Vec<(OrderKey, Slot)>) {
        let places = [
            (Id::own(OWNER), false, Anchor::End, 1.0),
            (Id::own(OWNER), false, Anchor::End, -1.0),
            (Id::own(OWNER), false, Anchor::After(MEMBER.member), 5.0),
            (Id::own(OWNER), false, Anchor::Start, 9.0),
            (Id::own(OWNER), true, Anchor::End, 0.0),
            (MEMBER, false, Anchor::End, 0.0),
            (TOP, false, Anchor::End, 0.0),
            (Id::own(Uuid::from_u128(2)), false, Anchor::Start, 0.0),
        ];
        let (mut order, mut keys) = (SiblingOrder::default(), Vec::new());
        for (slot, (parent, is_component, anchor, rank)) in places.into_iter().enumerate() {
            let id = Id::own(Uuid::from_u128(100 + slot as u128));
            let key = OrderKey { parent, is_component, position: Position { anchor, rank }, id };
            order.insert(key, Slot::new(slot));
            keys.push((key, Slot::new(slot)));
        }
        (order, keys)
    }

    #[test]
    fn children_come_by_anchor_then_rank_and_apart_from_components() {
        let (order, _) = filled();
        let under = |is_component| {
            let siblings = order.under(Id::own(OWNER), is_component).flat_map(|(_, siblings)| siblings.iter());
            siblings.map(|sibling| sibling.slot.index()).collect::<Vec<_>>()
        };
        assert_eq!((under(false), under(true)), (vec![3, 2, 1, 0], vec![4]));
        let all: Vec<_> = order.placed_under(OWNER).map(|(_, sibling)| sibling.slot.index()).collect();
        assert_eq!(all, [3, 2, 1, 0, 4, 5]);
    }

    #[test]
    fn a_removed_key_leaves_nothing_behind() {
        let (mut order, mut keys) = filled();
        while let Some((key, _)) = keys.pop() {
            assert!(order.validate(&keys).is_err());
            order.remove(&key);
            order.validate(&keys).unwrap();
        }
        assert!(order.0.is_empty());
    }
}
