//! Sorting blocks into archetypes. An edit only marks the blocks that it may have changed, so that an editor pays
//! nothing for it. They are regrouped when a view or a query next opens.

use hashbrown::HashMap;

use super::columns::ColumnIndex;
use super::rows::write_handles;
use super::signature::{Component, Holder, Signature};
use crate::base::pool::Slot;
use crate::base::{OrderBy, Result, ensure, memory};
use crate::collection::{Collection, Loc, MemberIndex, ROOT};
use crate::schema::DISABLED;

/// After this many blocks have moved, the archetypes that they left may have memory to give back.
const MANY_BLOCKS: usize = 1024;

/// Where a block belongs.
#[derive(Default)]
struct Grouping {
    signature: Signature,
    /// The own components of its objects, in the order of their columns.
    guests: Vec<Slot>,
    parent: Option<Loc>,
}

impl Collection {
    /// Moves each marked block to the archetype where it belongs. While a view or a query is open, none is marked.
    #[inline]
    pub fn regroup(&mut self) -> Result<()> {
        if self.blocks.to_regroup.is_empty() { Ok(()) } else { self.regroup_marked() }
    }

    fn regroup_marked(&mut self) -> Result<()> {
        debug_assert!(self.open_view_count() == 0);
        let (mut grouping, mut buffer, count) = (Grouping::default(), Vec::new(), self.blocks.to_regroup.len());
        // A stack that is turned over gives the blocks in the order in which they came, parents mostly first.
        self.blocks.to_regroup.reverse();
        while let Some(&slot) = self.blocks.to_regroup.last() {
            if !self.blocks.needs_regroup(slot) {
                self.blocks.to_regroup.pop();
                continue;
            }
            self.find_grouping(slot, &mut grouping);
            let guests = grouping.guests.iter().map(|guest| self.blocks.template(*guest).size.bytes);
            memory::check(self.blocks.template(slot).size.bytes + guests.sum::<u64>())?;
            self.blocks.to_regroup.pop();
            self.apply_grouping(slot, &grouping, &mut buffer);
        }
        if count >= MANY_BLOCKS {
            self.blocks.to_regroup = Vec::new();
            self.archetypes.trim();
        }
        Ok(())
    }

    fn apply_grouping(&mut self, slot: Slot, Grouping { signature, guests, parent }: &Grouping, buffer: &mut Vec<u8>) {
        let from = self.blocks[slot].rows;
        let to = self.archetype_for(self.blocks[slot].source, signature);
        let switches = self.archetypes[from.archetype].off != self.archetypes[to].off;
        let archetype = &mut self.archetypes[to];
        if from.archetype == to && archetype.guests(from.place).eq(guests.iter().copied().map(Some)) {
            let old_parent = parent.map(|new| std::mem::replace(&mut archetype.parents[from.place.index()], new));
            if old_parent != *parent || signature.is_reshaped {
                archetype.mark_moved(from.place);
            }
            write_handles(&self.blocks, archetype, slot);
        } else {
            self.move_rows(slot, to, guests, *parent, buffer);
        }
        self.blocks.note_regrouped(slot);
        if switches && signature.has_children {
            for child in self.order.objects_under(self.blocks[slot].uuid).filter(|child| *child != slot) {
                self.blocks.mark_for_regroup(child);
            }
        }
    }

    fn find_grouping(&self, slot: Slot, Grouping { signature, guests, parent }: &mut Grouping) {
        let block = &self.blocks[slot];
        let (mut customised, mut components) =
            (std::mem::take(&mut signature.customised), std::mem::take(&mut signature.components));
        customised.clear();
        components.clear();
        guests.clear();
        *signature = Signature { is_dormant: !block.attached, customised, components, ..Signature::default() };
        *parent = self.parent(Loc::root(slot)).filter(|_| block.attached);
        if !block.attached {
            return;
        }

        signature.has_parent = parent.is_some();
        if let Some(extra) = &block.extra {
            signature.absent.clone_from(&extra.absent);
            signature.is_reshaped = !extra.reparented.is_empty();
            signature.has_left_members = !extra.left.is_empty();
        }
        self.find_customised(slot, signature);
        self.find_components(slot, signature, guests);
        if signature.is_reshaped {
            signature.off = self.objects_off(slot);
        } else if parent.is_some_and(|it| self.archetypes[self.blocks[it.slot].rows.archetype].is_off(it.index)) {
            signature.off.push(ROOT);
        }
    }

    /// Finds the objects of a block that have gained, lost or reordered a component by a placement.
    fn find_customised(&self, slot: Slot, signature: &mut Signature) {
        let block = &self.blocks[slot];
        if block.has_placed_children {
            for (parent, holds_components) in self.order.groups_under(block.uuid) {
                signature.has_children |= !holds_components;
                let object = self.blocks.locate_in(slot, parent).filter(|_| holds_components);
                signature.customised.extend(object.filter(|it| !self.is_component(*it)).map(|it| it.index));
            }
        }
        let placed = block.extra.iter().flat_map(|extra| extra.order_keys.keys());
        let members = placed.map(|index| self.member(Loc { slot, index: *index }));
        signature.customised.extend(members.filter(|member| member.tag.is_some()).map(|member| member.parent));
        signature.customised.retain(|object| !block.is_absent(*object));
        signature.customised.order();
        signature.customised.dedup();
    }

    fn find_components(&self, slot: Slot, signature: &mut Signature, guests: &mut Vec<Slot>) {
        let (mut next_column, mut found) = (ColumnIndex::new(self.blocks.template(slot).tables.len()), Vec::new());
        for &object in &signature.customised {
            self.push_below(Some(Loc { slot, index: object }), true, &mut found);
            found.order_by_key(|component| self.table_of(*component).map(|table| table.ty));
            for component in found.drain(..) {
                let holder = match self.table_of(component) {
                    Some(table) if component.slot == slot => (table.ty, Holder::Member(component.index)),
                    Some(table) if component.is_root() => {
                        guests.push(component.slot);
                        next_column += 1;
                        (table.ty, Holder::Guest { column: next_column - 1, size: table.stride as u32 })
                    }
                    _ => continue,
                };
                signature.components.push(Component { object, ty: holder.0, holder: holder.1 });
            }
        }
    }

    /// The objects of a reshaped block that are off. Their lineage may pass through other blocks.
    fn objects_off(&self, slot: Slot) -> Vec<MemberIndex> {
        let mut known = HashMap::<Loc, bool>::new();
        let mut is_off = |object: &Loc| {
            let unknown: Vec<Loc> = self.lineage(*object).take_while(|loc| !known.contains_key(loc)).collect();
            let mut off = unknown.last().and_then(|top| self.parent(*top)).is_some_and(|above| known[&above]);
            for loc in unknown.into_iter().rev() {
                off |= !self.components_of(loc, DISABLED).is_empty();
                known.insert(loc, off);
            }
            known[object]
        };
        let objects = self.things_of(slot).filter(|loc| self.is_present(*loc) && !self.is_component(*loc));
        objects.filter(&mut is_off).map(|loc| loc.index).collect()
    }

    /// Checks that each block which is not marked is where it belongs.
    pub(in crate::collection) fn validate_grouping(&self) -> Result<()> {
        let listed: hashbrown::HashSet<Slot> = self.blocks.to_regroup.iter().copied().collect();
        let mut grouping = Grouping::default();
        for root in self.owners().filter(|root| !self.is_component(*root)) {
            let (block, id) = (&self.blocks[root.slot], self.id(root));
            if block.needs_regroup {
                ensure!(listed.contains(&root.slot), "{id} is listed for regrouping");
                continue;
            }
            self.find_grouping(root.slot, &mut grouping);
            let (archetype, place) = (&self.archetypes[block.rows.archetype], block.rows.place);
            // What is off follows from the blocks above, so it is settled only once they are.
            if !listed.is_empty() {
                grouping.signature.off.clone_from(&archetype.signature.off);
            }
            ensure!(*archetype.signature == grouping.signature, "{id} is in the archetype of its signature");
            ensure!(archetype.guests(place).eq(grouping.guests.iter().copied().map(Some)), "{id} has its guests");
            ensure!(archetype.parents.get(place.index()) == grouping.parent.as_ref(), "{id} knows its parent");
        }
        Ok(())
    }
}
