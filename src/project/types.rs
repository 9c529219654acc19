use std::sync::Arc;

use parking_lot::RwLock;

use crate::base::{Report, Result};
use crate::schema::{Schema, TypeDef};

/// A type registry.
#[derive(Clone)]
pub struct Types(Arc<RwLock<Arc<Schema>>>);

impl Default for Types {
    fn default() -> Self {
        Self(Arc::new(RwLock::new(Arc::new(Schema::new(Vec::new())))))
    }
}

impl Types {
    pub fn schema(&self) -> Arc<Schema> {
        self.0.read().clone()
    }

    /// Adds or changes the types that `choose` gives, seeing the registry as it is, and re-instances what uses them.
    pub fn change(&self, choose: impl FnOnce(&Schema) -> Result<Vec<TypeDef>>) -> Result<Report> {
        let mut schema = self.0.write();
        *schema = Arc::new(schema.with(choose(&schema)?)?);
        Ok(Report::new())
    }
}
