//! The tree of a template's members.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;
use oxc_index::IndexVec;
use uuid::Uuid;

use super::{Interface, MemberNumber, RowIndex, TableIndex};
use crate::base::{Result, ensure};
use crate::schema::TypeTag;

oxc_index::define_index_type! {
    /// The place of a member in its template. A change of the prefab's shape moves it.
    pub struct MemberIndex = u32;
}

/// The index of an instance's root, and of an own thing in its template of one member.
pub const ROOT: MemberIndex = MemberIndex::new(0);

/// The part of a template that no edit of a value changes.
#[derive(Default)]
pub struct Shape {
    /// `None` for the one-member templates of own things and placeholders.
    pub prefab: Option<Uuid>,
    /// Which `Numbering` the members' numbers come from.
    pub numbering: u64,
    /// Depth first, the root first, and each object's components before its children.
    pub members: IndexVec<MemberIndex, Member>,
    pub objects: usize,
    /// Whether a prefab inside it is missing, so that it has members that nobody can list.
    pub incomplete: bool,
    /// Sorted. Most prefabs have none.
    pub former_uuids: Vec<FormerUuids>,
    /// The members that come from a prefab which stands in for another by its key.
    pub borrowed: Vec<Uuid>,
    pub interface: Interface,
    pub(super) by_uuid: HashMap<Uuid, MemberIndex>,
    pub(super) by_number: IndexVec<MemberNumber, Option<MemberIndex>>,
}

/// The UUIDs that a member of a nested instance would have, had that instance not been applied to the prefab.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct FormerUuids {
    pub instance: Uuid,
    pub member: Uuid,
    /// The last is the one from before the latest apply.
    pub uuids: Vec<Uuid>,
}

#[derive(PartialEq)]
pub struct Member {
    /// Its UUID in the prefab.
    pub uuid: Uuid,
    pub number: MemberNumber,
    pub parent: MemberIndex,
    /// The index after its last descendant.
    pub end: MemberIndex,
    /// The root of its innermost instance, which no edit moves it out of. A move that is older than that instance may.
    pub scope: MemberIndex,
    /// Set for a component.
    pub tag: Option<Arc<TypeTag>>,
    /// The table that holds its row; `None` if its type is unknown. An object has the same row in the first two.
    pub table: Option<TableIndex>,
    pub row: RowIndex,
}

impl Shape {
    pub fn index_of(&self, uuid: Uuid) -> Option<MemberIndex> {
        self.by_uuid.get(&uuid).copied()
    }

    pub fn index_of_number(&self, number: MemberNumber) -> Option<MemberIndex> {
        *self.by_number.get(number)?
    }

    /// The component or child object of the same parent that comes just before a member other than the root.
    pub fn previous(&self, index: MemberIndex) -> Option<&Member> {
        let parent = self.members[index].parent;
        let climb = std::iter::successors(Some(index - 1), |above| Some(self.members[*above].parent));
        let mut earlier = climb.take_while(|above| *above != parent).map(|above| &self.members[above]);
        earlier.find(|member| member.parent == parent)
    }

    /// The next child of the same parent before or after a member: a component for a component, else an object.
    pub fn sibling(&self, index: MemberIndex, is_later: bool) -> Option<MemberIndex> {
        let member = &self.members[index];
        let found = match is_later {
            true => Some(member.end).filter(|next| *next < self.members[member.parent].end),
            false => self.index_of(self.previous(index)?.uuid),
        };
        found.filter(|it| self.members[*it].tag.is_some() == member.tag.is_some())
    }

    /// Whether a member is part of the nested instance with this root, and not an addition to that.
    pub fn belongs_to(&self, index: MemberIndex, root: MemberIndex) -> bool {
        let outer = |it: &MemberIndex| (*it != ROOT).then(|| self.members[*it].scope);
        std::iter::successors(Some(index), outer).any(|scope| scope == root)
    }

    /// The components and child objects of a member, in order.
    pub fn below(&self, index: MemberIndex) -> impl Iterator<Item = MemberIndex> {
        let end = self.members[index].end;
        let within = move |child: MemberIndex| (child < end).then_some(child);
        std::iter::successors(within(index + 1), move |child| within(self.members[*child].end))
    }

    /// A member and its descendants.
    pub fn subtree(&self, index: MemberIndex) -> Range<MemberIndex> {
        index..self.members[index].end
    }

    pub fn validate(&self) -> Result<()> {
        let counts = [self.by_uuid.len(), self.by_number.iter().flatten().count(), self.members[ROOT].end.index()];
        ensure!(counts == [self.members.len(); 3], "the root and each index cover all members");
        ensure!(self.objects == self.members.iter().filter(|it| it.tag.is_none()).count(), "the objects are counted");
        for (index, Member { uuid, number, parent, end, scope, .. }) in self.members.iter_enumerated() {
            ensure!(self.index_of(*uuid) == Some(index), "member {uuid} is found by its UUID");
            ensure!(self.index_of_number(*number) == Some(index), "member {uuid} is found by its number");
            ensure!(*scope <= index, "member {uuid} comes after the root of its innermost instance");
            ensure!(index < *end && *end <= self.members[*parent].end, "member {uuid} ends within its parent");
            ensure!(
                self.below(index).all(|child| self.members[child].parent == index),
                "member {uuid} is its children's parent"
            );
        }
        Ok(())
    }
}
