//! A prefab's template as it is at one moment, for a host that spawns into storage of its own.

use std::sync::Arc;

use uuid::Uuid;

use super::{CollectionRef, Live};
use crate::base::{Entry, Report, Result, fail};
use crate::collection::{MemberIndex, Numbering, Template};
use crate::edit::compile;
use crate::identity::Id;
use crate::schema::{Decoder, FieldBytes, Schema, Target, Value};

/// Its members are numbered in order, so a reference in its bytes is the index of a member plus one.
pub struct FlatTemplate {
    pub schema: Arc<Schema>,
    pub template: Template,
}

impl CollectionRef {
    /// The report warns of what the template cannot hold.
    pub fn flat_template(&self) -> Result<(FlatTemplate, Report)> {
        let flat = self.read_live(|Live { collection, schema, .. }| {
            let Some(inside) = collection.inside else { fail!(WrongType, "the collection is a scene, not a prefab") };
            let template = compile(schema, collection, &mut Numbering::new(inside.root));
            Ok(FlatTemplate { schema: schema.clone(), template })
        })?;
        let (shape, mut report) = (&flat.template.shape, Report::new());
        if shape.incomplete {
            report.push(Entry::warning("a prefab inside it is missing, so the template lacks that one's members"));
        }
        for (member, name) in shape.members.iter().zip(&flat.template.names).filter(|(it, _)| it.table.is_none()) {
            let warning = Entry::warning(format!("type {name:?} is not registered, so its component has no row"));
            report.push(Entry { id: member.uuid, ..warning });
        }
        Ok((flat, report))
    }
}

impl FlatTemplate {
    /// A field of a member, whose references are UUIDs in the prefab.
    pub fn value(&self, index: u32, path: &str) -> Result<Value> {
        let index = MemberIndex::from_raw(index);
        let members = &self.template.shape.members;
        let Some(member) = members.get(index) else {
            fail!(NotFound, "the template has {} members, so none at index {}", members.len(), index.raw());
        };
        let Some(part) = member.table else {
            fail!(NotFound, "type {:?} is not registered", self.template.names[index]);
        };
        let target = self.schema.target(&self.schema.types()[self.template.tables[part].ty], path)?;
        let uuid_of = |reference: u64| Some(members.raw.get(reference.checked_sub(1)? as usize)?.uuid);
        value_at(&self.schema, self.template.row(part, index), &target, uuid_of)
    }
}

/// Reads what a path leads to in the bytes of a struct.
pub(crate) fn value_at(
    schema: &Schema,
    row: &[u8],
    target: &Target,
    uuid_of: impl Fn(u64) -> Option<Uuid>,
) -> Result<Value> {
    let bytes = row[target.offset..][..schema.size_of(&target.kind)].to_vec();
    let mut part = FieldBytes { kind: target.kind.clone(), bytes };
    for segment in &target.rest {
        part = schema.descend(part, segment)?;
    }
    let references = |handle| Ok(uuid_of(handle).map(|uuid| Id::own(uuid).into()));
    Decoder { schema, references: &references, sparse: false }.read(&part.kind, &part.bytes)
}
