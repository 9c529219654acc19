//! Finds slots of a pool by a key that their values hold. An entry is only a hash and a slot, so far more of the table
//! stays in the processor's caches than a map's would.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::platform::pages::Pages;
use super::pool::Slot;
use super::{Result, memory};

#[derive(Clone, Debug, Default)]
pub struct SlotIndex {
    table: HashTable<(u32, Slot), Pages>,
    hasher: DefaultHashBuilder,
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl SlotIndex {
    pub fn find(&self, key: impl Hash, has_key: impl Fn(Slot) -> bool) -> Option<Slot> {
        let hash = self.hasher.hash_one(key) as u32;
        self.table.find(widened(hash), |(known, slot)| *known == hash && has_key(*slot)).map(|(_, slot)| *slot)
    }

    /// No other slot may have the key.
    pub fn insert(&mut self, key: impl Hash, slot: Slot) {
        let hash = self.hasher.hash_one(key) as u32;
        self.table.insert_unique(widened(hash), (hash, slot), |(known, _)| widened(*known));
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if self.table.capacity() - self.table.len() < more {
            let needed = (self.table.len() + more) * size_of::<(u32, Slot)>();
            let refusal = |_| memory::refusal(needed as u64);
            self.table.try_reserve(more, |(known, _)| widened(*known)).map_err(refusal)?;
            memory::note_taken(self.table.allocation_size());
        }
        Ok(())
    }

    pub fn remove(&mut self, key: impl Hash, slot: Slot) {
        let hash = self.hasher.hash_one(key) as u32;
        if let Ok(entry) = self.table.find_entry(widened(hash), |entry| *entry == (hash, slot)) {
            entry.remove();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_found_through_growth_and_removal() {
        let (mut index, keys) = (SlotIndex::default(), 0..50_000);
        for key in keys.clone() {
            index.insert(key, Slot::new(key));
        }
        for key in keys.clone().step_by(2) {
            index.remove(key, Slot::new(key));
        }
        assert_eq!(index.len(), keys.len() / 2);
        for key in keys {
            assert_eq!(index.find(key, |slot| slot == key), (key % 2 == 1).then(|| Slot::new(key)));
        }
    }

    #[test]
    fn slots_whose_keys_hash_alike_are_told_apart() {
        let (mut index, [a, b]) = (SlotIndex::default(), [0, 1].map(Slot::new));
        index.insert("same hash", a);
        index.insert("same hash", b);
        assert_eq!([a, b].map(|wanted| index.find("same hash", |slot| slot == wanted)), [Some(a), Some(b)]);
        index.remove("same hash", b);
        assert_eq!([a, b].map(|wanted| index.find("same hash", |slot| slot == wanted)), [Some(a), None]);
    }
}
