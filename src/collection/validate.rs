//! The invariants of a collection: all of the live form follows from the layer and the templates. Each container
//! checks its own indexes, and this file checks that they agree with one another.

use hashbrown::HashSet;

use uuid::Uuid;

use super::hierarchy::order::OrderKey;
use super::storage::admission::record_bytes;

use super::{Collection, Loc};
use crate::base::loops::find_loops;
use crate::base::{OrderBy, Result, ensure};
use crate::identity::Id;
use crate::layer::Record;
use crate::schema::{Decoder, Schema, Type};

impl Collection {
    /// Fails with the first invariant that does not hold. It changes nothing, and takes time in proportion to the
    /// whole.
    pub fn validate(&self, schema: &Schema) -> Result<()> {
        self.layer.validate()?;
        self.blocks.validate()?;
        self.templates().try_for_each(|(template, _)| template.shape.validate())?;
        self.validate_blocks(schema)?;
        self.validate_identities()?;
        self.validate_members_by_uuid()?;
        self.validate_places()?;
        self.validate_presence()?;
        self.validate_spawns()?;
        self.validate_archetypes()?;
        self.validate_grouping()?;
        self.validate_world()?;
        self.validate_views()?;
        self.validate_rows(schema)
    }

    fn things(&self) -> impl Iterator<Item = Loc> {
        self.blocks.slots().flat_map(|slot| self.things_of(slot))
    }

    /// Each own record has a block of the kind that it asks for.
    fn validate_blocks(&self, schema: &Schema) -> Result<()> {
        let own: Vec<_> = self.layer.iter().filter(|(_, record)| record.own).collect();
        let unrecorded = self.owners().filter(|root| self.is_unrecorded(*root)).count();
        ensure!(own.len() + unrecorded == self.blocks.slots().count(), "there are as many blocks as own records");
        for (id, record) in own {
            let blocks = &self.blocks;
            let made_of =
                blocks.slot(id.owner).map(|slot| (blocks.instance(slot), &blocks.sources[blocks[slot].source].key));
            ensure!(
                made_of == Some((record.instance.as_ref(), &self.source_key(id.owner, record))),
                "{id} has the block of its record"
            );
        }
        let bytes: u64 = self.layer.iter().map(|(_, record)| record_bytes(schema, record)).sum();
        ensure!(
            self.record_bytes == bytes + (unrecorded * Record::LEAST_WEIGHT) as u64,
            "the records' bytes are counted"
        );
        Ok(())
    }

    /// Each thing has a handle, an ID and a UUID of its own.
    fn validate_identities(&self) -> Result<()> {
        let mut uuids = HashSet::new();
        for loc in self.things() {
            let id = self.id(loc);
            ensure!(self.locate_handle(self.handle(loc)) == Some(loc), "{id} is found by its handle");
            ensure!(self.locate(id) == Some(loc) || self.is_unrecorded(loc), "{id} is found by its ID");
            ensure!(uuids.insert(self.uuid(loc)), "nothing else has the UUID of {id}");
        }
        if let Some(inside) = self.inside {
            let root = self.locate(Id::own(inside.root));
            ensure!(root.is_some() && self.children(None) == root.as_slice(), "a prefab has its one root");
        }
        Ok(())
    }

    /// The sibling order has what the layer places, where the layer says.
    fn validate_places(&self) -> Result<()> {
        let mut keys = Vec::new();
        for loc in self.things() {
            let (id, record, key) = (self.id(loc), self.record(loc), self.blocks[loc.slot].order_key(loc.index));
            let (parent, position) = record.map_or((None, None), |record| (record.parent_id(), record.position));
            match (record, key) {
                (Some(record), _) if loc.is_root() => keys.push((OrderKey::of_own(id.owner, record), loc.slot)),
                (_, Some(key)) => {
                    let inherited = self.id(loc.at(self.member(loc).parent));
                    let place = (parent.unwrap_or(inherited), position.unwrap_or_default());
                    ensure!(parent.is_some() || position.is_some(), "member {id} is placed only if the layer moves it");
                    ensure!((key.parent, key.position) == place, "member {id} is placed where the layer says");
                    self.validate_crossing(loc)?;
                    keys.push((*key, loc.slot));
                }
                // A move to another parent may be an orphan.
                (_, None) => ensure!(parent.is_some() || position.is_none(), "member {id} has its new position"),
            }
        }
        for (key, _) in &keys {
            let parent = self.blocks.slot(key.parent.owner).map(|slot| &self.blocks[slot]);
            ensure!(
                parent.is_none_or(|it| it.has_placed_children),
                "{} knows that {} lies under it",
                key.parent,
                key.id
            );
        }
        self.order.validate(&keys)
    }

    /// A moved member lies in its instance unless it has left, and its parent's owner would report a change.
    fn validate_crossing(&self, member: Loc) -> Result<()> {
        let id = self.id(member);
        let mut owners =
            self.lineage(member).skip(1).take(self.things().count()).map(|loc| self.id(loc).owner).peekable();
        let is_known = |owner: &Uuid| {
            *owner == id.owner || self.reparented_into.get(owner).is_some_and(|it| it.contains(&id.owner))
        };
        ensure!(owners.peek().is_none_or(is_known), "the parent of member {id} knows of it");
        let has_left = self.left_members(member.slot).contains(&member.index);
        ensure!(
            owners.any(|owner| owner == id.owner) != has_left,
            "member {id} lies in its instance unless it has left"
        );
        Ok(())
    }

    /// What is attached, absent and present is what a climb to the top would find.
    fn validate_presence(&self) -> Result<()> {
        ensure!(find_loops(self.things(), |loc| self.parent(loc)).is_empty(), "nothing is its own ancestor");
        for root in self.owners() {
            let (id, attached) = (self.id(root), self.blocks[root.slot].attached);
            ensure!(attached == self.should_be_attached(root.slot), "{id} is attached if its parent is present");
            for loc in self.things_of(root.slot).skip(1) {
                let mut in_block = self.lineage(loc).take_while(|it| *it != root).filter(|it| it.slot == root.slot);
                let is_removed = in_block.any(|above| self.record(above).is_some_and(|record| record.removed));
                ensure!(
                    self.is_removed(loc) == is_removed,
                    "{} is absent if it or an ancestor is removed",
                    self.id(loc)
                );
            }
        }
        let mut present: Vec<Loc> = self.things().filter(|loc| self.is_present(*loc)).collect();
        let mut walked = self.subtree(None, true);
        present.order();
        walked.order();
        ensure!(walked == present, "a walk meets all that is present, once");
        Ok(())
    }

    /// Where no runtime write or view has been, the rows hold what the layers say.
    fn validate_rows(&self, schema: &Schema) -> Result<()> {
        for root in self.owners().filter(|root| !self.is_unrecorded(*root)) {
            for (index, table) in self.template(root).tables.iter_enumerated() {
                let ((column, live), ty) = (self.table_rows(root.slot, index), &schema.types()[table.ty]);
                ensure!(table.stride == ty.size, "{} has today's layout of {:?}", self.id(root), ty.name());
                if column.has_runtime_writes || self.is_viewed(table.ty) {
                    continue;
                }
                let mut resolved = vec![0; live.len()];
                let _held = self.resolver(schema).render(root.slot, index, &mut resolved);
                for (row, member) in table.members.iter_enumerated() {
                    let [live, resolved] = [live, &resolved].map(|rows| &rows[table.span(row)]);
                    self.validate_row(schema, root.at(*member), ty, live, resolved)?;
                }
            }
        }
        Ok(())
    }

    /// A reference to something that is gone may keep its handle, so bytes that differ are compared as values.
    fn validate_row(&self, schema: &Schema, loc: Loc, ty: &Type, live: &[u8], resolved: &[u8]) -> Result<()> {
        let references = |handle| Ok(self.find(handle).map(|target| self.id(target).into()));
        let decoder = Decoder { schema, references: &references, sparse: false };
        for leaf in ty.leaves.iter().filter(|leaf| live[leaf.range.clone()] != resolved[leaf.range.clone()]) {
            let read = |row: &[u8]| decoder.read(&leaf.kind, &row[leaf.range.clone()]);
            let (id, live, resolved) = (self.id(loc), read(live)?, read(resolved)?);
            ensure!(live == resolved, "{:?} of {id} is {resolved}, as the layers say, and not {live}", leaf.path);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::base::Limits;
    use crate::collection::{Changes, Env};
    use crate::layer::Floats;

    const PARENT: Id = Id::own(Uuid::from_u128(1));
    const CHILD: Id = Id::own(Uuid::from_u128(2));

    /// What the validator says of a parent and its child, once something has gone around `commit`.
    fn complaint(damage: impl FnOnce(&mut Collection)) -> String {
        let (schema, mut collection, mut changes) =
            (Schema::new(Vec::new()), Collection::default(), Changes::default());
        changes.put(PARENT, Record::own_object("parent"));
        changes.put(CHILD, Record { parent: Some(PARENT.into()), ..Record::own_object("child") });
        let env = Env { schema: &schema, library: &(), limits: Some(&Limits::DEFAULT) };
        collection.commit(env, changes, &|_| Ok(())).unwrap();
        collection.validate(&schema).unwrap();
        damage(&mut collection);
        collection.validate(&schema).unwrap_err().message.clone()
    }

    fn change_child(collection: &mut Collection, change: impl FnOnce(&mut Record)) {
        let mut record = collection.layer.put(CHILD, None).unwrap();
        change(&mut record);
        collection.layer.put(CHILD, Some(record));
    }

    #[test]
    fn damage_is_named() {
        let child = |collection: &Collection| collection.locate(CHILD).unwrap().slot;
        for (said, expected) in [
            (complaint(|it| _ = it.layer.put(CHILD, None)), "as many blocks as own records"),
            (complaint(|it| it.record_bytes += 1), "bytes are counted"),
            (complaint(|it| change_child(it, |record| record.parent = None)), "is in the sibling order"),
            (complaint(|it| change_child(it, |record| record.scale = Some(Floats([2.0; 3])))), "as the layers say"),
            (
                complaint(|it| {
                    let slot = child(it);
                    it.blocks.set_attached(slot, false);
                }),
                "is attached if its parent is present",
            ),
        ] {
            assert!(said.contains(expected), "{said:?} does not say {expected:?}");
        }
    }
}
