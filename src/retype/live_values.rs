//! Changing types while their values are live.

use std::sync::Arc;

use super::converted_rows::RowMigration;
use crate::base::{EntryKind, Report, Result};
use crate::cache::{Cache, CacheRef, Edit, LockedTypes, Types};
use crate::collection::{Admitted, Collection, CollectionIndex, Env, RuntimeWrite};
use crate::layer::{Fields, Layer, Migrated, Unit};
use crate::schema::TypeDef;
use crate::schema::{Kind, MigrationReport, Revision, Schema, Type, TypeIndex, TypeTag, Value, Waiting};

/// The type that a record or member with this tag has after the change, if the change reaches it.
fn reached<'a>(revision: Revision<'a>, tag: &TypeTag) -> Option<&'a Type> {
    revision.new.find_stored(&tag.name, tag.version).filter(|ty| revision.reaches(ty.index)).map(Arc::as_ref)
}

/// Records count too, since an override whose member is missing must follow renames all the same.
fn is_affected(collection: &Collection, revision: Revision) -> bool {
    let is_reached = |tag: &Arc<TypeTag>| reached(revision, tag).is_some();
    collection.templates().any(|(template, _)| template.shape.members.iter().flat_map(|one| &one.tag).any(is_reached))
        || collection.layer().iter().flat_map(|(_, record)| &record.ty).any(is_reached)
}

/// The kind and value that an entry of a layer gives, if the leaf takes such entries.
fn unit<'a>(ty: Option<&'a Type>, path: &str, slot: &Unit, value: &'a Value) -> Option<(&'a Kind, &'a Value)> {
    let leaf = ty.and_then(|ty| Some(&ty.leaves[ty.leaf(path)?])).filter(|leaf| !leaf.transient)?;
    match (slot, &leaf.kind, value) {
        (Unit::Whole, kind, _) => Some((kind, value)),
        (Unit::Entry(_), Kind::Bag, Value::Typed(typed)) => Some((&typed.kind, &typed.value)),
        (Unit::Part(_), Kind::Bag, Value::Typed(typed)) => Some((&typed.kind, &typed.value)),
        (Unit::Added(_) | Unit::Element(_) | Unit::Part(_), Kind::List(element), _) => Some((element, value)),
        (Unit::Index(at), kind, _) => Some((kind.element_at(*at)?, value)),
        _ => None,
    }
}

/// Counts what the change will do to the values that a layer sets.
fn survey(layer: &Layer, revision: Revision, migration: &mut MigrationReport) {
    let redefined: oxc_index::IndexVec<TypeIndex, bool> =
        revision.new.types().iter().map(|ty| revision.redefines(ty)).collect();
    let mut paths = hashbrown::HashMap::new();
    for (_, record) in layer.iter().filter(|(_, record)| !record.fields.is_empty()) {
        let Some((tag, new)) = record.ty.as_ref().and_then(|tag| Some((tag, reached(revision, tag)?))) else {
            continue;
        };
        let old = revision.old.types().get(new.index).map(Arc::as_ref);
        if revision.new.has_conversions_for(tag, new) {
            survey_conversions(&record.fields, tag, revision, new, migration);
            continue;
        }
        for (key, value) in record.fields.iter().filter(|(_, value)| redefined[new.index] || revision.touches(value)) {
            let (path, kind) = &*paths
                .entry((Arc::as_ptr(tag), &*key.path))
                .or_insert_with(|| revision.new.migrate_path(tag, new, &key.path));
            let migrated = revision.new.migrate_value(Some(tag), key.unit.kind_within(kind.as_ref()), value);
            let (before, after) = (unit(old, &key.path, &key.unit, value), unit(Some(new), path, &key.unit, &migrated));
            if let Some(outcome) = revision.judge(before, after) {
                migration.add(new.index, &key.path, path, outcome, 1);
            }
        }
    }
}

fn survey_conversions(
    fields: &Fields,
    tag: &Arc<TypeTag>,
    revision: Revision,
    new: &Type,
    report: &mut MigrationReport,
) {
    let old = revision.old.types().get(new.index).map(Arc::as_ref);
    for Migrated { source, key, value, is_converted } in fields.trace_conversions(revision.new, tag, new) {
        let (old_key, old_value) = &fields.iter().as_slice()[source];
        let (before, after) =
            (unit(old, &old_key.path, &old_key.unit, old_value), unit(Some(new), &key.path, &key.unit, &value));
        let outcome = match revision.judge(before, after) {
            Some(_) if Waiting::ForMove.is_in(&key.path) => EntryKind::ValueConverted,
            Some(outcome) if is_converted => outcome.max(EntryKind::ValueConverted),
            Some(outcome) => outcome,
            None => continue,
        };
        report.add(new.index, &old_key.path, &key.path, outcome, 1);
    }
}

/// Takes the values that a conversion moves to other components there. The history cannot follow that.
fn relocate(cache: &mut Cache, affected: &[CollectionIndex]) {
    for &index in affected {
        // What does not fit the limits waits, as an orphan.
        if let Ok((true, _)) = Edit::attempt(cache, |edit| edit.on(index, |editor| editor.relocate())) {
            cache.forget_history_of(index);
        }
    }
}

/// Rewrites runtime writes in the new layouts, to last whatever the layers say afterwards.
fn convert(writes: &mut [RuntimeWrite], revision: Revision, migrator: &mut RowMigration) {
    let mut row = Vec::new();
    for write in writes.iter_mut().filter(|write| revision.reaches(write.ty)) {
        let (RuntimeWrite { resolved, live, .. }, mut leaves) = (&*write, smallvec::SmallVec::new());
        row.clear();
        row.resize(revision.new.types()[write.ty].size, 0);
        migrator.convert_row(
            write.ty,
            live,
            &mut row,
            &|leaf| live[leaf.range.clone()] != resolved[leaf.range.clone()],
            &mut |leaf| leaves.push(leaf),
        );
        write.resolved.clear();
        write.live.clear();
        write.live.extend_from_slice(&row);
        write.leaves = Some(leaves);
    }
}

impl Types {
    /// Adds or changes the types that `choose` gives, seeing the registry as it is, and re-instances what uses them.
    pub fn change(&self, choose: impl FnOnce(&Schema) -> Result<Vec<TypeDef>>) -> Result<Report> {
        let types = self.lock();
        let current = types.schema();
        reinstance(&types, Arc::new(current.with(choose(&current)?)?), MigrationReport::default(), false)
    }
}

/// Takes the new schema everywhere, or with `dry_run` only reports what that would do. `migration` has the values
/// that the caller converts itself.
pub(super) fn reinstance(
    types: &LockedTypes,
    new: Arc<Schema>,
    mut migration: MigrationReport,
    dry_run: bool,
) -> Result<Report> {
    let old = types.schema();
    let revision = Revision { old: &old, new: &new };
    if revision.changes_nothing() {
        return Ok(Report::new());
    }
    let handles = types.caches();
    let mut caches: Vec<_> = handles.iter().map(CacheRef::exclusive).collect();

    let mut affected = Vec::new();
    for cache in &mut caches {
        if !dry_run {
            cache.propagate_pending()?;
        }
        affected.push(admit(cache, revision, &mut migration)?);
    }

    // Nothing fails from here on.
    let mut migrator = RowMigration::new(revision);
    if !dry_run {
        types.set_schema(new.clone());
    }
    for (cache, affected) in caches.iter_mut().zip(affected) {
        if !dry_run {
            cache.schema = new.clone();
            for (index, _) in cache.iter() {
                cache.lock_live(index).schema = new.clone();
            }
        }
        let rebuilt: Vec<CollectionIndex> = affected.iter().map(|(index, _)| *index).collect();
        for (index, admitted) in affected {
            let mut collection = cache.lock(index);
            if dry_run {
                let mut writes = Vec::new();
                for owner in collection.owners() {
                    collection.find_runtime_writes(&old, owner.slot, &mut writes);
                }
                convert(&mut writes, revision, &mut migrator);
            } else {
                collection.take_schema(&admitted, &old, cache.env(), |writes| convert(writes, revision, &mut migrator));
                cache[index].drop_template();
            }
        }
        if !dry_run && new.moves_between_components() {
            relocate(cache, &rebuilt);
        }
    }
    migrator.finish(&mut migration);
    Ok(migration.report(revision))
}

/// The collections of a cache that the change reaches, innermost first, once each is known to be able to take it.
fn admit(
    cache: &Cache,
    revision: Revision,
    migration: &mut MigrationReport,
) -> Result<Vec<(CollectionIndex, Admitted)>> {
    let direct = cache.iter().map(|(index, _)| index).filter(|index| is_affected(&cache.lock(*index), revision));
    let mut affected = Vec::new();
    for index in cache.with_dependents(direct) {
        let collection = cache.lock(index);
        let admitted = collection.admit_schema(revision.old, Env { schema: revision.new, ..cache.env() });
        affected.push((index, admitted.map_err(|error| error.within(cache[index].describe()))?));
        survey(collection.layer(), revision, migration);
    }
    Ok(affected)
}
