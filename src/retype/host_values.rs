//! Structs that the host keeps itself, copied so that they outlive the code that defined them.

use super::converted_rows::RowMigration;
use crate::base::{Result, fail};
use crate::schema::heap::{self, Held};
use crate::schema::{Encoder, Kind, Leaf, Revision, Schema, Type, TypeIndex, read_handle};

/// The bytes of one buffer, before and after.
const LARGEST_BUFFER: usize = 1 << 31;

pub struct HostValues {
    ty: TypeIndex,
    count: usize,
    rows: Vec<u8>,
    defaults: Vec<u8>,
    archetype: Option<Vec<u8>>,
    /// Empty, or a flag for each row.
    always_modified: Vec<u8>,
    _held: Vec<Held>,
}

/// Buffers in their new layouts, and the heap values in them.
#[derive(Default)]
pub struct Converted {
    pub buffers: Vec<Vec<u8>>,
    pub held: Vec<Held>,
}

fn defaults_of(schema: &Schema, ty: &Type, held: &mut Vec<Held>) -> Result<Vec<u8>> {
    let (kind, mut bytes) = (Kind::Named(ty.name().clone()), vec![0; ty.size]);
    let mut encoder = Encoder::new(schema, &|_| 0);
    encoder.write(&kind, &schema.zero(&kind), &mut bytes)?;
    held.append(&mut encoder.held);
    Ok(bytes)
}

/// Keeps the heap values of a row alive, and refuses dead ones.
fn hold(ty: &Type, row: &[u8], held: &mut Vec<Held>) -> Result<()> {
    for leaf in ty.leaves.iter().filter(|leaf| leaf.holds_heap_values()) {
        for handle in row[leaf.range.clone()].chunks_exact(8).map(read_handle).filter(|handle| *handle != 0) {
            held.push(heap::hold(handle).map_err(|error| error.within(format_args!("field {:?}", leaf.path)))?);
        }
    }
    Ok(())
}

impl HostValues {
    /// The size of `count` structs, unless that is too large.
    pub fn measure(ty: &Type, count: usize) -> Result<usize> {
        if ty.size.max(1).saturating_mul(count) > LARGEST_BUFFER {
            fail!(Limit, "{count} values of {:?} take more than {LARGEST_BUFFER} bytes", ty.name());
        }
        Ok(ty.size * count)
    }

    pub fn copy(
        schema: &Schema,
        ty: &Type,
        (rows, count): (&[u8], usize),
        archetype: Option<&[u8]>,
        always_modified: &[u8],
    ) -> Result<Self> {
        let mut held = Vec::new();
        let defaults = defaults_of(schema, ty, &mut held)?;
        archetype.map(|row| hold(ty, row, &mut held).map_err(|error| error.within("the archetype"))).transpose()?;
        for (index, row) in rows.chunks_exact(ty.size.max(1)).enumerate() {
            hold(ty, row, &mut held).map_err(|error| error.within(format_args!("value {index}")))?;
        }
        let (rows, archetype, always_modified) = (rows.into(), archetype.map(Vec::from), always_modified.into());
        Ok(Self { ty: ty.index, count, rows, defaults, archetype, always_modified, _held: held })
    }

    pub fn type_index(&self) -> TypeIndex {
        self.ty
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The archetype is converted first, over the new defaults; each row then starts from that.
    pub fn convert(&self, revision: Revision, migrator: &mut RowMigration, results: &mut Converted) -> Result<()> {
        let (old, new) = (&revision.old.types()[self.ty], &revision.new.types()[self.ty]);
        let differs = |leaf: &Leaf, a: &[u8], b: &[u8]| a[leaf.range.clone()] != b[leaf.range.clone()];
        let mut start = defaults_of(revision.new, new, &mut results.held)?;
        if let Some(archetype) = &self.archetype {
            let is_set = |leaf: &Leaf| !leaf.transient && differs(leaf, archetype, &self.defaults);
            migrator.convert_row(self.ty, archetype, &mut start, &is_set, &mut |_| {});
        }
        let mut rows = Vec::with_capacity(Self::measure(new, self.count)?);
        for index in 0..self.count {
            let (row, at) = (&self.rows[index * old.size..][..old.size], rows.len());
            let is_marked = self.always_modified.get(index).is_some_and(|mark| *mark != 0);
            let is_set = |leaf: &Leaf| match leaf.transient {
                true => differs(leaf, row, &self.defaults),
                false => is_marked || differs(leaf, row, self.archetype.as_ref().unwrap_or(&self.defaults)),
            };
            rows.extend_from_slice(&start);
            migrator.convert_row(self.ty, row, &mut rows[at..], &is_set, &mut |_| {});
        }
        results.buffers.push(rows);
        Ok(())
    }
}
