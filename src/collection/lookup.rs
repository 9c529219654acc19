//! From handles, IDs, UUIDs and names to things, and back.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::sources::Origin;
use super::{Collection, Handle, Loc, Member, Template, resolve};
use crate::base::pages::LargeMap;
use crate::base::{Result, Str, fail};
use crate::identity::{Id, Link, PrefabRef, derive};
use crate::layer::{Instance, Record};
use crate::schema::Reference;

/// Members by UUID. It costs nothing until the first lookup, and catches up with later changes at the next one.
#[derive(Default)]
pub struct MemberIndex {
    /// Entries may be stale, so each hit is checked.
    handles: LargeMap<Uuid, Handle>,
    built: bool,
    unindexed: Vec<Uuid>,
    /// The things, own ones too, that it has looked at, and how many have been removed since.
    seen: usize,
    stale: usize,
}

impl MemberIndex {
    pub fn note_added(&mut self, owner: Uuid) {
        if self.built {
            self.unindexed.push(owner);
        }
    }

    pub fn note_removed(&mut self, members: usize) {
        if self.built {
            self.stale += members + 1;
            // Starting again costs no more than the removals did, and keeps the index from growing for ever.
            if 2 * self.stale > self.seen {
                *self = Self::default();
            }
        }
    }
}

impl Collection {
    /// The present thing with this handle.
    pub fn find(&self, handle: Handle) -> Option<Loc> {
        self.blocks.locate_handle(handle).filter(|loc| self.blocks.is_present(*loc))
    }

    /// An object or a component.
    pub fn thing(&self, handle: Handle) -> Result<Loc> {
        match self.find(handle) {
            Some(loc) => Ok(loc),
            None if handle == 0 => fail!(BadHandle, "the handle is null"),
            None => fail!(BadHandle, "handle {handle:#x} is stale, or from another collection"),
        }
    }

    pub fn object(&self, handle: Handle) -> Result<Loc> {
        let loc = self.thing(handle)?;
        if self.is_component(loc) {
            fail!(WrongType, "handle {handle:#x} is component {}, not an object", self.describe(loc));
        }
        Ok(loc)
    }

    /// `None` for the null handle.
    pub fn optional_object(&self, handle: Handle) -> Result<Option<Loc>> {
        (handle != 0).then(|| self.object(handle)).transpose()
    }

    pub fn component(&self, handle: Handle) -> Result<Loc> {
        let loc = self.thing(handle)?;
        if !self.is_component(loc) {
            fail!(WrongType, "handle {handle:#x} is object {}, not a component", self.describe(loc));
        }
        Ok(loc)
    }

    /// Finds a thing whether or not it is present.
    pub fn locate(&self, id: Id) -> Option<Loc> {
        self.blocks.locate(id)
    }

    /// Finds a thing whether or not it is present.
    pub fn locate_handle(&self, handle: Handle) -> Option<Loc> {
        self.blocks.locate_handle(handle)
    }

    /// Finds a thing whether or not it is present.
    pub fn locate_uuid(&mut self, uuid: Uuid) -> Option<Loc> {
        if let Some(slot) = self.blocks.slot(uuid) {
            return Some(Loc::root(slot));
        }
        let mut index = std::mem::take(&mut self.members_by_uuid);
        let unindexed: Vec<u32> = match std::mem::replace(&mut index.built, true) {
            true => index.unindexed.drain(..).filter_map(|owner| self.blocks.slot(owner)).collect(),
            false => self.blocks.slots().collect(),
        };
        let things: usize = unindexed.iter().map(|slot| self.things_of(*slot).len()).sum();
        index.seen += things;
        index.handles.reserve(things - unindexed.len());
        let members = unindexed.into_iter().flat_map(|slot| self.things_of(slot).skip(1));
        members.for_each(|loc| _ = index.handles.insert(self.uuid(loc), self.handle(loc)));
        let handle = index.handles.get(&uuid).copied();
        self.members_by_uuid = index;
        self.blocks.locate_handle(handle?).filter(|loc| self.uuid(*loc) == uuid)
    }

    pub fn find_uuid(&mut self, uuid: Uuid) -> Option<Loc> {
        self.locate_uuid(uuid).filter(|loc| self.blocks.is_present(*loc))
    }

    /// The members that have these UUIDs. Unless `everywhere`, it looks only in instances with pins or earlier seeds.
    pub fn members_among(&self, uuids: &HashSet<Uuid>, everywhere: bool) -> HashMap<Uuid, Id> {
        let searched = |slot: &u32| {
            self.blocks[*slot].instance.as_ref().is_some_and(|instance| everywhere || !instance.ids.is_plain())
        };
        let members = self.blocks.slots().filter(searched).flat_map(|slot| self.things_of(slot).skip(1));
        members.map(|loc| (self.uuid(loc), self.id(loc))).filter(|(uuid, _)| uuids.contains(uuid)).collect()
    }

    /// The records that name an owner or one of its members, as a parent or in a field.
    pub fn mentioning(&self, owner: Uuid) -> impl Iterator<Item = Id> {
        self.layer.referrers(owner).chain(self.hosted_by(owner).map(|(id, _)| id))
    }

    /// The root of every block.
    pub fn owners(&self) -> impl Iterator<Item = Loc> {
        self.blocks.slots().map(Loc::root)
    }

    /// Everything in a block, present or not.
    pub fn things_of(&self, slot: u32) -> impl ExactSizeIterator<Item = Loc> + use<> {
        (0..self.blocks.template(slot).shape.members.len() as u32).map(move |index| Loc { slot, index })
    }

    pub fn is_present(&self, loc: Loc) -> bool {
        self.blocks.is_present(loc)
    }

    /// Whether this layer removes the member or one of its ancestors.
    pub fn is_removed(&self, loc: Loc) -> bool {
        self.blocks[loc.slot].is_absent(loc.index)
    }

    pub fn is_component(&self, loc: Loc) -> bool {
        self.blocks.member(loc).tag.is_some()
    }

    pub fn handle(&self, loc: Loc) -> Handle {
        self.blocks.handle(loc)
    }

    pub fn id(&self, loc: Loc) -> Id {
        self.blocks.id(loc)
    }

    pub fn member(&self, loc: Loc) -> &Member {
        self.blocks.member(loc)
    }

    pub fn template(&self, loc: Loc) -> &Arc<Template> {
        self.blocks.template(loc.slot)
    }

    /// The instance that it is the root or a member of.
    pub fn instance(&self, loc: Loc) -> Option<&Arc<Instance>> {
        self.blocks[loc.slot].instance.as_ref()
    }

    /// Whether its instance has members that cannot be listed, since a prefab is missing at some depth.
    pub fn is_incomplete(&self, loc: Loc) -> bool {
        self.is_placeholder(loc) || self.template(loc).shape.incomplete
    }

    pub fn is_placeholder(&self, loc: Loc) -> bool {
        self.instance(loc).is_some() && self.template(loc).shape.prefab.is_none()
    }

    pub fn uuid(&self, loc: Loc) -> Uuid {
        let block = &self.blocks[loc.slot];
        if loc.index == 0 { block.uuid } else { block.map(self.blocks.member(loc).uuid) }
    }

    /// The UUID of what an ID names, or would name.
    pub fn uuid_of(&self, id: Id) -> Uuid {
        match self.blocks.slot(id.owner) {
            _ if !id.is_member() => id.owner,
            Some(slot) => self.blocks[slot].map(id.member),
            None => derive(id.owner, id.member),
        }
    }

    pub fn link(&self, loc: Loc) -> Option<Link> {
        match self.instance(loc) {
            Some(instance) => {
                let prefab = self.template(loc).shape.prefab.unwrap_or(instance.prefab.id);
                Some(Link { object: self.blocks.member(loc).uuid, prefab })
            }
            None => self.inside.map(|inside| Link { object: self.uuid(loc), prefab: inside.prefab }),
        }
    }

    /// This layer's record for the thing.
    pub fn record(&self, loc: Loc) -> Option<&Record> {
        self.layer.get(self.id(loc)).filter(|record| self.suits(loc, record))
    }

    pub fn suits(&self, loc: Loc, record: &Record) -> bool {
        resolve::suits(self.blocks.member(loc), record)
    }

    pub(super) fn blank_override(&self, loc: Loc) -> Record {
        let object = self.parent(loc).filter(|_| self.is_component(loc)).unwrap_or(loc);
        Record { ty: self.blocks.member(loc).tag.clone(), label: Some(self.name(object).clone()), ..Record::default() }
    }

    /// For a component, the name of its type.
    pub fn name(&self, loc: Loc) -> &Str {
        let record = self.record(loc);
        let of_placeholder = || record?.label.as_ref().filter(|_| self.is_placeholder(loc));
        record
            .and_then(|record| record.name.as_ref())
            .or_else(of_placeholder)
            .unwrap_or(&self.template(loc).names[loc.index as usize])
    }

    /// How a record refers to it. A member is defined in another file, so its name goes along.
    pub fn reference(&self, loc: Loc) -> Reference {
        Reference { id: self.id(loc), label: (loc.index != 0).then(|| self.name(loc).clone()) }
    }

    /// Its path for people, such as `Guard/Gun Stats`. A very deep one is cut at the front.
    pub fn path_text(&self, loc: Loc) -> String {
        let mut above: Vec<Loc> = self.lineage(loc).take(17).collect();
        let mut text = String::from(if above.len() > 16 { "..." } else { "" });
        above.truncate(16);
        for (depth, step) in above.into_iter().rev().enumerate() {
            text += if self.is_component(step) {
                " "
            } else if depth > 0 {
                "/"
            } else {
                ""
            };
            text += self.name(step);
        }
        text
    }

    /// Its path, quoted for a message.
    pub fn describe(&self, loc: Loc) -> String {
        format!("{:?}", self.path_text(loc))
    }

    /// The first object below `from`, depth first, with this name.
    pub fn find_name(&self, from: Option<Loc>, name: &str) -> Option<Loc> {
        let mut found = None;
        self.walk(from, false, (), |loc, ()| {
            found = found.or((Some(loc) != from && **self.name(loc) == *name).then_some(loc));
            found.is_none().then_some(())
        });
        found
    }

    /// The first object at a path of names below `from`. Names may hold slashes and need not be unique, so every way
    /// of reading the path is tried.
    pub fn find_path(&self, from: Option<Loc>, path: &str) -> Option<Loc> {
        let mut found = None;
        self.walk(from, false, path, |loc, rest| match rest.strip_prefix(&**self.name(loc)) {
            _ if Some(loc) == from => Some(rest),
            Some("") => {
                found = found.or(Some(loc));
                None
            }
            after => after?.strip_prefix('/').filter(|_| found.is_none()),
        });
        found
    }

    /// Each prefab that it has instances of, the template that they have now, and how many there are.
    pub fn prefabs(&self) -> impl Iterator<Item = (&PrefabRef, &Arc<Template>, usize)> {
        self.blocks.sources.iter().filter_map(|source| match &source.origin {
            Origin::Prefab(prefab) => Some((prefab, &source.template, source.slots.len())),
            _ => None,
        })
    }

    /// Every template in use, with the number of blocks that use it.
    pub fn templates(&self) -> impl Iterator<Item = (&Arc<Template>, usize)> {
        self.blocks.sources.iter().map(|source| (&source.template, source.slots.len()))
    }

    /// The number of objects, with those that are removed or dormant.
    pub fn object_capacity(&self) -> usize {
        self.blocks.objects
    }
}
