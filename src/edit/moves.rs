//! Moving things, and what keeps a member in its instance.

use glam::Mat4;
use hashbrown::HashSet;

use super::Editor;
use super::hierarchy_snapshot::reposition;
use crate::base::{Result, fail};
use crate::collection::{Changes, Collection, Handle, Loc, ROOT};
use crate::identity::Id;
use crate::layer::{Record, TOP};

#[derive(Clone, Copy, Default)]
pub struct MoveOptions {
    pub keeps_world: bool,
    pub may_leave_instance: bool,
}

/// Whether the layer has let a member out of its instance, and that has taken effect.
pub fn has_left(collection: &Collection, loc: Loc) -> bool {
    collection.is_placed(loc) && collection.record(loc).is_some_and(|record| record.leaves)
}

/// The members of the instances in a subtree that lie outside it.
pub(super) fn members_outside(collection: &Collection, top: Loc) -> Vec<Loc> {
    if !collection.has_crossings() {
        return Vec::new();
    }
    let roots = collection.subtree(Some(top), false).into_iter().filter(|loc| loc.is_root());
    let left = roots.flat_map(|root| collection.left_members(root.slot).iter().map(move |index| root.at(*index)));
    left.filter(|loc| collection.is_present(*loc) && !collection.is_within(*loc, top)).collect()
}

impl Editor<'_> {
    /// The members in a subtree whose innermost instance has its root outside it, each with that root.
    pub(super) fn members_without_root(&self, top: Loc) -> Vec<(Loc, Loc)> {
        let collection = &*self.collection;
        if top.is_root() && !collection.has_crossings() {
            return Vec::new();
        }
        let objects = collection.subtree(Some(top), false);
        let inside: HashSet<Loc> = objects.iter().copied().collect();
        let members = objects.into_iter().filter(|loc| !loc.is_root());
        members.map(|loc| (loc, loc.at(collection.member(loc).scope))).filter(|(_, it)| !inside.contains(it)).collect()
    }

    pub(super) fn check_whole_instances(&self, top: Loc, action: &str) -> Result<()> {
        if let Some((member, root)) = self.members_without_root(top).first() {
            let [top, member, root] = [top, *member, *root].map(|loc| self.collection.describe(loc));
            fail!(Refused, "cannot {action} {top}: {member} is a member of the instance {root}, which is outside it");
        }
        self.check_none_has_left(top, action)
    }

    pub(super) fn check_none_has_left(&self, top: Loc, action: &str) -> Result<()> {
        if let Some(member) = members_outside(self.collection, top).first() {
            let [top, member] = [top, *member].map(|loc| self.collection.describe(loc));
            fail!(Refused, "cannot {action} {top}: its member {member} has left it; revert that move, or unpack");
        }
        let collection = &*self.collection;
        let is_missing = |id: Id| match collection.locate(id) {
            Some(loc) => !collection.is_present(loc) && !collection.is_removed(loc),
            None => collection.locate(Id::own(id.owner)).is_some_and(|root| collection.is_incomplete(root)),
        };
        let is_waiting = |(id, record): (Id, &Record)| {
            record.leaves && (is_missing(id) || record.parent_id().is_some_and(is_missing))
        };
        let mut roots = collection.subtree(Some(top), false).into_iter().filter(|loc| loc.is_root());
        if roots.any(|root| collection.layer().overrides(collection.uuid(root)).any(is_waiting)) {
            let top = collection.describe(top);
            fail!(Refused, "cannot {action} {top}: a member has left it, and that or its new parent is missing");
        }
        Ok(())
    }

    /// Returns the members that the move takes out of their instances, or keeps out.
    fn check_move(&self, loc: Loc, parent: Option<Loc>, may_leave: bool) -> Result<Vec<Loc>> {
        let collection = &*self.collection;
        self.check_not_root(loc, "moved")?;
        // Nothing outside the block lies under its root, so there is no need to climb from a deep parent.
        if loc.is_root() && !collection.has_placed_children(loc) && parent.is_none_or(|parent| parent.slot != loc.slot)
        {
            return Ok(Vec::new());
        }
        let above: Vec<Loc> = parent.into_iter().flat_map(|parent| collection.lineage(parent)).collect();
        let mut owners =
            std::iter::successors(parent.map(|it| it.at(ROOT)), |it| Some(collection.parent(*it)?.at(ROOT)));
        if above.contains(&loc) || (collection.has_crossings() && owners.any(|owner| owner == loc)) {
            let [moved, parent] = [loc, above[0]].map(|loc| collection.describe(loc));
            fail!(Cycle, "{moved} cannot move under {parent}, which is inside it");
        }
        let mut leaving = Vec::new();
        for (member, scope) in self.members_without_root(loc) {
            // What stands under another member of its instance goes wherever that may.
            let follows = collection.parent(member).is_some_and(|it| it.slot == member.slot);
            if member != loc && follows && !collection.is_placed(member) {
                continue;
            }
            let is_holder = |it: &Loc| *it == scope || (it.slot == member.slot && has_left(collection, *it));
            let holder = collection.lineage(member).skip(1).find(is_holder).unwrap_or(scope);
            let moves_along = holder != scope && collection.is_within(holder, loc);
            if !moves_along && !above.contains(&holder) && !above.contains(&scope) {
                if !may_leave && !has_left(collection, member) {
                    let [member, scope] = [member, scope].map(|loc| collection.describe(loc));
                    fail!(Refused, "{member} cannot leave its instance, {scope}, unless the move asks for that");
                }
                leaving.extend((member == loc || !follows).then_some(member));
            }
            let mut between = above.iter().take_while(|step| **step != member.at(ROOT));
            if let Some(unsaved) = between.find(|step| collection.record(**step).is_some_and(|it| it.do_not_save)) {
                let [member, unsaved] = [member, *unsaved].map(|loc| collection.describe(loc));
                fail!(Refused, "member {member} cannot move under {unsaved}, which is not saved");
            }
        }
        Ok(leaving)
    }

    /// Puts a thing under `parent`, just before the sibling `next` or else last. It keeps its local transform.
    pub fn place(&mut self, loc: Loc, parent: Option<Loc>, next: Option<Loc>) -> Result<()> {
        self.place_with(loc, parent, next, MoveOptions::default())
    }

    pub fn place_with(&mut self, loc: Loc, parent: Option<Loc>, next: Option<Loc>, options: MoveOptions) -> Result<()> {
        let collection = &*self.collection;
        if let Some(next) = next.filter(|next| collection.parent(*next) != parent) {
            fail!(InvalidArgument, "{} is not a child of the new parent", collection.describe(next));
        }
        let changes_parent = collection.parent(loc) != parent;
        if !changes_parent && (next == Some(loc) || (parent.is_none() && collection.inside.is_some())) {
            return Ok(());
        }
        let leaving =
            if changes_parent { self.check_move(loc, parent, options.may_leave_instance)? } else { Vec::new() };
        let world = (options.keeps_world && changes_parent).then(|| collection.world_matrix(loc));
        if let Some(parent) =
            parent.filter(|it| next.is_some() && collection.has_drifted(*it, collection.is_component(loc)))
        {
            self.renew_anchors(parent, self.collection.is_component(loc))?;
        }

        let (collection, mut changes) = (&*self.collection, Changes::default());
        let mut placed = Record { ty: collection.member(loc).tag.clone(), ..Record::default() };
        self.append(&mut placed, parent)?;
        if let Some((position, shifted)) = next.map(|next| collection.position_before(next)) {
            for (id, position) in shifted {
                changes.edit(collection, id).position = Some(position);
            }
            placed.position = Some(position);
        }
        let is_placed = collection.is_placed(loc);
        let record = changes.edit_at(collection, loc);
        let anchored = parent.zip(placed.position).filter(|_| self.prefabs.has_fine_overrides());
        record.neighbours = anchored.and_then(|(parent, position)| collection.neighbours_of(parent, position.anchor));
        record.position = placed.position;
        // An orphaned parent override would keep the position from taking effect.
        if changes_parent || (record.parent.is_some() && !is_placed) {
            (record.parent, record.leaves) = (placed.parent.or(Some(TOP.into())), false);
        }
        for member in leaving {
            changes.edit_at(collection, member).leaves = true;
        }
        if changes_parent && !loc.is_root() { self.commit_move(loc, changes) } else { self.commit(changes) }?;
        world.map_or(Ok(()), |world| self.set_world(loc, world))
    }

    /// Anchors the things under `parent` to the siblings that they follow now, so that one can go between any two.
    fn renew_anchors(&mut self, parent: Loc, components: bool) -> Result<()> {
        let (mut siblings, mut changes) = (Vec::new(), Changes::default());
        self.collection.push_below(Some(parent), components, &mut siblings);
        reposition(self, parent, &siblings, &mut changes);
        self.commit(changes)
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

    /// Records the parts of the local transform that must change for an object to have this world matrix.
    pub fn set_world(&mut self, object: Loc, world: Mat4) -> Result<()> {
        let collection = &*self.collection;
        let above = collection.parent(object).map_or(Mat4::IDENTITY, |parent| collection.world_matrix(parent));
        let local = above.as_dmat4().inverse() * world.as_dmat4();
        if !local.is_finite() {
            let name = collection.describe(object);
            fail!(
                Refused,
                "no transform gives {name} that world matrix: it is not finite, or a parent's scale is zero"
            );
        }
        self.set_transform(object, &collection.transform(object).changed_to(&local))
    }

    /// Unpacks instances for as long as they have members on both sides of a subtree's border. Unless `inward_too`,
    /// the members that have come into the subtree do not count.
    pub(super) fn unpack_across(&mut self, top: Handle, inward_too: bool) -> Result<()> {
        while let Some(top) = self.collection.find(top).filter(|_| self.collection.has_crossings()) {
            let collection = &*self.collection;
            let has_come_in =
                |loc: &Loc| collection.left_with(*loc).is_some() && !collection.is_within(loc.at(ROOT), top);
            let come_in = || collection.subtree(Some(top), false).into_iter().find(has_come_in);
            let torn = members_outside(collection, top).first().copied();
            let Some(member) = torn.or_else(|| inward_too.then(come_in).flatten()) else { break };
            self.unpack(member.at(ROOT), false)?;
        }
        Ok(())
    }
}
