//! Finding prefabs by UUID, then key, then former key.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use uuid::Uuid;

use crate::base::{CollectTree, Result, ensure};
use crate::format::PrefabHead;
use crate::identity::{PrefabKey, PrefabRef};

/// The prefabs that have each key, in the order that they got it.
type Holders = HashMap<PrefabKey, SmallVec<[Uuid; 1]>>;

#[derive(Clone)]
pub struct Directory<T> {
    by_id: HashMap<Uuid, T>,
    /// Two prefabs share a key while their files are saved one by one after a swap.
    by_key: Holders,
    by_former_key: Holders,
    /// The prefabs whose key another file has, so that only their UUID finds them.
    keyless: HashSet<Uuid>,
}

impl<T> Default for Directory<T> {
    fn default() -> Self {
        Self { by_id: HashMap::new(), by_key: Holders::new(), by_former_key: Holders::new(), keyless: HashSet::new() }
    }
}

impl<T> Directory<T> {
    pub fn by_id(&self, id: Uuid) -> Option<&T> {
        self.by_id.get(&id)
    }

    /// The prefabs whose current key this is, the last to get it first.
    pub fn holders(&self, key: &PrefabKey) -> impl Iterator<Item = &T> {
        self.by_key.get(key).into_iter().flatten().rev().map(|id| &self.by_id[id])
    }

    pub fn by_current_key(&self, key: &PrefabKey) -> Option<&T> {
        self.holders(key).next()
    }

    /// Of several prefabs that once had the key, the lowest UUID wins, so that the order of loading does not matter.
    pub fn by_key(&self, key: &PrefabKey) -> Option<&T> {
        self.by_current_key(key).or_else(|| self.by_id(*self.by_former_key.get(key)?.iter().min()?))
    }

    pub fn find(&self, prefab: &PrefabRef) -> Option<&T> {
        self.by_id(prefab.id).or_else(|| self.by_key(&prefab.key))
    }

    /// As `find`, for a field, which may have no key.
    pub fn find_named(&self, id: Uuid, key: Option<&PrefabKey>) -> Option<&T> {
        self.by_id(id).or_else(|| self.by_key(key?))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.by_id.values()
    }

    pub fn insert(&mut self, id: Uuid, head: &PrefabHead, value: T) {
        self.by_id.insert(id, value);
        self.by_key.entry(head.key.clone()).or_default().push(id);
        for key in &head.former_keys {
            self.by_former_key.entry(key.clone()).or_default().push(id);
        }
    }

    pub fn insert_keyless(&mut self, id: Uuid, value: T) {
        self.by_id.insert(id, value);
        self.keyless.insert(id);
    }

    pub fn is_keyless(&self, id: Uuid) -> bool {
        self.keyless.contains(&id)
    }

    /// `head` is the one that it was inserted with.
    pub fn remove(&mut self, id: Uuid, head: &PrefabHead) {
        self.by_id.remove(&id);
        self.keyless.remove(&id);
        release(&mut self.by_key, &head.key, id);
        for key in &head.former_keys {
            release(&mut self.by_former_key, key, id);
        }
    }

    /// Checks that each prefab is listed under the keys of its head, and under no others.
    pub fn validate(&self, head_of: impl Fn(&T) -> PrefabHead) -> Result<()> {
        let mut fresh = Directory::default();
        for (id, value) in self.by_id.iter().filter(|(id, _)| !self.is_keyless(**id)) {
            fresh.insert(*id, &head_of(value), ());
        }
        let pairs = |holders: &Holders| {
            let each =
                holders.iter().map(|(key, ids)| (key.clone(), ids.iter().copied().collect_tree::<BTreeSet<_>>()));
            each.collect_tree::<BTreeMap<_, _>>()
        };
        ensure!(pairs(&self.by_key) == pairs(&fresh.by_key), "each prefab is found by its key");
        ensure!(pairs(&self.by_former_key) == pairs(&fresh.by_former_key), "each prefab is found by its former keys");
        Ok(())
    }
}

fn release(holders: &mut Holders, key: &PrefabKey, id: Uuid) {
    let Some(ids) = holders.get_mut(key) else { return };
    ids.retain(|holder| *holder != id);
    if ids.is_empty() {
        holders.remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: Uuid = Uuid::from_u128(1);
    const B: Uuid = Uuid::from_u128(2);

    fn key(name: &str) -> PrefabKey {
        format!("Prop:{name}").parse().unwrap()
    }

    fn head(current: &str, former: &str) -> PrefabHead {
        PrefabHead { former_keys: vec![key(former)], ..PrefabHead::new(key(current), Uuid::nil()) }
    }

    #[test]
    fn a_uuid_beats_a_key_and_a_key_beats_a_former_one() {
        let mut directory = Directory::default();
        directory.insert(A, &head("Box", "Crate"), A);
        directory.insert(B, &head("Crate", "Chest"), B);
        let find = |id, name| directory.find(&PrefabRef { id, key: key(name) }).copied();
        assert_eq!(find(A, "Crate"), Some(A));
        assert_eq!(["Crate", "Chest", "Urn"].map(|name| find(Uuid::max(), name)), [Some(B), Some(B), None]);
    }

    #[test]
    fn a_shared_former_key_finds_the_same_prefab_in_any_order() {
        for ids in [[A, B], [B, A]] {
            let mut directory = Directory::default();
            for id in ids {
                directory.insert(id, &head(&id.simple().to_string(), "Crate"), id);
            }
            assert_eq!(directory.by_key(&key("Crate")), Some(&A));
        }
    }

    #[test]
    fn removing_a_prefab_leaves_its_key_to_the_one_that_has_taken_it() {
        let (mut directory, shared) = (Directory::default(), head("Crate", "Box"));
        directory.insert(A, &shared, A);
        directory.insert(B, &shared, B);
        directory.remove(A, &shared);
        assert_eq!(["Crate", "Box"].map(|name| directory.by_key(&key(name))), [Some(&B); 2]);
        directory.validate(|_| shared.clone()).unwrap();
        assert!(directory.validate(|_| head("Urn", "Box")).is_err());
    }
}
