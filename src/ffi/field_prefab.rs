//! Following a prefab reference.

use uuid::Uuid;

use super::args::{Out, Text, required};
use super::collection::{pf_collection, pf_component};
use super::prefab::{pf_prefab, produce};
use super::report::pf_report;
use super::status::pf_status;
use crate::base::{Result, fail};
use crate::collection::{Collection, Loc};
use crate::edit::read_field;
use crate::identity::PrefabKey;
use crate::schema::{Kind, LeafIndex, Schema};

/// The UUID in the live bytes, and the key that the layers have stored beside it.
fn reference(schema: &Schema, collection: &Collection, loc: Loc, path: &str) -> Result<(Uuid, Option<PrefabKey>)> {
    let part = read_field(schema, collection, loc, path)?;
    if part.kind != Kind::Prefab {
        fail!(WrongType, "it is {}, not prefab", part.kind);
    }
    let id = Uuid::from_bytes(bytemuck::pod_read_unaligned(&part.bytes));
    if id.is_nil() {
        fail!(NotFound, "it is null");
    }
    let ty = collection.known_type(schema, loc)?;
    let stored = |leaf: LeafIndex| {
        schema.stored_key(&ty.leaves[leaf].kind, &collection.resolver(schema).value(loc, leaf), id)?.parse().ok()
    };
    Ok((id, schema.target(ty, path)?.leaf.and_then(stored)))
}

/// Finds the prefab that a field of kind prefab names, at any depth: by its UUID, then by the key that was stored with
/// it, then by that as a former key. You own the result. It loads and fails as pf_prefab_find does; a null reference is
/// PF_ERROR_NOT_FOUND too, and a field of another kind PF_ERROR_WRONG_TYPE.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_find_prefab(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    prefab: Out<*mut pf_prefab>,
    report: Out<*mut pf_report>,
) -> pf_status {
    produce(prefab, report, || {
        let (collection, path) = (&required(collection, "collection")?.collection, path.get("path")?);
        let (id, key) = collection.read(|schema, collection| {
            let loc = collection.component(component)?;
            reference(schema, collection, loc, path)
                .map_err(|error| error.within(format_args!("{} field {path:?}", collection.describe(loc))))
        })?;
        match collection.cache().find(id, key.as_ref())? {
            Some(found) => Ok(found),
            None => fail!(
                NotFound,
                "field {path:?} names prefab {}, which is missing",
                key.map_or(id.to_string(), |key| format!("{key:?}"))
            ),
        }
    })
}
