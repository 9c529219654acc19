use std::sync::Arc;

use parking_lot::RwLock;
use slab::Slab;

use super::Cache;
use crate::base::{Report, Result};
use crate::files::types_file::TypesFile;
use crate::model::components::built_in_types;
use crate::schema::{MigrationReport, Schema, TypeDef};

/// A registry's types, and every cache that uses them, since a type change must reach them all at once.
pub struct World {
    pub schema: Arc<Schema>,
    pub caches: Slab<Cache>,
    pub files: Vec<TypesFile>,
}

/// A type registry.
#[derive(Clone)]
pub struct Types(pub(crate) Arc<RwLock<World>>);

impl Default for Types {
    fn default() -> Self {
        Self(Arc::new(RwLock::new(World {
            schema: Arc::new(Schema::new(built_in_types())),
            caches: Slab::new(),
            files: Vec::new(),
        })))
    }
}

/// A registry of its own, with no caches.
impl From<Arc<Schema>> for Types {
    fn from(schema: Arc<Schema>) -> Self {
        let types = Self::default();
        types.0.write().schema = schema;
        types
    }
}

impl Types {
    pub fn schema(&self) -> Arc<Schema> {
        self.0.read().schema.clone()
    }

    /// Adds or changes the types that `choose` gives, seeing the registry as it is, and re-instances what uses them.
    pub fn change(&self, choose: impl FnOnce(&Schema) -> Result<Vec<TypeDef>>) -> Result<Report> {
        let mut world = self.0.write();
        let next = world.schema.with(choose(&world.schema)?)?;
        world.reinstance(Arc::new(next), MigrationReport::default(), false)
    }
}
