//! A copy of a collection that another thread can work on while the game goes on.

use super::Collection;
use crate::base::{Result, memory};
use crate::schema::Schema;
use crate::schema::heap::Held;

pub struct Snapshot {
    /// It is in no cache, and has no views, events or tracked types.
    pub collection: Collection,
    /// The heap values that views and queries have written, which only the host keeps alive.
    _held: Vec<Held>,
}

impl Collection {
    pub fn snapshot(&self, schema: &Schema) -> Result<Snapshot> {
        memory::check(self.size().bytes.saturating_mul(2))?;
        let collection = Self {
            inside: self.inside,
            layer: self.layer.clone(),
            blocks: self.blocks.clone(),
            archetypes: self.archetypes.copy_rows(),
            spawns: self.spawns.clone(),
            poses: self.poses.clone(),
            order: self.order.clone(),
            reparented_into: self.reparented_into.clone(),
            record_bytes: self.record_bytes,
            ..Self::default()
        };
        Ok(Snapshot { collection, _held: self.archetypes.hold_runtime_writes(schema) })
    }
}
