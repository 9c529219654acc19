//! Deleting orphans. Nothing that takes effect goes with them, bar a placeholder or a component of an unknown type.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use uuid::Uuid;

use super::Editor;
use super::orphans::{Orphan, find_orphans};
use crate::base::{Attribute, CollectTree, EntryKind, Report, Result, grouped};
use crate::collection::{Changes, Collection};
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, Fields, Unit, anchor_in};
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
        let mut fields = Vec::new();
        for Orphan { id, attr, .. } in orphans {
            let record = changes.edit(collection, *id);
            match attr {
                Some(Attr::Field(key)) => fields.push((*id, key)),
                Some(Attr::Parent | Attr::Position) => (record.parent, record.position) = (None, None),
                Some(attr) => record.clear(attr),
                None if record.own => {
                    collection.locate(*id).map_or(Ok(()), |loc| self.check_not_root(loc, "pruned"))?;
                    owners.push(id.owner);
                }
                None => record.fields = Fields::default(),
            }
        }
        for (id, keys) in grouped(fields) {
            self.prune_fields(id, &mut changes.edit(collection, id).fields, &keys);
        }
        self.delete_owners(owners, &mut changes, &|_| {});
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

    fn prune_fields(&self, id: Id, fields: &mut Fields, keys: &[&FieldKey]) {
        let (collection, resolver) = (&*self.collection, self.collection.resolver(self.schema));
        let loc = collection.locate(id).filter(|loc| collection.record(*loc).is_some());
        let mut typed = loc.and_then(|loc| Some((resolver.type_of(loc)?, resolver.bases(loc))));
        let (mut entries, mut gone): (BTreeMap<_, _>, Vec<_>) = (fields.iter().cloned().collect_tree(), Vec::new());
        for key in keys {
            let effective_kind = typed.as_mut().and_then(|(ty, bases)| {
                let leaf = &ty.leaves[ty.leaf(&key.path)?];
                (!fields.is_dormant(self.schema, ty, key, bases)).then(|| key.unit.kind_within(Some(&leaf.kind)))
            });
            match effective_kind.zip(fields.get(key)) {
                Some((kind, value)) => {
                    _ = entries.insert(FieldKey::clone(key), self.schema.pruned_element(kind, value))
                }
                None => gone.extend(entries.remove_entry(*key).map(|(key, _)| key)),
            }
        }
        close_gaps(&mut entries, &gone);
        *fields = entries.into_iter().collect();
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
        (EntryKind::OrphanLostTarget, Some(Attr::Field(key)))
            if ["driven", "public"].contains(&&*key.path) && any_incomplete =>
        {
            true
        }
        (EntryKind::OrphanUnknownField | EntryKind::OrphanBadValue, Some(Attr::Field(key))) => {
            collection.layer().get(orphan.id).is_some_and(|record| {
                (record.ty.is_none() && collection.locate(orphan.id).is_some_and(|it| collection.is_incomplete(it)))
                    || record.ty.as_ref().is_some_and(|tag| is_ahead(schema, tag))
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

/// Takes inserted elements that are gone out of their list's order. What followed one then follows what it followed.
fn close_gaps(entries: &mut BTreeMap<FieldKey, Value>, gone: &[FieldKey]) {
    let place_of = |added: &FieldKey| {
        let Unit::Added(element) = added.unit else { return None };
        Some(((added.path.clone(), element), entries.remove(&FieldKey::new(&added.path, Unit::After(element)))?))
    };
    let mut followed: HashMap<_, Value> = gone.iter().filter_map(place_of).collect();
    for (key, anchor) in entries.iter_mut().filter(|(key, _)| matches!(key.unit, Unit::After(_))) {
        // Each step is taken out while it is followed, so a loop ends; then it is put back as a shortcut.
        let mut passed = Vec::new();
        while let Some((step, before)) = anchor_in(anchor).and_then(|it| followed.remove_entry(&(key.path.clone(), it)))
        {
            passed.push(step);
            *anchor = before;
        }
        followed.extend(passed.into_iter().map(|step| (step, anchor.clone())));
    }
}
