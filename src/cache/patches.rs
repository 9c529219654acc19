//! Patches: layers over a prefab that every user of it sees.
//!
//! A patch's root is an instance of its prefab alone, with the same UUIDs. A prefab's users get a template that is
//! composed of it and all its listed patches, so each patch counts as a dependency of those users.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::{Cache, CollectionRef};
use crate::base::{Entry, EntryKind, Report, Result, Str, distinct, fail, text};
use crate::collection::{Collection, CollectionIndex, Loc, Template, Use};
use crate::edit::{Item, overrides, patched};
use crate::identity::{Id, PrefabKey};
use crate::layer::{Attr, FieldKey, ObjectField, Record, Unit};
use crate::schema::{Kind, Schema};

impl Cache {
    /// The listed patches of a prefab, in the order that they were loaded.
    pub fn patches_of(&self, prefab: CollectionIndex) -> impl Iterator<Item = CollectionIndex> {
        self.patches.get(&self[prefab].id).into_iter().flatten().copied().filter(|patch| self.is_listed(*patch))
    }

    /// The template that instances of a prefab get.
    pub fn patched_template(&self, index: CollectionIndex) -> Option<Arc<Template>> {
        let (own, state) = (self[index].template()?, self[index].prefab.as_ref()?);
        if self.patches_of(index).next().is_none() {
            return Some(own);
        }
        let patches = self.patches_of(index).map(|patch| self[patch].template());
        let sources = Vec::from_iter([Some(own)].into_iter().chain(patches));
        let known = state.lock().patched.clone().filter(|known| known.is_composed_of(&sources));
        known.or_else(|| {
            let new = patched(self, &sources)?;
            // Another thread may have been first, and all users must have one template.
            let known = &mut state.lock().patched;
            known.take_if(|known| !known.is_composed_of(&sources));
            Some(known.get_or_insert(new).clone())
        })
    }

    /// As `patched_template`, but `None` where that would have to compile.
    pub(super) fn compiled_with_patches(&self, index: CollectionIndex) -> Option<Arc<Template>> {
        let sources = Vec::from_iter([index].into_iter().chain(self.patches_of(index)).map(|it| self[it].compiled()));
        match sources.as_slice() {
            [own] => own.clone(),
            _ => self[index].prefab.as_ref()?.lock().patched.clone().filter(|known| known.is_composed_of(&sources)),
        }
    }

    /// The collections that a patch reaches, each with how it names the patched prefab.
    pub(super) fn uses_of_patch(&self, patch: CollectionIndex) -> Vec<Use> {
        let target = self[patch].head().and_then(|head| head.patches.as_ref().map(|target| target.id));
        let mut uses = target.and_then(|id| self.loaded.by_id(id)).map(|it| self.uses_of(*it)).unwrap_or_default();
        uses.retain(|(user, _)| self[*user].head().is_none_or(|head| head.patches.as_ref().map(|it| it.id) != target));
        uses
    }

    /// An entry for each value that a patch sets and a later one sets too, and for what one removes and another uses.
    pub fn patch_conflicts(&self, prefab: CollectionIndex) -> Report {
        let (mut setters, mut report) = (HashMap::<(Id, Attr), Vec<(PrefabKey, Attr)>>::new(), Report::new());
        let (mut removals, mut users) = (Vec::new(), HashMap::<Id, Vec<PrefabKey>>::new());
        let conflict = |entry: &Entry, patch: &PrefabKey, other: &PrefabKey| {
            let message = text::printable(&format!("{} in patch {patch:?} wins over patch {other:?}", entry.message));
            Entry { kind: EntryKind::PatchConflict, message, handle: 0, ..entry.clone() }
        };
        for patch in self.patches_of(prefab) {
            let (collection, Some(head)) = (self.lock(patch), self[patch].head()) else { continue };
            let root = Id::own(head.root);
            let placement =
                collection.layer().get(root).into_iter().flat_map(Record::attrs).filter(Attr::places_a_root);
            let mut items = overrides(&self.schema, &collection, None);
            items.extend(placement.map(|attr| Item { id: root, attr: Some(attr) }));
            for item in items {
                let Some((loc, entry)) = collection.locate(item.id).zip(item.entry(&collection, None)) else {
                    continue;
                };
                let entry = Entry { other: self[patch].id, ..entry };
                if item.attr == Some(Attr::Removed) {
                    removals.push((item.id, head.key.clone(), entry));
                    continue;
                }
                for above in collection.lineage(loc).map(|loc| collection.id(loc)).filter(Id::is_member) {
                    let known = users.entry(above).or_default();
                    known.extend((known.last() != Some(&head.key)).then(|| head.key.clone()));
                }
                let mut rivals = Vec::new();
                for (thing, attr) in item.attr.iter().flat_map(|attr| values_set(&self.schema, &collection, loc, attr))
                {
                    let whole = whole_of(&attr, !collection.is_component(thing));
                    let earlier = setters.entry((collection.id(thing), whole)).or_default();
                    let others = earlier.iter().filter(|(other, set)| *other != head.key && overlap(set, &attr));
                    rivals.extend(others.map(|(other, _)| other.clone()));
                    earlier.push((head.key.clone(), attr));
                }
                report.extend(distinct(rivals).iter().map(|other| conflict(&entry, &head.key, other)));
            }
        }
        for (id, patch, entry) in removals {
            let others = users.get(&id).into_iter().flatten().filter(|other| **other != patch);
            report.extend(others.map(|other| conflict(&entry, &patch, other)));
        }
        report.extend(self.interface_conflicts(prefab));
        report
    }

    /// An entry for each name that two patches expose for different things, or for values of different kinds.
    fn interface_conflicts(&self, prefab: CollectionIndex) -> Report {
        let (mut exposed, mut report) = (HashMap::<Str, Vec<(PrefabKey, Meaning)>>::new(), Report::new());
        for patch in self.patches_of(prefab) {
            let (collection, Some(head)) = (self.lock(patch), self[patch].head()) else { continue };
            for (name, meaning) in exposed_names(&self.schema, &collection, Id::own(head.root)) {
                let earlier = exposed.entry(name.clone()).or_default();
                for (other, _) in earlier.iter().filter(|(_, known)| known.clashes_with(&meaning)) {
                    let message = format!("patches {other:?} and {:?} expose different things as {name:?}", head.key);
                    let entry = Entry::new(EntryKind::PatchConflict, text::printable(&message));
                    report.push(Entry { id: head.root, other: self[patch].id, path: name.to_string(), ..entry });
                }
                earlier.push((head.key.clone(), meaning));
            }
        }
        report
    }
}

/// What an exposed name stands for.
enum Meaning {
    Parameter(Kind),
    Thing(Uuid),
}

impl Meaning {
    /// A parameter and a public name may share a name, and two parameters of one kind become one.
    fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Parameter(a), Self::Parameter(b)) => a != b,
            (Self::Thing(a), Self::Thing(b)) => a != b,
            _ => false,
        }
    }
}

/// The parameters that a patch adds to its prefab, and the public names that it gives.
fn exposed_names(schema: &Schema, patch: &Collection, root: Id) -> Vec<(Str, Meaning)> {
    let (Some(root), mut names) = (patch.locate(root), Vec::new()) else { return Vec::new() };
    let inherited: HashSet<Str> = patch.inherited_parameters(root).map(|it| it.key).collect();
    for parameter in patch.parameters(schema, root).iter().filter(|it| !inherited.contains(&it.key)) {
        names.push((parameter.name.clone(), Meaning::Parameter(patch.parameter_kind(schema, parameter))));
    }
    for (field, _) in patch.record(root).into_iter().flat_map(Record::object_fields) {
        let ObjectField::PublicName(name) = field else { continue };
        names.extend(patch.find_public(root, &name).map(|thing| (name, Meaning::Thing(patch.uuid(thing)))));
    }
    names
}

/// The attribute itself and, for a parameter's value, the fields that it drives.
fn values_set(schema: &Schema, collection: &Collection, loc: Loc, attr: &Attr) -> Vec<(Loc, Attr)> {
    let mut parameters = collection.inherited_parameters(loc);
    let parameter = parameters.find(|it| Attr::Field(ObjectField::Argument(it.key.clone()).key()) == *attr);
    let driven = parameter.into_iter().flat_map(|it| it.fields).filter_map(|field| {
        let leaf = &collection.resolver(schema).type_of(field.component)?.leaves[field.leaf];
        Some((field.component, Attr::Field(FieldKey::new(&leaf.path, Unit::Whole))))
    });
    driven.chain([(loc, attr.clone())]).collect()
}

/// The whole leaf, translation or scale that an attribute is part of.
fn whole_of(attr: &Attr, is_object: bool) -> Attr {
    match attr {
        Attr::Field(key) if is_object => match ObjectField::of(key) {
            Some(ObjectField::Axis(whole, _)) => whole,
            _ => attr.clone(),
        },
        Attr::Field(key) => Attr::Field(FieldKey::new(&key.path, Unit::Whole)),
        _ => attr.clone(),
    }
}

/// Whether two parts of one whole set the same value.
fn overlap(a: &Attr, b: &Attr) -> bool {
    let (Attr::Field(a), Attr::Field(b)) = (a, b) else { return true };
    let is_removal = |key: &FieldKey| matches!(key.unit, Unit::Removed(_));
    a.covers(b) || b.covers(a) || (a.holder() == b.holder() && (is_removal(a) || is_removal(b)))
}

impl CollectionRef {
    /// The patches of this prefab in order, then their conflicts.
    pub fn patches(&self) -> Report {
        self.cache().read(|cache| {
            let entry = |patch: CollectionIndex| {
                let prefab = cache[patch].reference()?;
                let entry = Entry::new(EntryKind::Prefab, format!("{:?}", prefab.key));
                Some(Entry { other: prefab.id, path: prefab.key.as_str().into(), ..entry })
            };
            cache.patches_of(self.index()).filter_map(entry).chain(cache.patch_conflicts(self.index())).collect()
        })
    }

    /// Takes a patch off its prefab, and leaves its file alone.
    pub fn remove_patch(&self) -> Result<()> {
        if !self.open().is_patch() {
            fail!(WrongType, "{} is not a patch", self.open().describe());
        }
        self.cache().edit(|edit| match edit.cache.is_listed(self.index()) {
            true => edit.set_listed(self.index(), false),
            false => fail!(NotFound, "{} has been removed already", self.open().describe()),
        })
    }
}
