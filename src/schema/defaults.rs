//! The defaults of fields: taken from a host's struct, and carried through changes to the types inside them.

use std::sync::Arc;

use super::{Decoder, Kind, Schema, TypeTag, Typed, Value};
use crate::base::{Result, fail};

impl Schema {
    /// The default that the start of `bytes` gives a field. Handles give none, so those of inner types still apply.
    pub fn read_default(&self, kind: &Kind, bytes: &[u8]) -> Result<Option<Value>> {
        let bytes = &bytes[..self.size_of(kind)];
        if let Some(ty) = self.struct_of(kind) {
            let mut entries = Vec::new();
            for (field, offset) in ty.fields().filter(|(field, _)| !field.transient) {
                let value = self.read_default(&field.kind, &bytes[offset..]);
                let value = value.map_err(|error| error.within(format_args!("field {:?}", field.name)))?;
                entries.extend(value.map(|value| (field.name.clone(), value)));
            }
            Ok(Some(Value::map(entries)))
        } else if let Kind::Fixed(element, length) = kind {
            let stride = self.size_of(element);
            let items = (0..*length as usize).map(|index| self.read_default(element, &bytes[index * stride..]));
            Ok(items.collect::<Result<Vec<_>>>()?.into_iter().collect::<Option<_>>().map(Value::Array))
        } else if kind.is_on_heap() || *kind == Kind::Ref {
            if bytes.iter().any(|byte| *byte != 0) {
                fail!(
                    InvalidArgument,
                    "{kind} must be zero in the defaults struct; a value's default is given as JSON"
                );
            }
            Ok(None)
        } else {
            Decoder { schema: self, references: &|_| Ok(None), sparse: false }.read(kind, bytes).map(Some)
        }
    }

    /// A default that was written in the terms of `tag`, in today's, without what no longer fits. So every registered
    /// definition is one that the registry would accept again, as from a types file.
    pub(super) fn carried_default(&self, tag: &TypeTag, kind: &Kind, default: &Value) -> Option<Value> {
        let migrated = self.migrate_value(Some(tag), kind, default);
        Some(retagged(&self.pruned(kind, &migrated), &|_| None)).filter(|value| self.check(kind, value).is_ok())
    }
}

/// Sets the tag of every instanced struct and bag entry. Those in a registered default have none.
pub(super) fn retagged(value: &Value, tag_of: &impl Fn(&str) -> Option<Arc<TypeTag>>) -> Value {
    match value {
        Value::Typed(typed) => Value::Typed(Arc::new(Typed {
            kind: typed.kind.clone(),
            tag: typed.kind.type_name().and_then(|name| tag_of(name)),
            value: retagged(&typed.value, tag_of),
        })),
        _ => value.map_children(&mut |child| retagged(child, tag_of)),
    }
}
