//! World matrices as a column of each archetype. They are computed when a query asks for them, and only for the
//! blocks that may have moved since: those that were written to or regrouped, and what lies under them.

use glam::Mat4;

use super::archetypes::{Archetype, ArchetypeIndex, Place};
use super::bytes::Bytes;
use super::columns::ColumnIndex;
use crate::base::pool::Slot;
use crate::base::{Result, Transform, ensure};
use crate::collection::{Collection, Loc, TRANSFORMS, Template};

pub struct WorldColumn {
    pub(super) matrices: Bytes,
    /// For each object of a block but the root, the row of its parent in the template.
    parent_rows: Vec<u32>,
    all_moved: bool,
    /// A place may be listed twice, or be past the end by now.
    moved: Vec<Place>,
}

impl WorldColumn {
    fn new(template: &Template) -> Self {
        let members = &template.shape.members;
        let objects = template.tables[TRANSFORMS].members.iter().skip(1);
        let parent_rows = objects.map(|object| members[members[*object].parent].row.raw()).collect();
        Self { matrices: Bytes::default(), parent_rows, all_moved: true, moved: Vec::new() }
    }

    #[inline]
    pub(super) fn mark(&mut self, place: Place, blocks: usize) {
        if self.all_moved || self.moved.last() == Some(&place) {
            return;
        }
        self.moved.push(place);
        if self.moved.len() > blocks {
            self.mark_all();
        }
    }

    pub(super) fn mark_all(&mut self) {
        self.all_moved = true;
        self.moved.clear();
    }

    fn is_current(&self) -> bool {
        !self.all_moved && self.moved.is_empty()
    }
}

impl Archetype {
    /// The matrices of every object, block after block.
    fn matrices(&self) -> &[Mat4] {
        self.world.as_ref().map_or(&[], |world| bytemuck::cast_slice(world.matrices.get(0..world.matrices.size())))
    }

    /// Computes the matrices of adjacent blocks that have their template's tree, and lie under `above`.
    fn compute_world(&mut self, places: std::ops::Range<usize>, above: Option<Mat4>) {
        let Some(WorldColumn { matrices, parent_rows, .. }) = &mut self.world else { return };
        let span = |size: usize| places.start * self.objects * size..places.end * self.objects * size;
        let transforms = self.columns[ColumnIndex::new(0)].bytes.get(span(size_of::<Transform>()));
        let transforms: &[Transform] = bytemuck::cast_slice(transforms);
        let matrices: &mut [Mat4] = bytemuck::cast_slice_mut(matrices.get_mut(span(size_of::<Mat4>())));
        Transform::write_matrices(transforms, matrices, parent_rows, above);
    }
}

impl Collection {
    /// Brings every world matrix up to date. The collection has been regrouped.
    pub(super) fn update_world(&mut self) -> Result<()> {
        let mut outdated = Vec::new();
        for (index, archetype) in self.archetypes.iter_mut().filter(|(_, archetype)| archetype.is_awake()) {
            let size = archetype.len() * archetype.objects * size_of::<Mat4>();
            let template = &self.blocks.sources[archetype.source].template;
            let world = archetype.world.get_or_insert_with(|| WorldColumn::new(template));
            if archetype.movers > 0 || archetype.signature.has_left_members {
                world.mark_all();
            }
            if !world.is_current() {
                world.matrices.reserve(size.saturating_sub(world.matrices.size()))?;
                world.matrices.resize(size);
                outdated.push(index);
            }
        }

        // The blocks whose matrices follow from other blocks', and those that have others under them.
        let (mut waiting, mut parents) = (Vec::new(), Vec::new());
        for index in outdated {
            self.update_archetype(index, &mut waiting, &mut parents);
        }
        self.add_descendants(parents, &mut waiting);
        let mut lineage = Vec::new();
        for slot in waiting {
            self.update_lineage(slot, &mut lineage);
        }
        Ok(())
    }

    fn update_archetype(&mut self, index: ArchetypeIndex, waiting: &mut Vec<Slot>, parents: &mut Vec<Slot>) {
        let archetype = &mut self.archetypes[index];
        let Some(world) = &mut archetype.world else { return };
        let (all_moved, mut moved) = (std::mem::take(&mut world.all_moved), std::mem::take(&mut world.moved));
        let (signature, count) = (archetype.signature.clone(), archetype.len());
        let all = all_moved.then_some(0..count).into_iter();
        for places in all.chain(moved.drain(..).filter(|it| *it < count).map(|it| it.index()..it.index() + 1)) {
            if signature.has_children {
                parents.extend(&archetype.slots[places.clone()]);
            }
            if signature.has_parent || signature.is_reshaped {
                for slot in &archetype.slots[places] {
                    self.blocks[*slot].awaits_world = true;
                    waiting.push(*slot);
                }
            } else {
                archetype.compute_world(places, None);
            }
        }
        if let Some(world) = &mut archetype.world {
            world.moved = moved;
        }
    }

    fn add_descendants(&mut self, mut parents: Vec<Slot>, waiting: &mut Vec<Slot>) {
        if parents.is_empty() {
            return;
        }
        let mut add = |blocks: &mut super::blocks::Blocks, slot: Slot| {
            let is_new = !std::mem::replace(&mut blocks[slot].awaits_world, true);
            waiting.extend(is_new.then_some(slot));
            is_new
        };
        // Looking up the children of a block costs several times what computing a matrix does.
        let children = || self.archetypes.iter().map(|(_, it)| it).filter(|it| it.signature.has_parent);
        if 8 * parents.len() > children().map(|archetype| archetype.len() * archetype.objects).sum::<usize>() {
            let reshaped = self.archetypes.iter().map(|(_, it)| it).filter(|it| it.signature.is_reshaped);
            for it in children().chain(reshaped).flat_map(|it| &it.slots) {
                _ = add(&mut self.blocks, *it);
            }
            return;
        }
        while let Some(parent) = parents.pop() {
            for child in self.order.objects_under(self.blocks[parent].uuid) {
                let signature = &self.archetypes[self.blocks[child].rows.archetype].signature;
                let follows = signature.is_reshaped || (child != parent && !signature.is_dormant);
                if follows && add(&mut self.blocks, child) && signature.has_children {
                    parents.push(child);
                }
            }
        }
    }

    /// Computes a waiting block's matrices, after those of the waiting blocks above it.
    fn update_lineage(&mut self, slot: Slot, lineage: &mut Vec<(Slot, Option<Loc>)>) {
        let mut next = Some(slot);
        while let Some(slot) = next.filter(|slot| self.blocks[*slot].awaits_world) {
            let rows = self.blocks[slot].rows;
            let parent = self.archetypes[rows.archetype].parents.get(rows.place.index()).copied();
            lineage.push((slot, parent));
            next = parent.map(|parent| parent.slot);
        }
        while let Some((slot, parent)) = lineage.pop() {
            let (rows, above) = (self.blocks[slot].rows, parent.map(|parent| self.kept_world_matrix(parent)));
            if self.archetypes[rows.archetype].signature.is_reshaped {
                self.update_reshaped(slot, above);
            } else {
                self.archetypes[rows.archetype].compute_world(rows.place.index()..rows.place.index() + 1, above);
            }
            self.blocks[slot].awaits_world = false;
        }
    }

    fn update_reshaped(&mut self, slot: Slot, above: Option<Mat4>) {
        let mut found = Vec::new();
        let left = self.left_members(slot).iter().map(|index| Loc { slot, index: *index });
        let left = left.map(|loc| (loc, self.parent(loc).map(|parent| self.world_matrix(parent))));
        for (top, above) in left.chain([(Loc::root(slot), above)]) {
            self.walk(Some(top), false, above, |loc, above| {
                let matrix = self.transform(loc).matrix_under(above);
                found.extend((loc.slot == slot).then(|| (self.matrix_index(loc), matrix)));
                (loc.slot == slot || self.has_crossings()).then_some(Some(matrix))
            });
        }
        let Some(world) = &mut self.archetypes[self.blocks[slot].rows.archetype].world else { return };
        let matrices: &mut [Mat4] = bytemuck::cast_slice_mut(world.matrices.get_mut(0..world.matrices.size()));
        for (index, matrix) in found {
            matrices[index] = matrix;
        }
    }

    fn matrix_index(&self, object: Loc) -> usize {
        let rows = self.blocks[object.slot].rows;
        rows.place.index() * self.archetypes[rows.archetype].objects + self.member(object).row.index()
    }

    fn kept_world_matrix(&self, object: Loc) -> Mat4 {
        self.archetypes[self.blocks[object.slot].rows.archetype].matrices()[self.matrix_index(object)]
    }

    /// Checks that if nothing is marked as moved, nothing has.
    pub(in crate::collection) fn validate_world(&self) -> Result<()> {
        ensure!(self.owners().all(|root| !self.blocks[root.slot].awaits_world), "no block awaits its world matrices");
        let mut awake = self.archetypes.iter().map(|(_, archetype)| archetype).filter(|it| it.is_awake());
        let is_current = awake.all(|archetype| archetype.world.as_ref().is_some_and(WorldColumn::is_current));
        if is_current && self.blocks.to_regroup.is_empty() && self.open_view_count() == 0 {
            for object in self.subtree(None, false) {
                let [kept, fresh] = [self.kept_world_matrix(object), self.world_matrix(object)];
                ensure!(kept == fresh || fresh.is_nan(), "{} has the world matrix of its transforms", self.id(object));
            }
        }
        Ok(())
    }
}
