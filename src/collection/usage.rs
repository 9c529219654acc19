//! Which collections have instances of which prefabs. The collections of a cache keep it up to date themselves, so an
//! edit finds those that it reaches without looking at the rest.

use std::hash::Hash;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use parking_lot::Mutex;
use uuid::Uuid;

use crate::base::{OrderBy, Result, ensure};
use crate::identity::{PrefabKey, PrefabRef};

oxc_index::define_index_type! {
    /// The place of a scene or prefab in its cache. It is given to another once this one is removed.
    pub struct CollectionIndex = u32;
}

/// A collection, and how it names a prefab.
pub type Use = (CollectionIndex, PrefabRef);

/// Its lock is innermost: no other is taken while it is held.
#[derive(Clone, Default)]
pub struct Usage(Arc<Mutex<Uses>>);

#[derive(Default)]
struct Uses {
    /// A collection uses a prefab once for its plain instances, and once for each recipe with that in it.
    counts: HashMap<Use, usize>,
    by_id: HashMap<Uuid, HashSet<Use>>,
    by_key: HashMap<PrefabKey, HashSet<Use>>,
}

impl Uses {
    fn insert(&mut self, listed @ (_, prefab): &Use) {
        *self.counts.entry(listed.clone()).or_default() += 1;
        self.by_id.entry(prefab.id).or_default().insert(listed.clone());
        self.by_key.entry(prefab.key.clone()).or_default().insert(listed.clone());
    }
}

impl Usage {
    /// The uses that name this UUID or one of these keys, in order.
    pub fn naming<'a>(&self, id: Uuid, keys: impl Iterator<Item = &'a PrefabKey>) -> Vec<Use> {
        let uses = self.0.lock();
        let by_key = keys.filter_map(|key| uses.by_key.get(key)).flatten().filter(|(_, prefab)| prefab.id != id);
        let mut found: Vec<Use> = uses.by_id.get(&id).into_iter().flatten().chain(by_key).cloned().collect();
        found.order();
        found.dedup();
        found
    }

    /// Checks that it lists these uses, and no others.
    pub fn validate(&self, expected: &HashSet<Use>) -> Result<()> {
        let mut fresh = Uses::default();
        for listed in expected {
            fresh.insert(listed);
        }
        let uses = self.0.lock();
        ensure!(
            uses.by_id == fresh.by_id && uses.by_key == fresh.by_key,
            "the usage lists the prefabs that each collection has instances of"
        );
        Ok(())
    }

    pub(super) fn list(&self, user: CollectionIndex, prefab: &PrefabRef) -> Listing {
        let listed = (user, prefab.clone());
        self.0.lock().insert(&listed);
        Listing { usage: self.clone(), listed }
    }
}

/// Keeps a use listed until it is dropped.
pub struct Listing {
    usage: Usage,
    listed: Use,
}

impl Drop for Listing {
    fn drop(&mut self) {
        let (mut uses, (_, prefab)) = (self.usage.0.lock(), &self.listed);
        uses.counts.entry(self.listed.clone()).and_replace_entry_with(|_, count| (count > 1).then(|| count - 1));
        if uses.counts.contains_key(&self.listed) {
            return;
        }
        unlist(&mut uses.by_id, &prefab.id, &self.listed);
        unlist(&mut uses.by_key, &prefab.key, &self.listed);
    }
}

fn unlist<K: Hash + Eq>(index: &mut HashMap<K, HashSet<Use>>, key: &K, listed: &Use) {
    let Some(uses) = index.get_mut(key) else { return };
    uses.remove(listed);
    if uses.is_empty() {
        index.remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_use_is_found_by_uuid_or_key_while_its_listing_lives() {
        let (usage, user) = (Usage::default(), CollectionIndex::new(7));
        let prefab = PrefabRef { id: Uuid::from_u128(1), key: "Prop:Crate".parse().unwrap() };
        let listing = usage.list(user, &prefab);
        for id in [prefab.id, Uuid::max()] {
            assert_eq!(usage.naming(id, [&prefab.key].into_iter()), [(user, prefab.clone())]);
        }
        assert_eq!(usage.naming(Uuid::max(), [].into_iter()), []);
        assert!(usage.validate(&HashSet::new()).is_err());
        drop(listing);
        usage.validate(&HashSet::new()).unwrap();
    }
}
