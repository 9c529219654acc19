//! Which runtime writes are poses. An animation will write them again, so a save game can leave them out.

use std::hash::BuildHasher;

use hashbrown::{HashMap, HashSet};

use super::{Collection, Handle, Loc};
use crate::base::Result;
use crate::schema::{LeafIndex, Schema, Type, TypeIndex};

#[derive(Clone, Default)]
pub struct Poses {
    /// A digest of the bytes that a pose last gave each leaf. A leaf with other bytes has been written since.
    digests: HashMap<(Handle, TypeIndex, LeafIndex), u64>,
    /// How many were left when those of destroyed things were last dropped.
    kept: usize,
}

impl Collection {
    /// Notes that the live bytes of a leaf are a pose.
    pub fn note_pose(&mut self, loc: Loc, ty: &Type, leaf: LeafIndex) {
        let digest = self.leaf_digest(loc, ty, leaf);
        self.poses.digests.insert((self.handle(loc), ty.index, leaf), digest);
        if self.poses.digests.len() > 2 * self.poses.kept + 64 {
            self.poses.digests.retain(|(handle, ..), _| self.blocks.locate_handle(*handle).is_some());
            self.poses.kept = self.poses.digests.len();
        }
    }

    /// Gives the leaves that hold a pose what the layers say, in these things or in all. Spawns have their records.
    pub fn discard_poses(&mut self, schema: &Schema, things: Option<&HashSet<Loc>>) -> Result<()> {
        let posed = self.poses.digests.iter().filter_map(|(&(handle, ty, leaf), digest)| {
            let loc = self.locate_handle(handle).filter(|loc| things.is_none_or(|things| things.contains(loc)))?;
            // The type may have changed since.
            let ty = Some(&schema.types()[ty]).filter(|ty| ty.leaves.get(leaf).is_some_and(|it| !it.transient))?;
            (self.leaf_digest(loc, ty, leaf) == *digest).then_some((loc, ty.index, leaf))
        });
        self.discard_leaves(schema, &posed.collect::<Vec<_>>())
    }

    fn leaf_digest(&self, loc: Loc, ty: &Type, leaf: LeafIndex) -> u64 {
        self.poses.digests.hasher().hash_one(&self.raw_bytes(loc, ty)[ty.leaves[leaf].range.clone()])
    }
}
