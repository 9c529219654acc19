//! From handles and IDs to things, and back.

use std::sync::Arc;

use uuid::Uuid;

use super::{Collection, Handle, Loc, Member, MemberIndex, Recipe, Template, resolve};
use crate::base::pool::Slot;
use crate::base::{Result, fail};
use crate::identity::{Id, Link, PrefabRef, derive};
use crate::layer::{Instance, Record};

impl Collection {
    /// The present thing with this handle.
    #[inline]
    pub fn find(&self, handle: Handle) -> Option<Loc> {
        self.blocks.locate_handle(handle).filter(|loc| self.blocks.is_present(*loc))
    }

    /// An object or a component.
    #[inline]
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

    /// The present thing with this UUID.
    pub fn find_uuid(&mut self, uuid: Uuid) -> Option<Loc> {
        self.locate_uuid(uuid).filter(|loc| self.blocks.is_present(*loc))
    }

    /// The records that name an owner or one of its members, as a parent or in a field.
    pub fn mentioning(&self, owner: Uuid) -> impl Iterator<Item = Id> {
        self.layer.referrers(owner).chain(self.placed_under(owner).map(|(id, _)| id))
    }

    /// The root of every block.
    pub fn owners(&self) -> impl Iterator<Item = Loc> {
        self.blocks.slots().map(Loc::root)
    }

    /// The roots of the instances that have pins or earlier seeds, by UUID. Any other derives all its members' UUIDs.
    pub fn pinned_instances(&self) -> impl Iterator<Item = Loc> {
        self.blocks.pinned().map(Loc::root)
    }

    /// The owners whose parents do not lead to the top of the collection.
    pub fn dormant_owners(&self) -> impl Iterator<Item = Loc> {
        self.blocks.dormant().map(Loc::root)
    }

    /// Everything in a block, present or not.
    pub fn things_of(&self, slot: Slot) -> impl ExactSizeIterator<Item = Loc> + use<> {
        (0..self.blocks.template(slot).shape.members.len())
            .map(move |index| Loc { slot, index: MemberIndex::new(index) })
    }

    pub fn has_block(&self, slot: Slot) -> bool {
        self.blocks.get(slot).is_some()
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
        self.blocks.instance(loc.slot)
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
        if loc.is_root() { block.uuid } else { block.map(self.blocks.member(loc).uuid) }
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

    pub fn blank_override(&self, loc: Loc) -> Record {
        let object = self.parent(loc).filter(|_| self.is_component(loc)).unwrap_or(loc);
        Record { ty: self.blocks.member(loc).tag.clone(), label: Some(self.name(object).clone()), ..Record::default() }
    }

    /// Each prefab that it has instances of or swaps in, the template of those instances, and how many there are.
    /// A prefab comes once more for each recipe that has it.
    pub fn prefabs(&self) -> impl Iterator<Item = (&PrefabRef, &Arc<Template>, usize)> {
        let sources = self.blocks.sources.iter();
        sources.flat_map(|source| source.key.prefabs().map(|prefab| (prefab, &source.template, source.count)))
    }

    /// Each recipe that its instances have, with their template.
    pub fn recipes(&self) -> impl Iterator<Item = (&Recipe, &Arc<Template>)> {
        self.blocks.sources.recipes().map(|(recipe, source)| (recipe, &self.blocks.sources[source].template))
    }

    /// Every template in use, with the number of blocks that use it.
    pub fn templates(&self) -> impl Iterator<Item = (&Arc<Template>, usize)> {
        self.blocks.sources.iter().map(|source| (&source.template, source.count))
    }

    /// The template that the instances of a prefab have now, and how many there are.
    pub fn instances_of(&self, prefab: &PrefabRef) -> Option<(&Arc<Template>, usize)> {
        let source = &self.blocks.sources[self.blocks.sources.of_prefab(prefab)?];
        Some((&source.template, source.count))
    }
}
