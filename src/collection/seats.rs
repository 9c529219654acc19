//! The order of everything that a layer places itself: own things, instances, and the members that it moves.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::collections::btree_map::Range;

use uuid::Uuid;

use crate::identity::Id;
use crate::layer::{Anchor, Position, Record};

/// The parent of the collection's roots.
pub const TOP: Id = Id::own(Uuid::nil());
const LAST: Id = Id::member(Uuid::max(), Uuid::max());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    pub parent: Id,
    pub is_component: bool,
    pub position: Position,
    /// Also breaks ties, as when two branches append.
    pub id: Id,
}

/// Field by field. Most comparisons are of siblings, and testing IDs for equality is cheaper than ordering them.
impl Ord for Seat {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.parent != other.parent {
            return self.parent.cmp(&other.parent);
        }
        self.is_component
            .cmp(&other.is_component)
            .then_with(|| self.position.cmp(&other.position))
            .then_with(|| self.id.cmp(&other.id))
    }
}

impl PartialOrd for Seat {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Seat {
    pub fn of_own(uuid: Uuid, record: &Record) -> Self {
        let (parent, position) = (record.parent_id().unwrap_or(TOP), record.position.unwrap_or_default());
        Self { parent, is_component: record.ty.is_some(), position, id: Id::own(uuid) }
    }

    fn lowest(parent: Id, is_component: bool, anchor: Anchor) -> Self {
        Self { parent, is_component, position: Position { anchor, rank: f64::NEG_INFINITY }, id: TOP }
    }

    fn highest(parent: Id, is_component: bool, anchor: Anchor) -> Self {
        Self { parent, is_component, position: Position { anchor, rank: f64::INFINITY }, id: LAST }
    }
}

/// Each seat with the slot of its block. The parent need not exist.
#[derive(Default)]
pub struct Seats(pub BTreeMap<Seat, u32>);

impl Seats {
    pub fn under(&self, parent: Id, is_component: bool) -> Range<'_, Seat, u32> {
        self.0
            .range(Seat::lowest(parent, is_component, Anchor::Start)..=Seat::highest(parent, is_component, Anchor::End))
    }

    /// The last seat with this anchor. A range with one bound takes half the searching.
    pub fn last_at(&self, parent: Id, is_component: bool, anchor: Anchor) -> Option<&Seat> {
        let (last, _) = self.0.range(..=Seat::highest(parent, is_component, anchor)).next_back()?;
        (*last >= Seat::lowest(parent, is_component, anchor)).then_some(last)
    }

    /// The seats under an owner or any of its members.
    pub fn hosted_by(&self, owner: Uuid) -> impl Iterator<Item = (&Seat, &u32)> {
        self.0
            .range(Seat::lowest(Id::own(owner), false, Anchor::Start)..)
            .take_while(move |(seat, _)| seat.parent.owner == owner)
    }

    /// The seats with the same anchor: those before `seat`, and those from it on.
    pub fn around(&self, seat: Seat) -> (Range<'_, Seat, u32>, Range<'_, Seat, u32>) {
        let Seat { parent, is_component, position: Position { anchor, .. }, .. } = seat;
        (
            self.0.range(Seat::lowest(parent, is_component, anchor)..seat),
            self.0.range(seat..=Seat::highest(parent, is_component, anchor)),
        )
    }
}
