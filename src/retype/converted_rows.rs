//! Carrying a struct's bytes through conversions. Its fields become stored values, are migrated as a record's would
//! be, and become bytes again.

use uuid::Uuid;

use crate::base::{EntryKind, Str};
use crate::identity::Id;
use crate::layer::{Bases, FieldKey, Fields, Migrated, Unit};
use crate::schema::heap::Held;
use crate::schema::{Decoder, Encoder, Leaf, LeafIndex, MigrationReport, Relayout, Revision, Type, TypeIndex};

/// Rewrites rows from the old layouts into the new.
pub struct RowMigration<'a> {
    revision: Revision<'a>,
    relayout: Relayout<'a>,
    held: Vec<Held>,
    /// The type, old path, new path and outcome of each value that has been through a conversion's type.
    outcomes: MigrationReport,
}

impl<'a> RowMigration<'a> {
    pub fn new(revision: Revision<'a>) -> Self {
        Self { revision, relayout: Relayout::new(revision), held: Vec::new(), outcomes: MigrationReport::default() }
    }

    /// Writes the leaves of `row` that are `set` into `out`, and tells `wrote` the new index of each that survives.
    pub fn convert_row(
        &mut self,
        ty: TypeIndex,
        row: &[u8],
        out: &mut [u8],
        set: &dyn Fn(&Leaf) -> bool,
        wrote: &mut dyn FnMut(LeafIndex),
    ) {
        let Revision { old: old_schema, new: new_schema } = self.revision;
        let (old, new) = (&*old_schema.types()[ty], &*new_schema.types()[ty]);
        if new.tag.converted.is_subset(&old.tag.converted) {
            return self.relayout.convert_row(ty, row, out, set, wrote);
        }
        self.relayout.convert_row(ty, row, out, &|leaf| leaf.transient && set(leaf), wrote);

        // All of the row goes through, since fields that were not set may share a new array with those that were.
        let stored = self.stored(old, row);
        let traces = stored.trace_conversions(new_schema, &old.tag, new);
        let fields: Fields = traces.iter().rev().map(|it| (it.key.clone(), it.value.clone())).collect();
        let handle_of = |id: &Id| id.owner.as_u64_pair().1;
        let is_set = |path: &Str| old.leaf(path).is_some_and(|leaf| set(&old.leaves[leaf]));
        let any_set = stored.iter().any(|(key, _)| is_set(&key.path));
        let is_joined = new.def.conversions.iter().any(|conversion| conversion.rule.callback.is_some());
        for Migrated { source, key, is_converted, .. } in &traces {
            let from = &stored.iter().as_slice()[*source].0.path;
            // A callback makes its results of all the fields that it is given.
            let is_from_callback = any_set && *is_converted && is_joined;
            if !is_set(from) && !is_from_callback {
                continue;
            }
            let index = new.leaf(&key.path).filter(|index| !new.leaves[*index].transient);
            let written = index.filter(|index| {
                let (leaf, default) = (&new.leaves[*index], &new.defaults[index.index()]);
                let (value, mut encoder) =
                    (fields.resolve(new_schema, leaf, default), Encoder::new(new_schema, &handle_of));
                let is_written = !fields.is_dormant(new_schema, new, key, &mut Bases::new(|_| default.clone()))
                    && encoder.write(&leaf.kind, &value, &mut out[leaf.range.clone()]).is_ok();
                self.held.append(&mut encoder.held);
                is_written
            });
            let outcome = match written {
                None => EntryKind::ValueLost,
                Some(_) if *is_converted => EntryKind::ValueConverted,
                Some(_) => EntryKind::ValueKept,
            };
            self.outcomes.add(ty, from, &key.path, outcome, 1);
            written.map(&mut *wrote);
        }
    }

    /// Handles outlast the change, so each stands in for its target's ID on the way through.
    fn stored(&self, ty: &Type, row: &[u8]) -> Fields {
        let references = |handle| Ok(Some(Id::own(Uuid::from_u64_pair(0, handle)).into()));
        let decoder = Decoder { schema: self.revision.old, references: &references, sparse: true };
        let read = |(_, leaf): (_, &Leaf)| {
            Some((FieldKey::new(&leaf.path, Unit::Whole), decoder.read(&leaf.kind, &row[leaf.range.clone()]).ok()?))
        };
        ty.stored_leaves().filter_map(read).collect()
    }

    /// Adds what it did to `migration`, and hands over the heap values.
    pub fn finish(mut self, migration: &mut MigrationReport) -> Vec<Held> {
        migration.absorb(self.outcomes);
        self.held.extend(self.relayout.finish(migration));
        self.held
    }
}
