//! Moving a subtree to another scene, with its UUIDs, its overrides and its runtime writes.

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::Editor;
use super::move_into_prefab::owners_below;
use crate::base::{CollectTree, Result, fail};
use crate::collection::{Changes, Handle, LeafWrite, Loc, TouchedTypes};
use crate::identity::{Id, derive};
use crate::layer::Records;
use crate::schema::{Decoder, LeafIndex, TypeIndex, Value};

/// A subtree on its way: first `arrive` in the other scene, then `depart` from this one.
pub struct Luggage {
    top: Uuid,
    owners: HashSet<Uuid>,
    /// They name what stays behind by its UUID alone.
    records: Records,
    /// Of everything in it, present or not.
    uuids: Vec<Uuid>,
    writes: Vec<Written>,
}

/// A runtime write, or a transient field that is not zero.
struct Written {
    thing: Id,
    ty: TypeIndex,
    leaf: LeafIndex,
    bytes: Vec<u8>,
    /// For a leaf that holds references, whose handles mean nothing elsewhere.
    value: Option<Value>,
}

impl Editor<'_> {
    pub fn pack_up(&mut self, object: Handle) -> Result<Luggage> {
        self.collection.object(object)?;
        self.collection.admit_rewrite(self.schema, &TouchedTypes::All)?;
        self.unpack_across(object, true)?;
        let (collection, top) = (&*self.collection, self.collection.object(object)?);
        self.check_whole_instances(top, "transfer")?;
        let owners: HashSet<Uuid> = owners_below(collection, &[collection.uuid(top)], true).into_iter().collect();
        let bare = |id: Id| if owners.contains(&id.owner) { id } else { Id::own(collection.uuid_of(id)) };
        let records = owners.iter().flat_map(|owner| collection.layer().group(*owner));
        let mut records: Records = records.map(|(id, record)| (id, record.renamed(bare))).collect_large_tree();
        // A move out of the subtree that has no effect here must not have one there.
        for record in records.values_mut().filter(|it| it.parent_id().is_some_and(|it| !owners.contains(&it.owner))) {
            record.leaves = false;
        }

        let (mut uuids, mut writes) = (Vec::new(), Vec::new());
        for root in owners.iter().filter_map(|owner| collection.locate(Id::own(*owner))) {
            uuids.extend(collection.things_of(root.slot).map(|loc| collection.uuid(loc)));
            writes.append(&mut self.written_in(root, &bare));
        }
        uuids.sort_unstable();
        Ok(Luggage { top: collection.uuid(top), owners, records, uuids, writes })
    }

    fn written_in(&self, root: Loc, rename: &dyn Fn(Id) -> Id) -> Vec<Written> {
        let (collection, mut rows, mut writes) = (&*self.collection, Vec::new(), Vec::new());
        let references = |handle| Ok(collection.locate_handle(handle).map(|it| rename(collection.id(it)).into()));
        let decoder = Decoder { schema: self.schema, references: &references, sparse: false };
        collection.find_runtime_writes(self.schema, root.slot, &mut rows);
        for (row, loc) in rows.iter().filter_map(|row| Some((row, collection.locate_handle(row.handle)?))) {
            for (index, leaf) in self.schema.types()[row.ty].leaves.iter_enumerated() {
                let [bytes, resolved] = [&row.live, &row.resolved].map(|row| &row[leaf.range.clone()]);
                let read = |bytes| decoder.read(&leaf.kind, bytes).ok().filter(|_| !leaf.transient);
                if bytes != resolved && read(bytes).is_none_or(|value| Some(value) != read(resolved)) {
                    let value = read(bytes).filter(|value| value.has_references() || leaf.holds_heap_values());
                    writes.push(Written {
                        thing: collection.id(loc),
                        ty: row.ty,
                        leaf: index,
                        bytes: bytes.to_vec(),
                        value,
                    });
                }
            }
        }
        writes
    }
}

impl Luggage {
    pub fn arrive(&self, editor: &mut Editor, parent: Handle) -> Result<Handle> {
        self.uuids.iter().try_for_each(|uuid| editor.check_uuid_is_free(*uuid))?;
        let mut named = HashMap::new();
        let values = self.writes.iter().filter_map(|write| write.value.as_ref());
        for value in values.chain(self.records.values().flat_map(|record| record.fields.iter().map(|it| &it.1))) {
            value.visit_references(&mut |target| _ = named.insert(target.id, target.id));
        }
        for (_, here) in named.iter_mut().filter(|(id, _)| !self.owners.contains(&id.owner)) {
            *here = editor.collection.locate_uuid(here.owner).map_or(*here, |loc| editor.collection.id(loc));
        }
        let rename = |id: Id| named.get(&id).copied().unwrap_or(id);

        let mut changes = Changes::default();
        changes.extend(self.records.iter().map(|(id, record)| (*id, record.renamed(rename))));
        self.owners.iter().try_for_each(|owner| editor.take_in_loose(&mut changes, *owner))?;
        let top = changes.edit(editor.collection, Id::own(self.top));
        editor.append(top, editor.collection.optional_object(parent)?)?;
        editor.commit(changes)?;
        editor.adopt_members()?;

        for Written { thing, ty, leaf, bytes, value } in &self.writes {
            let (ty, Some(loc)) = (&editor.schema.types()[*ty], editor.collection.locate(*thing)) else { continue };
            let value = value.as_ref().map(|value| value.map_references(&mut |it| Some(rename(it.id).into())));
            let encoded =
                value.map(|it| editor.collection.resolver(editor.schema).encode_as(&ty.leaves[*leaf].kind, &it));
            let encoded = encoded.transpose()?;
            let bytes = encoded.as_ref().map_or(bytes, |(bytes, _held)| bytes);
            editor.collection.write_runtime(editor.schema, &[LeafWrite { loc, ty, leaf: *leaf, bytes }])?;
        }
        match editor.collection.find(editor.handle_of(self.top)) {
            Some(top) => Ok(editor.collection.handle(top)),
            None => fail!(Cycle, "what lies under it in the other scene would form a loop"),
        }
    }

    pub fn depart(&self, editor: &mut Editor) -> Result<()> {
        // What transient fields point at has gone along, so the host must not be told to free it.
        for Written { thing, ty, leaf, bytes, .. } in &self.writes {
            let ty = &editor.schema.types()[*ty];
            if let Some(loc) = editor.collection.locate(*thing).filter(|_| ty.leaves[*leaf].transient) {
                let write = LeafWrite { loc, ty, leaf: *leaf, bytes: &vec![0; bytes.len()] };
                editor.collection.write_runtime(editor.schema, &[write])?;
            }
        }
        // With its instance gone, the ID of a pinned member would no longer tell its UUID.
        let (collection, mut changes) = (&*editor.collection, Changes::default());
        let is_pinned = |id: Id| id.is_member() && collection.uuid_of(id) != derive(id.owner, id.member);
        let rename = |id: Id| {
            if self.owners.contains(&id.owner) && is_pinned(id) { Id::own(collection.uuid_of(id)) } else { id }
        };
        for id in self.owners.iter().flat_map(|owner| collection.layer().referrers(*owner)) {
            changes.extend(collection.layer().get(id).map(|record| (id, record.renamed(rename))));
        }
        editor.delete_owners(vec![self.top], &mut changes, &|record| record.removed = true);
        editor.commit(changes)
    }
}
