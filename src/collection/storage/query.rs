//! Queries: the objects that have some types, as runs of evenly spaced values.

use smallvec::SmallVec;

use super::archetypes::{Archetype, ArchetypeIndex};
use super::query_plan::{Array, Lane, Segment, plan};
use crate::base::{Result, fail, memory};
use crate::collection::{Collection, check_writable};
use crate::schema::{Data, KeptData, Schema, TRANSFORM, WORLD};

/// No run is longer, so that there are enough of them to share out among threads.
pub const LONGEST_RUN: usize = 4096;
/// Runs that take one member from each block cover this many blocks at a time, which the caches can hold.
const TILE: usize = 256;
/// A segment of this many objects is worth a run for each block.
const LONG_SEGMENT: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    Excluded,
}

#[derive(Clone, Copy)]
pub struct Term {
    pub(super) data: KeptData,
    /// Where the data starts in its struct.
    pub(super) offset: usize,
    pub(super) presence: Presence,
    is_written: bool,
}

impl Term {
    pub fn new(data: Data, presence: Presence, is_written: bool) -> Result<Self> {
        if is_written {
            check_writable(data)?;
        }
        if presence == Presence::Excluded && is_written {
            fail!(InvalidArgument, "{data} is excluded, so it cannot be written");
        } else if presence == Presence::Excluded && data.ty.index <= WORLD {
            fail!(InvalidArgument, "every object has {data}, so it cannot be excluded");
        }
        Ok(Self { data: data.kept(), offset: data.range().start, presence, is_written })
    }
}

/// The first of a run's values of one term, and the distance to the next. Null if the run's objects lack the term.
#[derive(Clone, Copy)]
pub struct Strided {
    pub start: *mut u8,
    pub stride: usize,
}

/// The runs of an open query.
#[derive(Default)]
pub struct Runs {
    /// How many objects each has.
    pub counts: Vec<usize>,
    /// For each in turn: the handles of its objects, and then the values of each term.
    pub values: Vec<Strided>,
}

pub struct Query {
    terms: Vec<Term>,
    includes_off: bool,
    /// For each place of an archetype, the ID of the last one there and its plan.
    plans: Vec<(u64, Vec<Segment>)>,
    /// The archetypes that matched when it was last opened.
    matched: Vec<ArchetypeIndex>,
    pub runs: Runs,
}

impl Query {
    pub fn new(terms: Vec<Term>, includes_off: bool) -> Self {
        Self { terms, includes_off, plans: Vec::new(), matched: Vec::new(), runs: Runs::default() }
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    fn given_terms(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.presence != Presence::Excluded)
    }

    fn reads_world(&self) -> bool {
        self.terms.iter().any(|term| term.data.ty == WORLD)
    }
}

impl Runs {
    fn add_archetype(&mut self, archetype: &mut Archetype, segments: &[Segment]) -> Result<()> {
        let blocks = archetype.len();
        if let [only] = segments
            && only.spans_blocks()
        {
            return self.add(&starts(archetype, only), (0, 0), blocks * only.count, |lane| lane.step);
        }
        let lanes: Vec<_> = segments.iter().map(|segment| starts(archetype, segment)).collect();
        for tile in (0..blocks).step_by(TILE).map(|first| first..blocks.min(first + TILE)) {
            for (segment, lanes) in segments.iter().zip(&lanes) {
                if segment.count >= LONG_SEGMENT.min(tile.len()) {
                    tile.clone().try_for_each(|block| self.add(lanes, (block, 0), segment.count, |it| it.step))?;
                } else {
                    let across = |nth| self.add(lanes, (tile.start, nth), tile.len(), |lane| lane.block_size);
                    (0..segment.count).try_for_each(across)?;
                }
            }
        }
        Ok(())
    }

    /// Adds `count` objects, from the `nth` of a segment in one block on.
    fn add(
        &mut self,
        lanes: &[Option<(*mut u8, Lane)>],
        (block, nth): (usize, usize),
        count: usize,
        stride: impl Fn(&Lane) -> usize,
    ) -> Result<()> {
        for first in (0..count).step_by(LONGEST_RUN) {
            memory::push(&mut self.counts, LONGEST_RUN.min(count - first))?;
            for lane in lanes {
                let strided = lane.map_or(Strided { start: std::ptr::null_mut(), stride: 0 }, |(start, lane)| {
                    let offset = block * lane.block_size + nth * lane.step + first * stride(&lane);
                    Strided { start: start.wrapping_add(offset), stride: stride(&lane) }
                });
                memory::push(&mut self.values, strided)?;
            }
        }
        Ok(())
    }
}

/// Each lane of a segment, with the address of its first value in the first block.
fn starts(archetype: &mut Archetype, segment: &Segment) -> SmallVec<[Option<(*mut u8, Lane)>; 4]> {
    let mut start = |lane: Lane| {
        let bytes = match lane.array {
            Array::Handles => archetype.handles.as_mut()?,
            Array::World => &mut archetype.world.as_mut()?.matrices,
            Array::Column(column) => &mut archetype.columns[column].bytes,
        };
        Some((bytes.pointer(lane.offset), lane))
    };
    segment.lanes.iter().map(|lane| start((*lane)?)).collect()
}

impl Collection {
    /// Fills in the runs of a query, which are valid until `close_query`.
    pub fn open_query(&mut self, schema: &Schema, query: &mut Query) -> Result<()> {
        query.terms.iter().try_for_each(|term| term.data.get(schema).map(drop))?;
        self.regroup()?;
        // Matrices stay as they are for as long as anyone may be reading them.
        if query.reads_world() && !self.is_queried(WORLD) {
            self.update_world()?;
        }
        self.match_archetypes(query);
        query.runs.counts.clear();
        query.runs.values.clear();
        for &index in &query.matched {
            self.keep_handles(index)?;
            query.runs.add_archetype(&mut self.archetypes[index], &query.plans[index.index()].1)?;
        }

        self.borrows.queries += 1;
        for term in query.given_terms() {
            self.borrows.by_type.entry(term.data.ty).or_default().queries += 1;
        }
        self.note_query_writes(query, true);
        Ok(())
    }

    pub fn close_query(&mut self, query: &Query) {
        self.note_query_writes(query, false);
        self.borrows.queries -= 1;
        for term in query.given_terms() {
            self.borrows.by_type.entry(term.data.ty).or_default().queries -= 1;
        }
    }

    fn match_archetypes(&self, query: &mut Query) {
        query.matched.clear();
        for (index, archetype) in self.archetypes.iter().filter(|(_, archetype)| archetype.is_awake()) {
            if query.plans.len() <= index.index() {
                query.plans.resize_with(index.index() + 1, Default::default);
            }
            let (id, segments) = &mut query.plans[index.index()];
            if *id != archetype.id {
                let template = &self.blocks.sources[archetype.source].template;
                (*id, *segments) = (archetype.id, plan(archetype, template, &query.terms, query.includes_off));
            }
            if !segments.is_empty() {
                query.matched.push(index);
            }
        }
    }

    /// The host may write at any time between opening and closing, so both note it.
    fn note_query_writes(&mut self, query: &Query, opens: bool) {
        for ty in query.terms.iter().filter(|term| term.is_written).map(|term| term.data.ty) {
            self.forget_bound(ty);
            for index in &query.matched {
                let archetype = &mut self.archetypes[*index];
                for column in archetype.columns.iter_mut().filter(|column| column.ty == ty) {
                    column.has_runtime_writes = true;
                }
                if ty == TRANSFORM {
                    archetype.note_mover(opens);
                }
            }
        }
    }
}
