use std::collections::BTreeMap;

use hashbrown::HashSet;
use sha1::{Digest, Sha1};
use uuid::{Builder, Uuid};

/// The UUID of a member: version 5, with the instance as the namespace and the member's 16 bytes as the name.
/// It is part of the file format.
pub fn derive(instance: Uuid, in_prefab: Uuid) -> Uuid {
    // Unlike `Uuid::new_v5`, this uses the processor's SHA instructions.
    let digest = Sha1::new().chain_update(instance).chain_update(in_prefab).finalize();
    Builder::from_sha1_bytes(std::array::from_fn(|index| digest[index])).into_uuid()
}

/// The pin by which an instance says that `applied`, an instance in its prefab, was applied through it. It names no
/// member. It is part of the file format.
pub fn claim(applied: Uuid) -> (Uuid, Uuid) {
    let key = derive(applied, applied);
    (key, derive(key, Uuid::nil()))
}

fn is_claim((key, value): (&Uuid, &Uuid)) -> bool {
    *value == derive(*key, Uuid::nil())
}

/// One level of turning a UUID in a prefab into a UUID outside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdStep {
    /// With no seed, a UUID that is not pinned stays as it is.
    pub seed: Option<Uuid>,
    pub pins: BTreeMap<Uuid, Uuid>,
}

impl IdStep {
    pub fn drop_claims(&mut self) {
        self.pins.retain(|key, value| !is_claim((key, value)));
    }

    fn map(&self, uuid: Uuid) -> Uuid {
        self.pins.get(&uuid).copied().unwrap_or_else(|| self.seed.map_or(uuid, |seed| derive(seed, uuid)))
    }
}

/// How an instance gives its members their UUIDs. With no steps, they derive from the instance's own UUID.
/// An instance that outlives the one around it appends that one's steps, and so derives as before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IdMap {
    steps: Vec<IdStep>,
}

impl IdMap {
    pub fn new(instance: Uuid, steps: Vec<IdStep>) -> Self {
        match &steps[..] {
            [only] if only.seed == Some(instance) && only.pins.is_empty() => Self::default(),
            _ => Self { steps },
        }
    }

    pub fn is_plain(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn steps(&self, instance: Uuid) -> Vec<IdStep> {
        if self.is_plain() { vec![IdStep { seed: Some(instance), pins: BTreeMap::new() }] } else { self.steps.clone() }
    }

    pub fn map(&self, instance: Uuid, in_prefab: Uuid) -> Uuid {
        if self.is_plain() {
            return derive(instance, in_prefab);
        }
        self.steps.iter().fold(in_prefab, |uuid, step| step.map(uuid))
    }

    /// Whether it derives nothing, so that a member with no pin has the UUID that it has in the prefab.
    pub fn is_seedless(&self) -> bool {
        !self.is_plain() && self.steps.iter().all(|step| step.seed.is_none())
    }

    pub fn has_several_steps(&self) -> bool {
        self.steps.len() > 1
    }

    /// The steps with none of their pins.
    pub fn seeds(&self, instance: Uuid) -> Vec<IdStep> {
        let seeds = self.steps(instance).into_iter().map(|step| step.seed).enumerate();
        let needed = seeds.filter(|(index, seed)| *index == 0 || seed.is_some());
        needed.map(|(_, seed)| IdStep { seed, pins: BTreeMap::new() }).collect()
    }

    /// What each step but the last makes of a UUID. `None` if one of them pins it.
    pub fn on_the_way(&self, in_prefab: Uuid) -> Option<Vec<Uuid>> {
        let (mut uuid, mut uuids) = (in_prefab, Vec::new());
        for step in &self.steps {
            if step.pins.contains_key(&uuid) {
                return None;
            }
            uuid = step.map(uuid);
            uuids.push(uuid);
        }
        uuids.pop();
        Some(uuids)
    }

    /// Whether it has the `claim` on this instance in its prefab.
    pub fn claims(&self, instance: Uuid, applied: Uuid) -> bool {
        let (key, value) = claim(applied);
        self.map(instance, key) == value
    }

    /// Makes each `(in_prefab, wanted)` pair come out of `map`. An older pin to one of those UUIDs goes.
    pub fn pinned(&self, instance: Uuid, pairs: impl IntoIterator<Item = (Uuid, Uuid)>) -> Self {
        self.with_pins(instance, pairs.into_iter().collect())
    }

    fn with_pins(&self, instance: Uuid, pairs: Vec<(Uuid, Uuid)>) -> Self {
        let mut steps = self.steps(instance);
        if let Some((last, inner)) = steps.split_last_mut() {
            let results: HashSet<Uuid> = pairs.iter().map(|(_, wanted)| *wanted).collect();
            last.pins.retain(|_, result| !results.contains(result));
            for (in_prefab, wanted) in pairs {
                let key = inner.iter().fold(in_prefab, |uuid, step| step.map(uuid));
                last.pins.remove(&key);
                if last.map(key) != wanted {
                    last.pins.insert(key, wanted);
                }
            }
        }
        Self::new(instance, steps)
    }

    /// The UUIDs in the prefab that the first step pins.
    pub fn pinned_members(&self) -> impl Iterator<Item = Uuid> {
        self.steps.first().into_iter().flat_map(|step| &step.pins).filter(|pin| !is_claim(*pin)).map(|(key, _)| *key)
    }

    /// Each pinned member with its UUID. A map of several steps gives none: instances that were unpacked together share
    /// the pins of members that nobody could assign to one of them.
    pub fn direct_pins(&self) -> impl Iterator<Item = (Uuid, Uuid)> {
        let only = self.steps.first().filter(|_| self.steps.len() == 1);
        only.into_iter().flat_map(|step| &step.pins).map(|(member, uuid)| (*member, *uuid))
    }

    /// The UUIDs that the last step hands out by pinning.
    pub fn pinned_results(&self) -> impl Iterator<Item = Uuid> {
        self.steps.last().into_iter().flat_map(|step| step.pins.values().copied())
    }
}

#[cfg(test)]
mod tests {
    use uuid::uuid;

    use super::*;

    const A: Uuid = uuid!("11111111-1111-4111-8111-111111111111");
    const B: Uuid = uuid!("22222222-2222-4222-8222-222222222222");
    const M: Uuid = uuid!("01234567-89ab-4def-8123-456789abcdef");

    #[test]
    fn vectors_of_the_file_format() {
        assert_eq!(derive(A, M), uuid!("d3fd01c3-83cd-58b9-8270-37cc84356284"));
        assert_eq!(derive(B, derive(A, M)), uuid!("de0c3298-43db-5263-9d00-3b72f3a06b72"));
    }

    #[test]
    fn nesting_neither_cancels_nor_commutes() {
        assert_ne!(derive(A, derive(A, M)), M);
        assert_ne!(derive(A, derive(B, M)), derive(B, derive(A, M)));
    }

    #[test]
    fn a_pin_that_says_what_derivation_would_is_not_stored() {
        let pinned = IdMap::default().pinned(A, [(M, B)]);
        assert_eq!(pinned.map(A, M), B);
        assert!(pinned.pinned(A, [(M, derive(A, M))]).is_plain());
    }
}
