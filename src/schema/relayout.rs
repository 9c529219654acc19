//! Carries the bytes of structs from their old layout to their new one, by a plan that is made once for each type.

use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;
use uuid::Uuid;

use super::compare::needs_f64;
use super::heap::Held;
use super::{Decoder, Encoder, Kind, Leaf, LeafIndex, MigrationReport, Revision, Type, TypeIndex, Value};
use crate::base::{EntryKind, Str};
use crate::identity::Id;

type Bytes = SmallVec<[u8; 16]>;

/// It keeps alive the heap values that it has written.
pub struct Relayout<'a> {
    revision: Revision<'a>,
    plans: Vec<Option<Vec<LeafPlan>>>,
    held: Vec<Held>,
}

/// What becomes of one leaf of the old type.
struct LeafPlan {
    /// The index of the new leaf, and its bytes.
    to: Option<(LeafIndex, Range<usize>)>,
    path: Str,
    method: Method,
    /// The results for enum members and heap handles, which many rows share.
    known: HashMap<Bytes, (Option<Bytes>, EntryKind)>,
    /// How many values met each of `MigrationReport::OUTCOMES`.
    counts: [u32; MigrationReport::OUTCOMES.len()],
}

enum Method {
    Copy,
    Number,
    /// Decodes, follows renames and encodes, as a layer's value would be.
    ThroughValue,
    /// A transient struct, which is one leaf although it has fields. It holds the index of its type.
    Fields(TypeIndex, Vec<LeafPlan>),
}

impl<'a> Relayout<'a> {
    pub fn new(revision: Revision<'a>) -> Self {
        Self { revision, plans: revision.old.types().iter().map(|_| None).collect(), held: Vec::new() }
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
        let (revision, old) = (self.revision, &*self.revision.old.types()[ty]);
        let steps = self.plans[ty.index()].get_or_insert_with(|| plan(revision, old, false));
        for (step, leaf) in steps.iter_mut().zip(&old.leaves).filter(|(_, leaf)| set(leaf)) {
            let (written, outcome) = step.run(revision, old, leaf, row, out, &mut self.held);
            step.counts[outcome as usize - EntryKind::ValueKept as usize] += 1;
            written.map(&mut *wrote);
        }
    }

    /// Adds what it did to `migration`, and hands over the heap values.
    pub fn finish(self, migration: &mut MigrationReport) -> Vec<Held> {
        for ((steps, old), new) in self.plans.iter().zip(self.revision.old.types()).zip(self.revision.new.types()) {
            let is_redefined = self.revision.redefines(new);
            for (step, leaf) in steps.iter().flatten().zip(&old.leaves) {
                let counts = MigrationReport::OUTCOMES.into_iter().zip(step.counts);
                for (outcome, count) in counts.filter(|(outcome, _)| is_redefined || *outcome != EntryKind::ValueKept) {
                    migration.add(new.index, &leaf.path, &step.path, outcome, count);
                }
            }
        }
        self.held
    }
}

/// `all_transient` is for a struct that a transient field holds.
fn plan(revision: Revision, old: &Type, all_transient: bool) -> Vec<LeafPlan> {
    let new = &revision.new.types()[old.index];
    let has_moves = revision.old.types().indices().any(|ty| revision.moves(ty));
    let method = |from: &Leaf, to: &Leaf| {
        let is_number = |kind: &Kind| matches!(kind, Kind::Int { .. } | Kind::F32 | Kind::F64);
        let is_opaque = all_transient || (from.transient && to.transient);
        let inner = from.kind.type_name().and_then(|name| revision.old.find(name));
        let is_stale = match from.kind.innermost() {
            Kind::Any | Kind::Bag => has_moves && !is_opaque,
            _ => inner.is_some_and(|inner| revision.moves(inner.index)),
        };
        match revision.old.struct_of(&from.kind) {
            _ if !revision.is_same_kind(&from.kind, &to.kind) && is_number(&from.kind) && is_number(&to.kind) => {
                Method::Number
            }
            _ if !revision.is_same_kind(&from.kind, &to.kind) => Method::ThroughValue,
            // What the host kept in a transient field may be no handle at all.
            _ if !is_stale && (is_opaque || !from.transient) => Method::Copy,
            Some(inner) => Method::Fields(inner.index, plan(revision, inner, true)),
            None => Method::ThroughValue,
        }
    };
    let step = |from: &Leaf| {
        let (path, _) = revision.new.migrate_path(&old.tag, new, &from.path);
        let to = new.leaf(&path).map(|index| (index, &new.leaves[index]));
        // Nothing would keep a heap value alive in a transient field.
        let to = to.filter(|(_, to)| from.transient || !to.transient || !to.kind.is_on_heap());
        LeafPlan {
            method: to.map_or(Method::Copy, |(_, to)| method(from, to)),
            to: to.map(|(index, to)| (index, to.range.clone())),
            path,
            known: HashMap::new(),
            counts: Default::default(),
        }
    };
    old.leaves.iter().map(step).collect()
}

impl LeafPlan {
    /// Returns the new leaf if it wrote any of it.
    #[inline]
    fn run(
        &mut self,
        revision: Revision,
        old: &Type,
        leaf: &Leaf,
        row: &[u8],
        out: &mut [u8],
        held: &mut Vec<Held>,
    ) -> (Option<LeafIndex>, EntryKind) {
        let Some((index, range)) = self.to.clone() else { return (None, EntryKind::ValueLost) };
        let (from, out) = (&row[leaf.range.clone()], &mut out[range]);
        let new_kind = || &revision.new.types()[old.index].leaves[index].kind;
        let (bytes, outcome) = match &mut self.method {
            Method::Copy => {
                out.copy_from_slice(from);
                return (Some(index), EntryKind::ValueKept);
            }
            Method::Fields(ty, steps) => {
                let inner = &revision.old.types()[*ty];
                let set = steps.iter_mut().zip(&inner.leaves);
                let set = set.filter(|(_, leaf)| from[leaf.range.clone()].iter().any(|byte| *byte != 0));
                let worst = set.map(|(step, leaf)| step.run(revision, inner, leaf, from, out, held).1).max();
                return (Some(index), worst.unwrap_or(EntryKind::ValueKept));
            }
            Method::Number => number(revision, &leaf.kind, new_kind(), from, out.len()),
            Method::ThroughValue if leaf.kind.is_on_heap() || matches!(leaf.kind, Kind::Named(_)) => self
                .known
                .entry(Bytes::from_slice(from))
                .or_insert_with(|| through_value(revision, old, &leaf.kind, new_kind(), from, held))
                .clone(),
            Method::ThroughValue => through_value(revision, old, &leaf.kind, new_kind(), from, held),
        };
        (bytes.map(|bytes| out.copy_from_slice(&bytes)).map(|()| index), outcome)
    }
}

fn number(revision: Revision, old: &Kind, new: &Kind, from: &[u8], size: usize) -> (Option<Bytes>, EntryKind) {
    let value = match old {
        // The decoder would look for the shortest decimal, which is slow and only matters in files.
        Kind::F32 => Ok(Value::Float(bytemuck::pod_read_unaligned::<f32>(from).into())),
        _ => Decoder { schema: revision.old, references: &|_| Ok(None), sparse: false }.read(old, from),
    };
    let mut bytes = Bytes::from_elem(0, size);
    match value.and_then(|value| Encoder::new(revision.new, &|_| 0).write(new, &value, &mut bytes).map(|()| value)) {
        Ok(value) if *new == Kind::F32 && needs_f64(&value) => (Some(bytes), EntryKind::ValueRounded),
        Ok(_) => (Some(bytes), EntryKind::ValueConverted),
        Err(_) => (None, EntryKind::ValueLost),
    }
}

fn through_value(
    revision: Revision,
    holder: &Type,
    old: &Kind,
    new: &Kind,
    from: &[u8],
    held: &mut Vec<Held>,
) -> (Option<Bytes>, EntryKind) {
    // Handles outlast the change, so each stands in for its target's ID on the way through.
    let references = |handle| Ok(Some(Id::own(Uuid::from_u64_pair(0, handle)).into()));
    let handle_of = |id: &Id| id.owner.as_u64_pair().1;
    let Ok(value) = Decoder { schema: revision.old, references: &references, sparse: true }.read(old, from) else {
        return (None, EntryKind::ValueLost);
    };
    let migrated = revision.new.migrate_value(Some(&holder.tag), new, &value);
    let mut bytes = Bytes::from_elem(0, revision.new.size_of(new));
    let mut encoder = Encoder::new(revision.new, &handle_of);
    if encoder.write(new, &migrated, &mut bytes).is_err() {
        return (None, EntryKind::ValueLost);
    }
    held.append(&mut encoder.held);
    let outcome = revision.judge(Some((old, &value)), Some((new, &migrated)));
    (Some(bytes), outcome.filter(|outcome| *outcome != EntryKind::ValueOrphaned).unwrap_or(EntryKind::ValueLost))
}
