//! Deleting orphans. Nothing that takes effect goes with them, bar a placeholder or a component of an unknown type.

use uuid::Uuid;

use super::Editor;
use super::orphans::{Orphan, find_orphans};
use crate::base::{Attribute, EntryKind, Report, Result};
use crate::collection::{Changes, Collection};
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, Fields, Unit};
use crate::schema::{Schema, TypeTag, Value, Waiting};

impl Editor<'_> {
    pub fn prune_orphan(&mut self, uuid: Uuid, attribute: Option<Attribute>, path: &str) -> Result<()> {
        self.prune(&self.select_orphans(uuid, attribute, path)?)
    }

    /// Returns the entries of what it deleted. Unless `missing_too`, what may be waiting for a prefab or type stays.
    pub fn prune_orphans(&mut self, missing_too: bool) -> Result<Report> {
        let collection = &*self.collection;
        let root = collection.inside.map(|inside| Id::own(inside.root));
        let any_incomplete = collection.owners().any(|root| collection.is_incomplete(root));
        let mut orphans = find_orphans(self.schema, collection);
        orphans.retain(|orphan| {
            Some(orphan.id) != root && (missing_too || !waits(self.schema, collection, orphan, any_incomplete))
        });
        self.prune(&orphans)?;
        let mut report = Report::new();
        for Orphan { mut entry, .. } in orphans {
            entry.handle = self.collection.find(entry.handle).map_or(0, |_| entry.handle);
            report.push(entry);
        }
        Ok(report)
    }

    fn prune(&mut self, orphans: &[Orphan]) -> Result<()> {
        let (collection, mut changes, mut owners) = (&*self.collection, Changes::default(), Vec::new());
        for Orphan { id, attr, .. } in orphans {
            let record = changes.edit(collection, *id);
            match attr {
                Some(Attr::Field(key)) => self.prune_field(*id, &mut record.fields, key),
                Some(Attr::Parent | Attr::Position) => (record.parent, record.position) = (None, None),
                Some(attr) => record.clear(attr),
                None if record.own => {
                    collection.locate(*id).map_or(Ok(()), |loc| self.check_not_root(loc, "pruned"))?;
                    owners.push(id.owner);
                }
                None => record.fields = Fields::default(),
            }
        }
        self.delete_owners(owners, &mut changes, |_| {});
        // A member that had been moved under something deleted goes with it, as when that is destroyed.
        let is_stranded = |id: Id| {
            let parent =
                collection.locate(id).filter(|loc| collection.is_placed(*loc)).and_then(|loc| collection.parent(loc));
            parent.is_some_and(|parent| changes.is_deleted(Id::own(collection.id(parent).owner)))
        };
        let kept = changes.iter().filter(|(id, record)| id.is_member() && record.is_some()).map(|(id, _)| id);
        for id in kept.filter(|id| is_stranded(*id)).collect::<Vec<_>>() {
            changes.edit(collection, id).removed = true;
        }
        self.commit(changes)
    }

    fn prune_field(&self, id: Id, fields: &mut Fields, key: &FieldKey) {
        let (collection, resolver) = (&*self.collection, self.collection.resolver(self.schema));
        let loc = collection.locate(id).filter(|loc| collection.record(*loc).is_some());
        let effective_kind = loc.and_then(|loc| {
            let ty = resolver.type_of(loc)?;
            let leaf = ty.leaf(&key.path)?;
            let is_dormant = fields.is_dormant(self.schema, ty, key, &resolver.inherited(loc, leaf));
            (!is_dormant).then(|| key.unit.kind_within(Some(&ty.leaves[leaf].kind)))
        });
        let rest = effective_kind.zip(fields.get(key)).map(|(kind, value)| self.schema.pruned_element(kind, value));
        if let (None, Unit::Added(element)) = (&rest, &key.unit) {
            close_gap(fields, key, *element);
        }
        fields.put(key.clone(), rest);
    }
}

/// Whether loading a prefab or registering a type might be all that it needs.
fn waits(schema: &Schema, collection: &Collection, orphan: &Orphan, any_incomplete: bool) -> bool {
    let may_arrive = |id: Id| {
        collection.locate(id).is_none()
            && collection.locate(Id::own(id.owner)).map_or(any_incomplete, |root| collection.is_incomplete(root))
    };
    // The parent itself, or whatever that was added to.
    let parent_may_arrive = || {
        let parent_of = |id: Id| collection.layer().get(id).and_then(|record| record.parent_id());
        std::iter::successors(parent_of(orphan.id), |above| collection.layer().own(above.owner)?.parent_id())
            .any(may_arrive)
    };
    match (orphan.entry.kind, &orphan.attr) {
        (EntryKind::OrphanMissingPrefab | EntryKind::OrphanUnknownType, _) => true,
        (EntryKind::OrphanBadParent, _) | (_, None) => parent_may_arrive(),
        (EntryKind::OrphanUnknownField | EntryKind::OrphanBadValue, Some(Attr::Field(key))) => {
            collection.layer().get(orphan.id).is_some_and(|record| {
                record.ty.as_ref().is_some_and(|tag| is_ahead(schema, tag))
                    || record.fields.get(key).is_some_and(|value| holds_unknown_type(schema, value))
                    || [Waiting::ForCallback, Waiting::ForMove].into_iter().any(|why| record.waits(key, why))
            })
        }
        _ => may_arrive(orphan.id),
    }
}

/// Whether it was written with a later version of its type than the registry has.
fn is_ahead(schema: &Schema, tag: &TypeTag) -> bool {
    schema.find(&tag.name).is_some_and(|ty| ty.def.version < tag.version || !tag.converted.is_subset(&ty.tag.converted))
}

fn holds_unknown_type(schema: &Schema, value: &Value) -> bool {
    match value {
        Value::Typed(typed) => {
            typed.kind.type_name().is_some_and(|name| schema.find(name).is_none())
                || holds_unknown_type(schema, &typed.value)
        }
        Value::Array(items) => items.iter().any(|item| holds_unknown_type(schema, item)),
        Value::Map(entries) => entries.values().any(|entry| holds_unknown_type(schema, entry)),
        _ => false,
    }
}

/// Takes an inserted element out of its list's order. What followed it then follows what it followed.
fn close_gap(fields: &mut Fields, added: &FieldKey, element: Uuid) {
    let place = FieldKey::new(&added.path, Unit::After(element));
    let Some(before) = fields.get(&place).cloned() else { return };
    fields.put(place, None);
    for (key, anchor) in fields.of_leaf(&added.path).to_vec() {
        if matches!(key.unit, Unit::After(_)) && anchor.as_uuid() == Some(element) {
            fields.put(key, Some(before.clone()));
        }
    }
}
