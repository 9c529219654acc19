//! Which objects of an archetype a query matches, and where their data lies. It is the same in each block, so it is
//! worked out once.

use smallvec::SmallVec;

use super::archetypes::Archetype;
use super::columns::ColumnIndex;
use super::query::{Presence, Term};
use crate::collection::{Handle, MemberIndex, TRANSFORMS, Template};
use crate::schema::{TypeIndex, WORLD};

/// An array of an archetype that has the same number of bytes for each block.
#[derive(Clone, Copy, PartialEq)]
pub enum Array {
    Handles,
    World,
    Column(ColumnIndex),
}

/// Evenly spaced values in each block's part of an array.
#[derive(Clone, Copy)]
pub struct Lane {
    pub array: Array,
    pub block_size: usize,
    /// Where the first is in a block's part.
    pub offset: usize,
    pub step: usize,
}

/// Matching objects of a block whose values are all evenly spaced.
pub struct Segment {
    pub count: usize,
    /// The objects' handles, and then each term. `None` for a term that gives them nothing.
    pub lanes: SmallVec<[Option<Lane>; 4]>,
}

impl Segment {
    /// Takes in the next matching object, if its values are where the spacing would put them.
    fn extend(&mut self, next: &Segment) -> bool {
        let follows = |(own, next): (&Option<Lane>, &Option<Lane>)| match (own, next) {
            (Some(own), Some(next)) if own.array != next.array || next.offset < own.offset => false,
            (Some(own), Some(next)) => self.count == 1 || next.offset == own.offset + self.count * own.step,
            _ => own.is_none() && next.is_none(),
        };
        if !self.lanes.iter().zip(&next.lanes).all(follows) {
            return false;
        }
        for (own, next) in self.lanes.iter_mut().flatten().zip(next.lanes.iter().flatten()) {
            own.step = (next.offset - own.offset) / self.count;
        }
        self.count += 1;
        true
    }

    /// Whether the spacing carries on into the next block.
    pub fn spans_blocks(&self) -> bool {
        self.lanes.iter().flatten().all(|lane| self.count * lane.step == lane.block_size)
    }
}

/// The matching objects of one block, in order.
pub fn plan(archetype: &Archetype, template: &Template, terms: &[Term], includes_off: bool) -> Vec<Segment> {
    let has_column = |ty| ty == WORLD || archetype.columns.iter().any(|column| column.ty == ty);
    let mut segments: Vec<Segment> = Vec::new();
    if !terms.iter().all(|term| term.presence != Presence::Required || has_column(term.data.ty)) {
        return segments;
    }
    let objects = template.tables[TRANSFORMS].members.iter().copied();
    let seen = objects.filter(|it| !archetype.signature.is_absent(*it) && (includes_off || !archetype.is_off(*it)));
    for one in seen.filter_map(|object| segment_of(archetype, template, terms, object)) {
        if !segments.last_mut().is_some_and(|last| last.extend(&one)) {
            segments.push(one);
        }
    }
    segments
}

/// One object as a segment, if it matches.
fn segment_of(archetype: &Archetype, template: &Template, terms: &[Term], object: MemberIndex) -> Option<Segment> {
    let row = template.shape.members[object].row.index();
    let mut lanes = SmallVec::new();
    lanes.push(Some(object_lane(archetype, Array::Handles, size_of::<Handle>(), row)));
    for term in terms {
        let lane = lane_of(archetype, template, object, term.data.ty);
        match term.presence {
            Presence::Required if lane.is_none() => return None,
            Presence::Excluded if lane.is_some() => return None,
            _ => lanes.push(lane.map(|lane| Lane { offset: lane.offset + term.offset, ..lane })),
        }
    }
    Some(Segment { count: 1, lanes })
}

/// A lane in an array that has a value for each object.
fn object_lane(archetype: &Archetype, array: Array, size: usize, row: usize) -> Lane {
    let block_size = archetype.objects * size;
    Lane { array, block_size, offset: row * size, step: block_size }
}

fn lane_of(archetype: &Archetype, template: &Template, object: MemberIndex, ty: TypeIndex) -> Option<Lane> {
    if ty == WORLD {
        let row = template.shape.members[object].row.index();
        return Some(object_lane(archetype, Array::World, size_of::<glam::Mat4>(), row));
    }
    let (column, row) = archetype.signature.cell(template, object, ty)?;
    let (block_size, row_size) = (archetype.columns[column].block_size, archetype.columns[column].row_size);
    Some(Lane { array: Array::Column(column), block_size, offset: row.index() * row_size, step: block_size })
}
