//! Spawning and destroying as a game does, thousands of times a frame. When an earlier call has left a shortcut, these
//! take the scene's lock and no other.

use std::sync::atomic::Ordering;

use hashbrown::HashMap;

use super::edit::Reach;
use super::history::Recording;
use super::{Cache, CollectionRef, Live};
use crate::base::{Result, Transform};
use crate::collection::{Batch, CollectionIndex, Env, Handle, Handles, InitialValues, Spawner, TouchedTypes};
use crate::identity::PrefabRef;

/// What an edit of a scene has learnt from the cache. It holds until an edit that has the cache to itself ends.
#[derive(Default)]
pub(super) struct Shortcuts {
    /// `Context::last_ended_claim` and `Cache::recording`, as they were then.
    made_at: Option<(u64, Recording)>,
    spawners: HashMap<CollectionIndex, Spawner>,
    /// The one of them that was used last.
    latest: Option<(CollectionIndex, Spawner)>,
}

impl Shortcuts {
    #[inline]
    fn spawner(&mut self, prefab: CollectionIndex) -> Option<Spawner> {
        if self.latest.is_none_or(|(latest, _)| latest != prefab) {
            self.latest = Some((prefab, *self.spawners.get(&prefab)?));
        }
        self.latest.map(|(_, spawner)| spawner)
    }
}

impl Cache {
    /// Whether an edit of a scene can do without records, since nothing will have to take it back.
    pub(super) fn may_skip_records(&self, index: CollectionIndex, live: &Live) -> bool {
        self.pending.is_empty() && !self.recording.covers(&self[index]) && live.collection.may_skip_records()
    }

    /// The cache is shared, and `may_skip_records` holds.
    pub(super) fn leave_shortcuts(&self, live: &mut Live, placed: &[CollectionIndex], prefabs: &[PrefabRef]) {
        let now = Some((self.context.last_ended_claim.load(Ordering::Acquire), self.recording));
        if std::mem::replace(&mut live.shortcuts.made_at, now) != now {
            live.shortcuts.spawners.clear();
        }
        let spawners =
            placed.iter().zip(prefabs).filter_map(|(index, it)| Some((*index, live.collection.spawner(it)?)));
        live.shortcuts.spawners.extend(spawners);
        live.shortcuts.latest = None;
    }
}

impl CollectionRef {
    #[inline]
    fn has_shortcuts(&self, live: &Live) -> bool {
        let context = self.cache().context();
        let is_current = |(claim, recording): (u64, Recording)| {
            claim == context.last_ended_claim.load(Ordering::Acquire) && !recording.covers(self.open())
        };
        live.shortcuts.made_at.is_some_and(is_current)
            && live.collection.may_skip_records()
            && !context.has_panicked.load(Ordering::Relaxed)
    }

    /// Places a prefab `count` times. `transforms` is empty, or has one for each.
    #[inline]
    pub fn instantiate(
        &self,
        prefab: &CollectionRef,
        parent: Handle,
        count: usize,
        transforms: &[Transform],
    ) -> Result<Handles> {
        self.spawn(prefab, parent, Batch { count, transforms, promised: None }, &[])
    }

    /// Places a prefab, and makes runtime writes to the root of each instance.
    #[inline]
    pub fn spawn(
        &self,
        prefab: &CollectionRef,
        parent: Handle,
        batch: Batch,
        values: &[InitialValues],
    ) -> Result<Handles> {
        self.check_same_cache(prefab)?;
        if parent == 0
            && batch.count > 0
            && let Some(roots) = self.read_live(|live| self.spawn_by_shortcut(live, prefab, batch, values))?
        {
            return Ok(roots);
        }
        self.edit_reaching(Reach::Only(&[parent]), &[prefab.index()], |editor, prefabs| {
            editor.spawn(&prefabs[0], editor.collection.optional_object(parent)?, batch, values)
        })
    }

    #[inline]
    fn spawn_by_shortcut(
        &self,
        live: &mut Live,
        prefab: &CollectionRef,
        batch: Batch,
        values: &[InitialValues],
    ) -> Result<Option<Handles>> {
        let spawner = live.shortcuts.spawner(prefab.index()).filter(|_| self.has_shortcuts(live));
        let (Live { collection, schema, .. }, context) = (&mut *live, self.cache().context());
        let Some((spawner, template)) = spawner.and_then(|it| Some((it, collection.spawned_template(it)?))) else {
            return Ok(None);
        };
        let mut held = Vec::new();
        for values in values {
            held.append(&mut values.check(schema, template, batch.count)?);
        }
        let env = Env { schema, library: &(), limits: Some(&context.limits) };
        let roots = collection.spawn(env, spawner, batch, &context.uuids)?;
        values.iter().try_for_each(|values| collection.write_initial(schema, &roots, values))?;
        live.note_edit();
        Ok(Some(roots))
    }

    /// Destroys objects with all that is under them, as one edit. One may be named twice, or lie under another.
    #[inline]
    pub fn destroy_objects(&self, objects: &[Handle]) -> Result<()> {
        if let [object] = objects
            && self.read_live(|live| self.destroy_by_shortcut(live, *object))?
        {
            return Ok(());
        }
        self.edit_part(&[], |editor| {
            for object in objects {
                editor.collection.prefetch(*object);
            }
            let objects = objects.iter().map(|object| editor.collection.object(*object));
            editor.destroy_all(&objects.collect::<Result<Vec<_>>>()?)
        })
    }

    #[inline]
    fn destroy_by_shortcut(&self, live: &mut Live, object: Handle) -> Result<bool> {
        let collection = &live.collection;
        collection.prefetch(object);
        let root = collection.find(object).filter(|it| it.is_root() && collection.is_unrecorded(*it));
        let Some(root) = root.filter(|root| !collection.is_last_instance(*root) && self.has_shortcuts(live)) else {
            return Ok(false);
        };
        let admitted = collection.admit_rewrite(&live.schema, &TouchedTypes::All)?;
        live.collection.destroy_spawn(&admitted, &live.schema, root);
        live.note_edit();
        Ok(true)
    }
}
