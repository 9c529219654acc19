//! The one check that comes before rows move or are rewritten: for open views, the limits and the system's memory.
//! Each way into the storage that moves or rewrites rows takes an `Admitted`, which only this file can make.

use smallvec::SmallVec;

use crate::base::{Result, Size, fail, memory};
use crate::collection::{Collection, Env, Template};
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

/// What a change asks of the storage.
pub struct Demand<'a> {
    pub touched: TouchedTypes,
    /// Each template that gets new blocks, and how many.
    pub blocks: SmallVec<[(&'a Template, usize); 1]>,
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
    pub fn admit_rewrite(&self, schema: &Schema, touched: &TouchedTypes) -> Result<Admitted> {
        if self.columns.open_views > 0 {
            let mut viewed = self.columns.iter().filter(|(_, column)| column.view.is_open()).map(|(ty, _)| ty);
            if let Some(ty) = viewed.find(|ty| touched.includes(*ty)) {
                let name = schema.types()[ty].name();
                fail!(Busy, "a view of {name:?} is open, and this would move or rewrite its bytes");
            }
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
        approve: impl FnOnce(&TouchedTypes) -> Result<()>,
    ) -> Result<Admitted> {
        let admitted = self.admit_rewrite(env.schema, &demand.touched)?;
        approve(&demand.touched)?;
        let Some(limits) = env.limits else { return Ok(admitted) };

        let mut gained = Size::of_bytes(demand.record_bytes);
        for (template, count) in &demand.blocks {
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

    /// Grows the large arrays and tables now, while that can still fail. They double, which no estimate would cover.
    fn reserve(&mut self, demand: &Demand) -> Result<()> {
        let (mut rows, mut blocks, mut scattered) = (SmallVec::<[(TypeIndex, usize, usize); 8]>::new(), 0, 0);
        for (template, count) in &demand.blocks {
            rows.extend(template.tables.iter().map(|table| (table.ty, table.stride, table.members.len() * count)));
            blocks += count;
            // Each block has its own copy of the heap values that hold references.
            scattered += (SCATTERED_BYTES + template.unshared_leaves.values().sum::<u64>()) * *count as u64;
        }
        rows.sort_unstable();
        for same_type in rows.chunk_by(|a, b| a.0 == b.0) {
            let (ty, stride, _) = same_type[0];
            self.columns.of(ty).reserve(stride, same_type.iter().map(|(.., count)| count).sum())?;
        }
        self.blocks.reserve(blocks)?;
        self.layer.reserve(blocks)?;
        memory::check(scattered)
    }
}

/// About what a block takes outside the arrays that `reserve` grows: its place among siblings, and the call's lists.
const SCATTERED_BYTES: u64 = 192;
