//! Making an orphan take effect on another target.

use uuid::Uuid;

use super::object_fields::fault;
use super::orphans::Orphan;
use super::{Editor, MoveOptions, object_key};
use crate::base::{Attribute, EntryKind, Result, fail};
use crate::collection::{Aspect, Changes, Handle, Loc};
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, ObjectField, Record, TOP};

impl Editor<'_> {
    /// `target_path` is the field that is to get the value, if that is not the one with the orphan's path.
    pub fn reattach_orphan(
        &mut self,
        uuid: Uuid,
        attribute: Option<Attribute>,
        path: &str,
        target: Handle,
        target_path: Option<&str>,
    ) -> Result<()> {
        self.collection.thing(target)?;
        let mut orphans = self.select_orphans(uuid, attribute, path)?;
        // A dormant addition needs a parent before anything else about it matters.
        if let Some(added) = orphans.iter().position(|orphan| orphan.entry.attribute == Some(Attribute::Added)) {
            orphans = vec![orphans.swap_remove(added)];
        }
        let Orphan { id, attr, entry } = &orphans[0];
        let source = self.collection.layer().get(*id).cloned().unwrap_or_default();
        let attrs: Vec<Attr> = match entry.kind {
            EntryKind::OrphanUnknownType if attr.is_none() => {
                source.fields.iter().map(|(key, _)| Attr::Field(key.clone())).collect()
            }
            _ => orphans.iter().filter(|orphan| orphan.id == *id).filter_map(|orphan| orphan.attr.clone()).collect(),
        };
        if let Some(target_path) = target_path {
            let path_of = |attr: &Attr| if let Attr::Field(key) = attr { Some(key.path.clone()) } else { None };
            let first = attrs.first().and_then(path_of);
            if first.is_none() || attrs.iter().any(|attr| path_of(attr) != first) {
                fail!(InvalidArgument, "only the orphan of one field can go to the field {target_path:?}");
            }
        }
        match (entry.kind, attr) {
            (EntryKind::OrphanMissingPrefab, _) => {
                fail!(Refused, "{} cannot be re-attached; load its prefab, or replace that", entry.message)
            }
            (EntryKind::OrphanLostTarget, None) => self.reattach_addition(*id, target),
            (EntryKind::OrphanBadParent, _) => {
                let Some(member) = self.collection.locate(*id).filter(|loc| self.collection.is_present(*loc)) else {
                    fail!(Refused, "{} cannot be moved while it is removed or dormant", entry.message)
                };
                self.place(member, Some(self.collection.object(target)?), None)
            }
            (kind, _) => {
                let mut changes = Changes::default();
                for attr in &attrs {
                    changes.edit(self.collection, *id).clear(attr);
                }
                if kind == EntryKind::OrphanUnknownType && source.own && source.ty.is_some() {
                    changes.delete(*id);
                }
                if source.ty.is_some() {
                    self.collection.component(target)?
                } else {
                    self.collection.object(target)?
                };
                self.commit(changes)?;
                if source.ty.is_none() && attrs.contains(&Attr::Field(ObjectField::Swap.key())) {
                    fail!(Refused, "a swap lists the members of one nested instance; swap the other's prefab afresh");
                }
                self.set_orphaned_values(&source, &attrs, target, target_path)?;
                self.check_object_fields(&source, &attrs, target, target_path)?;
                self.set_orphaned_place(&source, &attrs, target)
            }
        }
    }

    fn reattach_addition(&mut self, id: Id, target: Handle) -> Result<()> {
        let mut changes = Changes::default();
        self.append(changes.edit(self.collection, id), Some(self.collection.object(target)?))?;
        self.commit(changes)
    }

    fn set_orphaned_values(
        &mut self,
        source: &Record,
        attrs: &[Attr],
        target: Handle,
        path: Option<&str>,
    ) -> Result<()> {
        let (collection, mut changes, mut keys) = (&*self.collection, Changes::default(), Vec::new());
        let (loc, resolver) = (collection.thing(target)?, collection.resolver(self.schema));
        let record = changes.edit_at(collection, loc);
        let mut aspects = Vec::new();
        for attr in attrs {
            if let Attr::Field(old) = attr {
                let key = self.reattached_key(loc, old, path);
                record.fields.put(key.clone(), source.fields.get(old).cloned());
                keys.push(key);
            } else if let Some(aspect) = Aspect::of(attr, None) {
                record.copy(source, attr);
                aspects.push(aspect);
            }
        }
        let mut bases = resolver.bases(loc);
        for key in keys {
            if record.ty.is_none() {
                aspects.extend(Aspect::of(&Attr::Field(key), None));
                continue;
            }
            let (ty, place) = (collection.known_type(self.schema, loc)?, collection.describe(loc));
            let Some(leaf) = ty.leaf(&key.path) else { fail!(NotFound, "{place} has no field {:?}", key.path) };
            let faults = record.fields.inspect(self.schema, ty, &key, &mut bases);
            if let Some((_, cause)) = faults.map_or_else(Some, |faults| faults.into_iter().next()) {
                fail!(WrongType, "field {:?} of {place} cannot take the orphan: {cause}", key.to_string());
            }
            aspects.push(Aspect::Leaf(leaf));
        }
        drop(bases);
        for aspect in aspects {
            changes.touch(collection.id(loc), aspect);
        }
        self.commit(changes)
    }

    /// Whether an entry of an object takes effect can be told only once it is committed.
    fn check_object_fields(&self, source: &Record, attrs: &[Attr], target: Handle, path: Option<&str>) -> Result<()> {
        let (collection, loc) = (&*self.collection, self.collection.thing(target)?);
        for attr in attrs.iter().filter(|_| source.ty.is_none()) {
            let (Attr::Field(old), Some(record)) = (attr, collection.record(loc)) else { continue };
            let key = self.reattached_key(loc, old, path);
            if let Some((_, cause)) = fault(self.schema, collection, loc, record, &key) {
                fail!(WrongType, "{} cannot take the orphan {:?}: {cause}", collection.describe(loc), old.to_string());
            }
        }
        Ok(())
    }

    fn reattached_key(&self, target: Loc, old: &FieldKey, path: Option<&str>) -> FieldKey {
        let of_object = path.filter(|_| !self.collection.is_component(target));
        let of_object = of_object.and_then(|path| object_key(self.schema, self.collection, target, path));
        of_object
            .unwrap_or_else(|| FieldKey { path: path.map_or(old.path.clone(), Into::into), unit: old.unit.clone() })
    }

    /// Moves and removals take the ordinary way, so that they are refused as those would be.
    fn set_orphaned_place(&mut self, source: &Record, attrs: &[Attr], target: Handle) -> Result<()> {
        let options = MoveOptions { may_leave_instance: source.leaves, keeps_world: false };
        if source.parent_id() == Some(TOP) && attrs.contains(&Attr::Parent) {
            self.place_with(self.collection.thing(target)?, None, None, options)?;
        } else if let Some(parent) = source.parent_id().filter(|_| attrs.contains(&Attr::Parent)) {
            let loc = self.collection.thing(target)?;
            let is_usable = |parent: &_| self.collection.is_present(*parent) && !self.collection.is_component(*parent);
            let Some(parent) = self.collection.locate(parent).filter(is_usable) else {
                fail!(Refused, "the parent that the orphan would give {} is gone too", self.collection.describe(loc))
            };
            self.place_with(loc, Some(parent), None, options)?;
        }
        if attrs.contains(&Attr::Position) {
            let (loc, mut changes) = (self.collection.thing(target)?, Changes::default());
            self.check_not_root(loc, "moved")?;
            changes.edit_at(self.collection, loc).position = source.position;
            self.commit(changes)?;
        }
        if attrs.contains(&Attr::Removed) {
            self.destroy(self.collection.thing(target)?)?;
        }
        Ok(())
    }
}
