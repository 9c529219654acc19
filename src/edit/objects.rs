//! Creating and placing objects and components.

use hashbrown::HashSet;
use uuid::Uuid;

use super::Editor;
use crate::base::{Result, fail};
use crate::collection::{Batch, Changes, Copies, Handle, Handles, InitialValues, Loc, ROOT};
use crate::identity::{Id, PrefabRef};
use crate::layer::{Position, Record};
use crate::schema::{DISABLED, Type};

const ONE: Batch = Batch { count: 1, transforms: &[], promised: None };

impl Editor<'_> {
    /// Makes `record` the last child of `parent`.
    pub fn append(&self, record: &mut Record, parent: Option<Loc>) -> Result<()> {
        if parent.is_none() && self.collection.inside.is_some() {
            fail!(Refused, "a prefab has one root, so everything else in it needs a parent");
        }
        record.parent = parent.map(|parent| self.collection.reference(parent));
        record.position = Some(self.collection.last_position(record.parent_id(), record.ty.is_some()));
        Ok(())
    }

    /// The handle of an own thing that a commit has just made.
    pub fn handle_of(&self, uuid: Uuid) -> Handle {
        self.collection.locate(Id::own(uuid)).map_or(0, |loc| self.collection.handle(loc))
    }

    /// Makes things from one record, as the last children of `parent`.
    fn add(&mut self, mut record: Record, parent: Option<Loc>, batch: Batch) -> Result<Handles> {
        let Batch { count, transforms, promised } = batch;
        if let Some(parent) = parent {
            self.collection.record_spawn(parent);
        }
        self.append(&mut record, parent)?;
        if count == 0 {
            return Ok(Handles::new());
        }
        let (prefabs, first) = (self.prefabs, record.position.unwrap_or_default());
        let individual = |nth: usize, record: &mut Record| {
            record.position = Some(Position { rank: first.rank + nth as f64, ..first });
            if let Some(transform) = transforms.get(nth) {
                record.set_transform(transform);
            }
            prefabs.uuids().next()
        };
        let copies = Copies { record, parent, count, promised };
        let (handles, committed) = self.collection.append(self.env(), copies, individual, self.approval())?;
        self.note(committed);
        Ok(handles)
    }

    pub fn create_object(&mut self, parent: Option<Loc>, name: &str) -> Result<Handle> {
        Ok(self.add(Record::own_object(name), parent, ONE)?[0])
    }

    pub fn add_component(&mut self, object: Loc, ty: &Type) -> Result<Handle> {
        self.add_promised_component(object, ty, None)
    }

    pub fn add_promised_component(&mut self, object: Loc, ty: &Type, promised: Option<Handle>) -> Result<Handle> {
        let record = Record { own: true, ty: Some(ty.tag.clone()), ..Record::default() };
        Ok(self.add(record, Some(object), Batch { promised, ..ONE })?[0])
    }

    /// Switches an object and its subtree on or off for queries.
    pub fn set_enabled(&mut self, object: Loc, is_enabled: bool) -> Result<()> {
        let switches = self.collection.components_of(object, DISABLED);
        match is_enabled {
            true => self.destroy_all(&switches),
            false if switches.is_empty() => self.add_component(object, &self.schema.types()[DISABLED]).map(drop),
            false => Ok(()),
        }
    }

    /// Places a prefab, and makes runtime writes to the root of each instance.
    pub fn spawn(
        &mut self,
        prefab: &PrefabRef,
        parent: Option<Loc>,
        batch: Batch,
        values: &[InitialValues],
    ) -> Result<Handles> {
        if let Some(inside) = self.collection.inside {
            self.prefabs.check_nesting(inside.prefab, prefab)?;
        }
        let Some(template) = self.prefabs.template(prefab) else {
            fail!(NotFound, "prefab {:?} is not in the cache", prefab.key)
        };
        let _held =
            values.iter().map(|it| it.check(self.schema, &template, batch.count)).collect::<Result<Vec<_>>>()?;

        let roots = if self.skips_records && parent.is_none() && batch.count > 0 && template.unshared_leaves.is_empty()
        {
            let roots = self.collection.spawn_prefab(self.env(), (prefab, template), batch, self.prefabs.uuids())?;
            self.spawned.extend_from_slice(&roots);
            self.has_skipped_records = true;
            roots
        } else {
            let (instance, label) = (Some(self.collection.plain_instance(prefab)), Some(template.names[ROOT].clone()));
            self.add(Record { own: true, instance, label, ..Record::default() }, parent, batch)?
        };
        values.iter().try_for_each(|values| self.collection.write_initial(self.schema, &roots, values))?;
        Ok(roots)
    }

    fn set(&mut self, object: Loc, set: impl FnOnce(&mut Record)) -> Result<()> {
        let mut changes = Changes::default();
        set(changes.edit_at(self.collection, object));
        self.commit(changes)
    }

    pub fn set_name(&mut self, object: Loc, name: &str) -> Result<()> {
        self.set(object, |record| record.name = Some(name.into()))
    }

    pub fn set_do_not_save(&mut self, object: Loc, flag: bool) -> Result<()> {
        if flag {
            self.check_not_root(object, "left out of its file")?;
            self.check_whole_instances(object, "leave out of the file")?;
        }
        self.set(object, |record| record.do_not_save = flag)
    }

    pub(super) fn check_not_root(&self, loc: Loc, action: &str) -> Result<()> {
        if self.collection.inside.is_some_and(|inside| self.collection.id(loc) == Id::own(inside.root)) {
            fail!(Refused, "{} is the root of its prefab, and cannot be {action}", self.collection.describe(loc));
        }
        Ok(())
    }

    /// The members in a subtree whose innermost instance has its root outside it, each with that root.
    fn members_without_root(&self, top: Loc) -> Vec<(Loc, Loc)> {
        let (collection, mut inside, mut members_without_root) = (&*self.collection, HashSet::new(), Vec::new());
        if !top.is_root() || collection.has_crossings() {
            for loc in collection.subtree(Some(top), false) {
                let scope = loc.at(collection.member(loc).scope);
                members_without_root.extend((!loc.is_root() && !inside.contains(&scope)).then_some((loc, scope)));
                inside.insert(loc);
            }
        }
        members_without_root
    }

    pub(super) fn check_whole_instances(&self, top: Loc, action: &str) -> Result<()> {
        if let Some((member, root)) = self.members_without_root(top).first() {
            let [top, member, root] = [top, *member, *root].map(|loc| self.collection.describe(loc));
            fail!(Refused, "cannot {action} {top}: {member} is a member of the instance {root}, which is outside it");
        }
        Ok(())
    }

    fn check_move(&self, loc: Loc, parent: Option<Loc>) -> Result<()> {
        let collection = &*self.collection;
        self.check_not_root(loc, "moved")?;
        // Nothing outside the block lies under its root, so there is no need to climb from a deep parent.
        if loc.is_root() && !collection.has_placed_children(loc) && parent.is_none_or(|parent| parent.slot != loc.slot)
        {
            return Ok(());
        }
        let above: Vec<Loc> = parent.into_iter().flat_map(|parent| collection.lineage(parent)).collect();
        if above.contains(&loc) {
            fail!(
                Cycle,
                "{} cannot move under {}, which is inside it",
                collection.describe(loc),
                collection.describe(above[0])
            );
        }
        let mut members_without_root = self.members_without_root(loc);
        members_without_root.dedup_by_key(|(_, scope)| *scope);
        for (member, scope) in members_without_root {
            let between = above.iter().take_while(|step| **step != member.at(ROOT));
            if !above.contains(&scope) {
                fail!(
                    Refused,
                    "{} cannot leave its instance, {}; unpack that first",
                    collection.describe(member),
                    collection.describe(scope)
                );
            }
            if let Some(unsaved) =
                between.copied().find(|step| collection.record(*step).is_some_and(|record| record.do_not_save))
            {
                fail!(
                    Refused,
                    "member {} cannot move under {}, which is not saved",
                    collection.describe(member),
                    collection.describe(unsaved)
                );
            }
        }
        Ok(())
    }

    /// Puts a thing under `parent`, just before the sibling `next` or else last. It keeps its local transform.
    pub fn place(&mut self, loc: Loc, parent: Option<Loc>, next: Option<Loc>) -> Result<()> {
        let collection = &*self.collection;
        if let Some(next) = next.filter(|next| collection.parent(*next) != parent) {
            fail!(InvalidArgument, "{} is not a child of the new parent", collection.describe(next));
        }
        let changes_parent = collection.parent(loc) != parent;
        if changes_parent {
            self.check_move(loc, parent)?;
        } else if next == Some(loc) || (parent.is_none() && collection.inside.is_some()) {
            return Ok(());
        }
        let (mut changes, is_placed) = (Changes::default(), collection.is_placed(loc));
        let mut placed = Record { ty: collection.member(loc).tag.clone(), ..Record::default() };
        self.append(&mut placed, parent)?;
        if let Some((position, shifted)) = next.map(|next| collection.position_before(next)) {
            for (id, position) in shifted {
                changes.edit(collection, id).position = Some(position);
            }
            placed.position = Some(position);
        }
        let record = changes.edit_at(collection, loc);
        record.position = placed.position;
        // An orphaned parent override would keep the position from taking effect.
        if changes_parent || (record.parent.is_some() && !is_placed) {
            record.parent = placed.parent;
        }
        if changes_parent && !loc.is_root() { self.commit_move(loc, changes) } else { self.commit(changes) }
    }

    /// A member's move has no effect if it forms a loop with one that is an orphan, which only the commit can tell.
    fn commit_move(&mut self, member: Loc, changes: Changes) -> Result<()> {
        let (id, earlier) = (self.collection.id(member), self.inverses.len());
        self.commit(changes)?;
        if self.collection.locate(id).is_some_and(|member| self.collection.is_placed(member)) {
            return Ok(());
        }
        if let Some(inverse) = self.inverses.get(earlier).cloned() {
            self.commit(inverse)?;
        }
        let name = self.collection.describe(member);
        fail!(Refused, "moving {name} there would form a loop with an orphaned move; prune or re-attach that first")
    }
}
