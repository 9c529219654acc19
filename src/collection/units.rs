//! Editing one element of a list, or one entry of a bag. `commit` resolves and encodes a whole leaf, so filling one
//! unit by unit would cost the square of its length. When a leaf is edited again straight away, this changes the
//! record and the heap value where they stand, with the result that `commit` would have.

use uuid::Uuid;

use super::resolve::LeafBytes;
use super::storage::admission::{Demand, record_bytes};
use super::{Aspect, Changed, Changes, Collection, Committed, Env, Loc, TouchedTypes};
use crate::base::{CollectTree, Result, Size};
use crate::layer::{FieldKey, Record};
use crate::schema::heap::{self, Content, Packed};
use crate::schema::{LeafIndex, Schema, Value, read_handle};

/// The list or bag that the last change to a collection has edited.
pub struct RecentLeaf {
    pub loc: Loc,
    pub leaf: LeafIndex,
    /// Its live value then. Another one is a runtime write.
    handle: u64,
    /// A list's elements, as the layers give them.
    pub elements: Vec<(Uuid, Value)>,
    /// Whether each element's place follows from the one before it, as after an insertion.
    pub is_chained: bool,
}

/// A new element or entry, and what the record must say for it.
pub struct UnitEdit {
    /// A list of the one element, or a bag of the one entry.
    pub alone: Value,
    /// For a list: where the element goes, and a list of the one that it replaces.
    pub place: (usize, Option<Value>),
    /// Those that these replace hold no references.
    pub entries: Vec<(FieldKey, Value)>,
}

impl Collection {
    fn live_handle(&self, schema: &Schema, loc: Loc, leaf: LeafIndex) -> u64 {
        let span = self.resolver(schema).span(loc, Aspect::Leaf(leaf));
        span.map_or(0, |(table, range)| read_handle(&self.row(loc, table)[range]))
    }

    /// Call after an edit of a list or a bag. Any other change forgets it.
    pub fn note_recent_leaf(
        &mut self,
        schema: &Schema,
        loc: Loc,
        leaf: LeafIndex,
        elements: Vec<(Uuid, Value)>,
        is_chained: bool,
    ) {
        let handle = self.live_handle(schema, loc, leaf);
        self.recent_leaf = Some(Box::new(RecentLeaf { loc, leaf, handle, elements, is_chained }));
    }

    pub fn take_recent_leaf(&mut self, schema: &Schema, loc: Loc, leaf: LeafIndex) -> Option<RecentLeaf> {
        let recent = *self.recent_leaf.take().filter(|recent| (recent.loc, recent.leaf) == (loc, leaf))?;
        (recent.handle == self.live_handle(schema, loc, leaf) && self.record(loc).is_some()).then_some(recent)
    }

    /// `None` if it takes a `commit` after all, and then nothing has changed.
    pub fn commit_unit(
        &mut self,
        env: Env,
        recent: &RecentLeaf,
        edit: UnitEdit,
        approve: &dyn Fn(&TouchedTypes) -> Result<()>,
    ) -> Result<Option<Committed>> {
        let (schema, id, aspect) = (env.schema, self.id(recent.loc), Aspect::Leaf(recent.leaf));
        let (Some(content), Some(record)) = (self.spliced(schema, recent, &edit)?, self.record(recent.loc)) else {
            return Ok(None);
        };
        let old = edit.entries.iter().filter_map(|(key, _)| Some((key.clone(), record.fields.get(key)?.clone())));
        let bytes = |fields| record_bytes(schema, &Record { ty: record.ty.clone(), fields, ..Record::default() });
        let (old_bytes, new_bytes) = (bytes(old.collect()), bytes(edit.entries.iter().cloned().collect()));
        let touched = self.types_of(schema, [(id, aspect)].iter());
        let demand = Demand { record_bytes: new_bytes, freed: Size::of_bytes(old_bytes), ..Demand::new(touched) };
        let admitted = self.admit(env, &demand, approve)?;

        let mut inverse = Changes::default();
        for (key, value) in edit.entries {
            inverse.units.push((id, key.clone(), self.layer.put_field(id, key, value)));
        }
        self.record_bytes = self.record_bytes + new_bytes - old_bytes;
        let held = heap::intern(content);
        let live = LeafBytes { bytes: held.handle().to_ne_bytes()[..].into(), held: vec![held] };
        self.write_value(&admitted, schema, recent.loc, aspect, live);
        self.mark_dirty(id.owner);
        let values = self.is_prefab().then_some((id, aspect)).into_iter().collect_tree();
        Ok(Some(Committed { inverse, changed: Changed { structure: false, values } }))
    }

    /// The live value with the edit in it. It must equal what encoding the whole would give, to be the same heap value.
    fn spliced(&self, schema: &Schema, recent: &RecentLeaf, edit: &UnitEdit) -> Result<Option<Content>> {
        let encoded = |value: &Value| {
            let LeafBytes { bytes, held: _held } = self.resolver(schema).encode(recent.loc, recent.leaf, value);
            heap::content(read_handle(&bytes))
        };
        let (at, replaced) = (edit.place.0, edit.place.1.as_ref().map(encoded).transpose()?.flatten());
        Ok(match (heap::content(recent.handle)?.as_deref(), encoded(&edit.alone)?.as_deref()) {
            (Some(Content::Sequence(all)), Some(Content::Sequence(one))) => {
                schema.check_sequence(&all.kind, at + 1)?;
                let old =
                    replaced.as_deref().and_then(|old| if let Content::Sequence(old) = old { Some(old) } else { None });
                with_element(all, at, old, one).map(Content::Sequence)
            }
            (Some(Content::Bag(all)), Some(Content::Bag(one))) => {
                let (mut all, entry) = (all.clone(), one[0].clone());
                match all.binary_search_by(|(name, _)| name.cmp(&entry.0)) {
                    Ok(at) => all[at] = entry,
                    Err(at) => all.insert(at, entry),
                }
                Some(Content::Bag(all))
            }
            _ => None,
        })
    }
}

/// A sequence with one element added at its end, or put in the place of `old`. The heap values inside a sequence are in
/// its elements' order, so only the last element's can be told apart.
fn with_element(all: &Packed, at: usize, old: Option<&Packed>, new: &Packed) -> Option<Packed> {
    let (stride, old_held) = (new.bytes.len(), old.map_or(0, |old| old.held.len()));
    if at + 1 < all.count && old_held + new.held.len() > 0 {
        return None;
    }
    let mut all = all.clone();
    all.bytes.splice(at * stride..(at + usize::from(old.is_some())) * stride, new.bytes.iter().copied());
    all.held.truncate(all.held.len().checked_sub(old_held)?);
    all.held.extend_from_slice(&new.held);
    all.count += usize::from(old.is_none());
    Some(all)
}
