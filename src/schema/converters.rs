//! The host's callbacks for conversions that no rule can express.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::RwLock;

use super::{Schema, Value};
use crate::base::Str;

/// Gives the new value for an old one, or `None` to leave it waiting.
pub type Converter = Arc<dyn Fn(&Value) -> Option<Value> + Send + Sync>;

/// By name. All the schemas of one registry share them.
#[derive(Clone, Default)]
pub(super) struct Converters(Arc<RwLock<HashMap<Str, Converter>>>);

impl fmt::Debug for Converters {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_set().entries(self.0.read().keys()).finish()
    }
}

impl Schema {
    /// Returns once no thread is running the converter that it replaces.
    pub fn set_converter(&self, name: &str, converter: Option<Converter>) {
        let mut converters = self.converters.0.write();
        match converter {
            Some(converter) => converters.insert(name.into(), converter),
            None => converters.remove(name),
        };
    }

    pub(super) fn ask_host(&self, name: &str, value: &Value) -> Option<Value> {
        self.converters.0.read().get(name)?(value)
    }
}
