use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;

use hashbrown::HashMap;

use crate::base::{Result, fail};

/// Pairs of a non-zero 32-bit UID and an entity, and the highest UID that the game has issued.
#[derive(Clone, Debug)]
pub struct UidRegistry<Entity> {
    entities: BTreeMap<u32, Entity>,
    uids: HashMap<Entity, u32>,
    max: u32,
}

impl<Entity> Default for UidRegistry<Entity> {
    fn default() -> Self {
        Self { entities: BTreeMap::new(), uids: HashMap::new(), max: 0 }
    }
}

impl<Entity: Copy + Eq + Hash + Debug> UidRegistry<Entity> {
    pub fn get_or_assign(&mut self, entity: Option<Entity>) -> Result<u32> {
        if let Some(uid) = entity.and_then(|entity| self.uid(entity)) {
            return Ok(uid);
        }
        let Some(uid) = self.max.checked_add(1) else { fail!(Limit, "all {} UIDs have been issued", u32::MAX) };
        self.max = uid;
        entity.map_or(Ok(()), |entity| self.register(entity, uid))?;
        Ok(uid)
    }

    pub fn uid(&self, entity: Entity) -> Option<u32> {
        self.uids.get(&entity).copied()
    }

    pub fn entity(&self, uid: u32) -> Option<Entity> {
        self.entities.get(&uid).copied()
    }

    pub fn register(&mut self, entity: Entity, uid: u32) -> Result<()> {
        if uid == 0 {
            fail!(InvalidArgument, "zero is not a UID");
        }
        if let Some(holder) = self.entity(uid).filter(|holder| *holder != entity) {
            fail!(Conflict, "UID {uid} belongs to entity {holder:?}");
        }
        if let Some(earlier) = self.uids.insert(entity, uid) {
            self.entities.remove(&earlier);
        }
        self.entities.insert(uid, entity);
        self.max = self.max.max(uid);
        Ok(())
    }

    pub fn release(&mut self, uid: u32) {
        if let Some(entity) = self.entities.remove(&uid) {
            self.uids.remove(&entity);
        }
    }

    /// Clears the pairs and keeps the max.
    pub fn reset(&mut self) {
        *self = Self { max: self.max, ..Self::default() };
    }

    pub fn max(&self) -> u32 {
        self.max
    }

    pub fn set_max(&mut self, max: u32) -> Result<()> {
        if let Some((highest, _)) = self.entities.last_key_value().filter(|(highest, _)| **highest > max) {
            fail!(Conflict, "the max UID cannot be {max} while UID {highest} is registered");
        }
        self.max = max;
        Ok(())
    }

    pub fn pairs(&self) -> impl Iterator<Item = (u32, Entity)> {
        self.entities.iter().map(|(uid, entity)| (*uid, *entity))
    }
}
