//! The one check that comes before rows move or are rewritten: for open views, the limits and the system's memory.
//! Each way into the storage that moves or rewrites rows takes an `Admitted`, which only this file can make.

use smallvec::SmallVec;

use super::archetypes::ArchetypeIndex;
use super::sources::SourceIndex;
use crate::base::{Result, Size, fail, memory};
use crate::collection::{Collection, Env, Handle, Template};
use crate::layer::{Record, Unit};
use crate::schema::{Kind, Schema, TypeIndex};

/// The types whose rows a change would rewrite.
#[derive(Clone, Debug)]
pub enum TouchedTypes {
    /// A change of structure may move any row.
    All,
    Only(SmallVec<[TypeIndex; 4]>),
}

impl Default for TouchedTypes {
    fn default() -> Self {
        Self::Only(SmallVec::new())
    }
}

impl TouchedTypes {
    pub fn includes(&self, ty: TypeIndex) -> bool {
        match self {
            Self::All => true,
            Self::Only(types) => types.contains(&ty),
        }
    }

    pub fn add(&mut self, other: &TouchedTypes) {
        let (Self::Only(types), Self::Only(more)) = (&mut *self, other) else { return *self = Self::All };
        for ty in more {
            if !types.contains(ty) {
                types.push(*ty);
            }
        }
    }
}

/// The new blocks of one template.
pub struct Arrivals<'a> {
    pub template: &'a Template,
    /// The source that they join, if there is one yet.
    pub source: Option<SourceIndex>,
    pub count: usize,
}

/// What a change asks of the storage.
pub struct Demand<'a> {
    pub touched: TouchedTypes,
    pub blocks: SmallVec<[Arrivals<'a>; 1]>,
    /// What the new records count towards the limit on bytes.
    pub record_bytes: u64,
    /// The blocks and records that go.
    pub freed: Size,
}

impl Demand<'_> {
    pub fn new(touched: TouchedTypes) -> Self {
        Self { touched, blocks: SmallVec::new(), record_bytes: 0, freed: Size::default() }
    }
}

/// Proof that a change has passed the check.
pub struct Admitted(());

/// What a record counts towards the limit on bytes: itself, and the heap values that its fields become.
pub fn record_bytes(schema: &Schema, record: &Record) -> u64 {
    let ty = record.ty.as_ref().filter(|_| !record.fields.is_empty()).and_then(|tag| schema.component(&tag.name).ok());
    let encoded = record.fields.iter().filter_map(|(key, value)| {
        let leaf = ty?.leaves.get(ty?.leaf(&key.path)?).filter(|leaf| leaf.holds_heap_values())?;
        let element = match (&key.unit, &leaf.kind) {
            (Unit::Added(_), Kind::List(element)) => schema.size_of(element) as u64,
            _ => 0,
        };
        Some(element + schema.heap_bytes(key.unit.kind_within(Some(&leaf.kind)), value))
    });
    record.weight() as u64 + encoded.sum::<u64>()
}

impl Collection {
    pub fn size(&self) -> Size {
        Size { bytes: self.blocks.size.bytes + self.record_bytes, ..self.blocks.size }
    }

    /// Admits a change that takes no memory. It is also the way to learn early that a later change would be refused.
    #[inline]
    pub fn admit_rewrite(&self, schema: &Schema, touched: &TouchedTypes) -> Result<Admitted> {
        if self.open_view_count() == 0 { Ok(Admitted(())) } else { self.admit_among_views(schema, touched) }
    }

    fn admit_among_views(&self, schema: &Schema, touched: &TouchedTypes) -> Result<Admitted> {
        for (ty, known) in self.borrows.by_type.iter().filter(|(ty, _)| touched.includes(**ty)) {
            let name = schema.types()[*ty].name();
            if known.views > 0 {
                fail!(Busy, "a view of {name:?} is open, and this would move or rewrite its bytes");
            } else if known.queries > 0 {
                fail!(Busy, "a query of {name:?} is open, and this would move or rewrite its bytes");
            }
        }
        if matches!(touched, TouchedTypes::All) {
            fail!(Busy, "a query is open, and this would move its objects");
        }
        Ok(Admitted(()))
    }

    /// Fails unless the blocks that the collection has could take this many more bytes.
    pub fn check_growth(&self, env: Env, bytes: u64) -> Result<()> {
        let Some(limits) = env.limits.filter(|_| bytes > 0) else { return Ok(()) };
        let mut size = self.size();
        size += Size::of_bytes(bytes);
        limits.check_size(size).and_then(|()| memory::check(bytes))
    }

    /// Admits a change, and sets the memory aside for its blocks. `approve` may refuse it too.
    pub(in crate::collection) fn admit(
        &mut self,
        env: Env,
        demand: &Demand,
        approve: &dyn Fn(&TouchedTypes) -> Result<()>,
    ) -> Result<Admitted> {
        let admitted = self.admit_rewrite(env.schema, &demand.touched)?;
        approve(&demand.touched)?;
        let Some(limits) = env.limits else { return Ok(admitted) };

        let mut gained = Size::of_bytes(demand.record_bytes);
        for Arrivals { template, count, .. } in &demand.blocks {
            gained += template.size.times(*count);
        }
        // A change that adds nothing is never refused, so there is always a way back from the limits.
        if gained.objects > demand.freed.objects || gained.bytes > demand.freed.bytes {
            let mut size = self.size();
            size -= demand.freed;
            size += gained;
            limits.check_size(size)?;
            memory::check(gained.bytes)?;
        }
        if !demand.blocks.is_empty() {
            self.reserve(demand)?;
        }
        Ok(admitted)
    }

    /// As `admit`, for unrecorded blocks in the plain archetype of a source.
    #[inline]
    pub(super) fn admit_spawns(&mut self, env: Env, archetype: ArchetypeIndex, count: usize) -> Result<Admitted> {
        let admitted = self.admit_rewrite(env.schema, &TouchedTypes::All)?;
        let mut each = self.blocks.sources[self.archetypes[archetype].source].template.size;
        each += Size::of_bytes(Record::LEAST_WEIGHT as u64);
        let mut size = self.size();
        size += each.times(count);
        env.limits.map_or(Ok(()), |limits| limits.check_size(size))?;
        self.archetypes.reserve(archetype, count)?;
        self.blocks.reserve_unrecorded(count)?;
        // The call's list of handles, and the host's.
        memory::check_each(count, 2 * size_of::<Handle>())?;
        Ok(admitted)
    }

    /// Grows the large arrays and tables now, while that can still fail. No estimate would cover their spare room.
    fn reserve(&mut self, demand: &Demand) -> Result<()> {
        let (mut blocks, mut scattered) = (0, 0);
        for &Arrivals { template, source, count } in &demand.blocks {
            blocks += count;
            // Each block has its own copy of the heap values that hold references.
            scattered += (SCATTERED_BYTES + template.unshared_leaves.values().sum::<u64>()) * count as u64;
            match source.and_then(|source| self.blocks.sources[source].plain) {
                Some(archetype) => self.archetypes.reserve(archetype, count)?,
                None => {
                    let rows = template.tables.iter().map(|table| table.bytes.len() as u64).sum::<u64>() * count as u64;
                    scattered += rows + rows / 8;
                }
            }
        }
        self.blocks.reserve(blocks)?;
        self.layer.reserve(blocks)?;
        memory::check(scattered)
    }
}

/// About what a block takes outside the arrays that `reserve` grows: its place among siblings, and the call's lists.
const SCATTERED_BYTES: u64 = 192;
