//! Destroying objects and components.

use hashbrown::HashSet;
use uuid::Uuid;

use super::Editor;
use crate::base::{OrderBy, Result};
use crate::collection::{Changes, Loc, TouchedTypes};
use crate::identity::Id;
use crate::layer::Record;

impl Editor<'_> {
    /// Deletes own things, with everything that the layer has placed under them, dormant things included.
    /// `stranded` gets the members of other instances that had been moved there.
    pub(super) fn delete_owners(&self, mut owners: Vec<Uuid>, changes: &mut Changes, stranded: &dyn Fn(&mut Record)) {
        let (collection, mut members) = (&*self.collection, Vec::new());
        while let Some(owner) = owners.pop() {
            if changes.is_deleted(Id::own(owner)) {
                continue;
            }
            for (id, _) in collection.layer().group(owner) {
                changes.delete(id);
            }
            for (id, _) in collection.placed_under(owner) {
                if id.is_member() { members.push(id) } else { owners.push(id.owner) }
            }
        }
        members.retain(|id| !changes.is_deleted(Id::own(id.owner)));
        for id in members {
            let record = changes.edit(collection, id);
            (record.parent, record.position) = (None, None);
            stranded(record);
        }
    }

    /// An own thing is deleted. A member gets a removal, and keeps its other overrides for when that is reverted.
    pub fn destroy(&mut self, loc: Loc) -> Result<()> {
        self.collection.record_spawn(loc);
        self.destroy_recorded(&[loc])
    }

    /// As `destroy`, for things of which one may be named twice or lie under another. Unrecorded spawns are destroyed
    /// beyond recall, so this is the last step of its edit.
    pub fn destroy_all(&mut self, things: &[Loc]) -> Result<()> {
        if things.is_empty() {
            return Ok(());
        }
        let admitted = self.collection.admit_rewrite(self.schema, &TouchedTypes::All)?;
        for &loc in things.iter().filter(|loc| !loc.is_root() || !self.skips_records) {
            self.collection.record_spawn(loc);
        }
        let (spawns, recorded): (Vec<Loc>, _) = things.iter().partition(|loc| self.collection.is_unrecorded(**loc));

        self.destroy_recorded(&self.topmost(recorded))?;
        // A reference with no target makes a commit record every spawn.
        let (spawns, recorded): (Vec<Loc>, _) = spawns.iter().partition(|loc| self.collection.is_unrecorded(**loc));
        self.destroy_recorded(&recorded)?;
        for root in spawns {
            if self.collection.has_block(root.slot) {
                self.collection.destroy_spawn(&admitted, self.schema, root);
                self.has_skipped_records = true;
            }
        }
        Ok(())
    }

    /// Leaves out the members that go with an ancestor, which must not get a removal of their own.
    fn topmost(&self, mut things: Vec<Loc>) -> Vec<Loc> {
        let collection = &*self.collection;
        things.order();
        things.dedup();
        let all: HashSet<Loc> = things.iter().copied().collect();
        let is_covered = |loc: Loc| collection.lineage(loc).skip(1).any(|above| all.contains(&above));
        things.retain(|loc| all.len() == 1 || (loc.is_root() && !collection.has_crossings()) || !is_covered(*loc));
        things
    }

    fn destroy_recorded(&mut self, things: &[Loc]) -> Result<()> {
        if !self.collection.has_crossings() {
            return self.delete_and_remove(things);
        }
        // A member that has left its instance outlives it.
        let handles = Vec::from_iter(things.iter().map(|loc| self.collection.handle(*loc)));
        handles.iter().try_for_each(|handle| self.unpack_across(*handle, false))?;
        self.delete_and_remove(&Vec::from_iter(handles.into_iter().filter_map(|it| self.collection.find(it))))
    }

    fn delete_and_remove(&mut self, things: &[Loc]) -> Result<()> {
        let (collection, mut changes, mut owners) = (&*self.collection, Changes::default(), Vec::new());
        for &loc in things {
            self.check_not_root(loc, "destroyed")?;
            // Deleting an owner takes all that it hosts, so the walk goes below one only for other instances' members.
            collection.walk(Some(loc), true, None, |below, parent: Option<Loc>| {
                if below.is_root() {
                    owners.push(collection.uuid(below));
                } else if parent.is_none_or(|parent| parent.slot != below.slot) {
                    let record = changes.edit_at(collection, below);
                    record.removed = true;
                    if parent.is_some() {
                        (record.parent, record.position) = (None, None);
                    }
                }
                (!below.is_root() || collection.has_crossings()).then_some(Some(below))
            });
        }
        self.delete_owners(owners, &mut changes, &|record| record.removed = true);
        if things.is_empty() { Ok(()) } else { self.commit(changes) }
    }
}
