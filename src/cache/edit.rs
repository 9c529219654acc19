//! The ways into an edit. Each keeps the inverse of every commit, so that a failure takes back the whole call.

use std::collections::BTreeSet;
use std::sync::Arc;

use hashbrown::HashSet;
use smallvec::SmallVec;
use uuid::Uuid;

use super::history::Recording;
use super::undo_step::Inverse;
use super::{Cache, CacheRef, CollectionRef, Live, OpenCollection, UndoStep};
use crate::base::{CollectTree, Result, fail, memory};
use crate::collection::{Changed, Changes, Collection, CollectionIndex, Env, Handle};
use crate::edit::Editor;
use crate::format::PrefabHead;
use crate::identity::PrefabRef;
use crate::layer::Records;

/// An edit without its type, so that the code around it is compiled once. It runs once.
type Work<'a> = &'a mut dyn FnMut(&mut Editor) -> Result<()>;

/// Keeps a closure and then its value, for a caller that passes it on without its type.
struct Once<F, T> {
    work: Option<F>,
    value: Option<T>,
}

impl<F, T> Once<F, T> {
    fn new(work: F) -> Self {
        Self { work: Some(work), value: None }
    }

    fn run(&mut self, call: impl FnOnce(F) -> Result<T>) -> Result<()> {
        self.value = Some(call(self.work.take().expect("an edit runs once"))?);
        Ok(())
    }

    fn value(self) -> T {
        self.value.expect("an edit that succeeded has run")
    }
}

/// What an editor did to one collection.
struct Edited {
    inverses: Vec<Changes>,
    changed: Changed,
    has_skipped_records: bool,
}

/// The unrecorded spawns that an edit must find records for.
#[derive(Clone, Copy)]
pub(super) enum Reach<'a> {
    All,
    /// Those that these things belong to. The edit looks at nothing else that it does not record itself.
    Only(&'a [Handle]),
}

impl CollectionRef {
    /// Edits one scene or prefab, or leaves everything as it was.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        self.edit_reaching(Reach::All, &[], |editor, _| edit(editor))
    }

    /// As `edit`, for one that changes only these things, or adds to them. Other spawns stay unrecorded.
    pub fn edit_part<T>(&self, things: &[Handle], edit: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        self.edit_reaching(Reach::Only(things), &[], |editor, _| edit(editor))
    }

    /// As `edit`, to place prefabs that the collection may not use yet. `edit` gets their UUIDs and keys.
    pub(super) fn edit_reaching<T>(
        &self,
        reach: Reach,
        placed: &[CollectionIndex],
        edit: impl FnOnce(&mut Editor, &[PrefabRef]) -> Result<T>,
    ) -> Result<T> {
        let mut once = Once::new(edit);
        self.run_edit(reach, placed, &mut |editor, prefabs| once.run(|edit| edit(editor, prefabs)))?;
        Ok(once.value())
    }

    fn run_edit(
        &self,
        reach: Reach,
        placed: &[CollectionIndex],
        edit: &mut dyn FnMut(&mut Editor, &[PrefabRef]) -> Result<()>,
    ) -> Result<()> {
        let index = self.index();
        let references_in =
            |cache: &Cache| placed.iter().map(|it| cache.placeable(*it)).collect::<Result<SmallVec<[_; 1]>>>();

        // A scene has no dependents, so threads in different scenes share the cache.
        if !self.open().is_prefab() {
            let cache = self.cache().shared();
            if !cache.awaits_propagation(index, placed) {
                let (prefabs, mut live) = (references_in(&cache)?, cache.lock_live(index));
                let skips_records = matches!(reach, Reach::Only(_)) && cache.may_skip_records(index, &live);
                cache.edit_alone(index, &mut live, reach, &mut |editor| {
                    editor.skips_records = skips_records;
                    edit(editor, &prefabs)
                })?;
                if skips_records {
                    cache.leave_shortcuts(&mut live, placed, &prefabs);
                }
                return Ok(());
            }
        }

        let mut cache = self.cache().exclusive();
        let prefabs = references_in(&cache)?;
        if cache.recording != Recording::InTransaction || !self.open().is_prefab() {
            return cache.edit(|all| all.on(index, |editor| edit(editor, &prefabs)));
        }

        // In a transaction, a prefab's changes wait until something needs them.
        if cache.awaits_propagation(index, placed) {
            cache.propagate_pending()?;
        }
        let changed = cache.edit_alone(index, &mut cache.lock_live(index), reach, &mut |it| edit(it, &prefabs))?;
        cache.pending.add(index, changed);
        Ok(())
    }

    /// Lends an editor for planning, which can read the prefabs that the collection uses but change nothing.
    pub fn inspect<T>(&self, inspect: impl FnOnce(&Editor) -> T) -> T {
        self.cache().read(|cache| inspect(&Editor::new(cache.env(), cache, &mut cache.lock(self.index()))))
    }
}

impl CacheRef {
    pub fn edit<T>(&self, edit: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        self.write(|cache| cache.edit(edit))
    }

    /// As `edit`, for one that ends with a scene or prefab, of which the host gets a handle.
    pub fn open_by<T>(
        &self,
        edit: impl FnOnce(&mut Edit) -> Result<(CollectionIndex, T)>,
    ) -> Result<(CollectionRef, T)> {
        self.write(|cache| cache.edit(edit).map(|(index, value)| (self.handle_on(cache, index), value)))
    }
}

impl Cache {
    /// Runs an edit that may span collections, and propagates what it changed; or leaves everything as it was.
    /// It is one undo step.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        self.propagate_pending()?;
        let (value, step) = Edit::attempt(self, edit)?;
        self.record(step);
        Ok(value)
    }

    /// Brings everything up to date with the prefab edits of the open transactions.
    pub fn propagate_pending(&mut self) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        self.context.check_sound()?;
        let mut edit = Edit::new(self);
        let result = edit.propagate();
        let step = edit.finish();
        self.record(step);
        result
    }

    /// The reference that places a prefab.
    pub(crate) fn placeable(&self, prefab: CollectionIndex) -> Result<PrefabRef> {
        let Some(reference) = self[prefab].reference() else {
            fail!(WrongType, "the collection is a scene, not a prefab")
        };
        if self[prefab].is_patch() {
            fail!(WrongType, "{:?} is a patch, which has no instances of its own", reference.key);
        }
        if !self.is_listed(prefab) {
            if self[prefab].file.lock().is_deleted {
                fail!(NotFound, "prefab {:?} has been deleted", reference.key);
            }
            fail!(NotFound, "the making of prefab {:?} has been undone", reference.key);
        }
        if self[prefab].compiled().is_none() {
            memory::check(self.lock(prefab).size().bytes)?;
        }
        Ok(reference)
    }

    /// Runs an editor on a locked collection. If it fails, its commits are taken back.
    fn run_editor(&self, env: Env, collection: &mut Collection, edit: Work) -> Result<Edited> {
        self.context.check_sound()?;
        let mut editor = Editor::new(env, self, collection);
        match edit(&mut editor) {
            Ok(()) => {
                let Editor { inverses, changed, has_skipped_records, .. } = editor;
                Ok(Edited { inverses, changed, has_skipped_records })
            }
            Err(error) => editor.take_back().and(Err(error)),
        }
    }

    /// Edits one collection as one undo step, and propagates nothing.
    fn edit_alone(&self, index: CollectionIndex, live: &mut Live, reach: Reach, edit: Work) -> Result<Changed> {
        match reach {
            Reach::All => live.collection.try_record_spawns()?,
            Reach::Only(things) => _ = live.collection.record_spawns_of(things),
        }
        let Edited { inverses, changed, has_skipped_records } =
            self.run_editor(self.env(), &mut live.collection, edit)?;
        if !inverses.is_empty() || has_skipped_records {
            let revision = live.note_edit();
            // Recorded under the collection's lock, so that the history has its edits in their true order.
            if self.recording.covers(&self[index]) && !has_skipped_records {
                let inverses = inverses.into_iter().map(|changes| (index, Inverse::Records(changes))).collect();
                self.history.lock().record(UndoStep {
                    inverses,
                    revisions: std::iter::once((index, revision)).collect_tree(),
                    ..UndoStep::default()
                });
            }
        }
        Ok(changed)
    }
}

/// An edit that may span prefabs and scenes. It has the cache to itself.
pub struct Edit<'a> {
    pub cache: &'a mut Cache,
    inverses: Vec<(CollectionIndex, Inverse)>,
    /// The collections that the call itself has changed or made, as against those that propagation has.
    edited: BTreeSet<CollectionIndex>,
    /// The new scene that the call has filled.
    filled: Option<CollectionIndex>,
    /// Whether the call has failed, so that no limit may stop its commits from being taken back.
    is_taking_back: bool,
    /// Whether nothing was pending when the call began.
    began_settled: bool,
    /// Set during a replay: the collections whose new members get their pins when that has ended.
    pub(super) awaiting_pins: Option<BTreeSet<CollectionIndex>>,
}

impl<'a> Edit<'a> {
    fn new(cache: &'a mut Cache) -> Self {
        Self {
            began_settled: cache.pending.is_empty(),
            cache,
            inverses: Vec::new(),
            edited: BTreeSet::new(),
            filled: None,
            is_taking_back: false,
            awaiting_pins: None,
        }
    }

    /// As `Cache::edit`, but it returns the undo step and leaves the history alone.
    pub fn attempt<T>(cache: &mut Cache, edit: impl FnOnce(&mut Edit) -> Result<T>) -> Result<(T, UndoStep)> {
        let mut once = Once::new(edit);
        let step = Edit::run(cache, &mut |all| once.run(|edit| edit(all)))?;
        Ok((once.value(), step))
    }

    fn run(cache: &mut Cache, edit: &mut dyn FnMut(&mut Edit) -> Result<()>) -> Result<UndoStep> {
        cache.context.check_sound()?;
        let mut this = Edit::new(cache);
        match edit(&mut this).and_then(|()| this.propagate()) {
            Ok(()) => Ok(this.finish()),
            Err(error) => {
                this.is_taking_back = true;
                let inverses = std::mem::take(&mut this.inverses);
                this.replay(inverses)?;
                // What a transaction could not propagate before the call stays pending.
                _ = this.propagate();
                Err(error)
            }
        }
    }

    /// Gives what was changed a new revision, and returns the step that takes the edit back.
    fn finish(self) -> UndoStep {
        let (mut step, changed) = (UndoStep::default(), self.changed_in_the_end());
        for (index, inverse) in self.inverses {
            match inverse {
                // Loading a file is not an edit, and is not undone.
                Inverse::Added if !self.edited.contains(&index) => {}
                Inverse::Added => {
                    step.inverses.push((index, Inverse::Listed { id: self.cache[index].id, listed: false }))
                }
                // Filling a new scene is not an edit either.
                Inverse::Records(_) if self.filled == Some(index) => _ = self.cache.lock_live(index).note_edit(),
                Inverse::Records(_) if !changed.contains(&index) => step.inverses.push((index, inverse)),
                Inverse::Listed { .. } | Inverse::File(_) => step.inverses.push((index, inverse)),
                Inverse::Records(_) | Inverse::Head(_) => {
                    step.revisions.entry(index).or_insert_with(|| self.cache.lock_live(index).note_edit());
                    step.inverses.push((index, inverse));
                }
            }
        }
        if self.edited.len() > 1 {
            step.tied = self.edited;
        }
        step
    }

    /// The collections whose records differ from those that the edit found. A deep apply only passes through the
    /// prefabs on its way, and must not leave them unsaved.
    fn changed_in_the_end(&self) -> BTreeSet<CollectionIndex> {
        let (mut changed, mut seen) = (BTreeSet::new(), HashSet::new());
        for (index, inverse) in &self.inverses {
            let Inverse::Records(changes) = inverse else { continue };
            if changed.contains(index) {
                continue;
            }
            let collection = self.cache.lock(*index);
            let mut first_states = changes.states().filter(|(id, _)| seen.insert((*index, *id)));
            let is_unit_changed = |(id, key, first): &(_, _, Option<_>)| {
                collection.layer().get(*id).and_then(|record| record.fields.get(key)) != first.as_ref()
            };
            if changes.units().iter().any(is_unit_changed)
                || first_states.any(|(id, first)| collection.layer().get(id) != first)
            {
                changed.insert(*index);
            }
        }
        changed
    }

    /// Whether propagation must keep to the limits. The way back to a state that held may lead past them.
    pub(super) fn limits_propagation(&self) -> bool {
        !(self.is_taking_back && self.began_settled)
    }

    pub(super) fn note_inverse(&mut self, index: CollectionIndex, inverse: Inverse) {
        self.inverses.push((index, inverse));
    }

    /// Gives a scene that this edit has added its first content.
    pub fn fill_scene(&mut self, index: CollectionIndex, records: Records) -> Result<()> {
        self.filled = Some(index);
        self.follow_up_on(index, |editor| editor.commit(records.into()))
    }

    /// Edits one collection. Its changes reach its dependents at the next `propagate`.
    pub fn on<T>(&mut self, index: CollectionIndex, edit: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        let before = self.inverses.len();
        let value = self.follow_up_on(index, edit)?;
        if self.inverses.len() > before {
            self.edited.insert(index);
        }
        Ok(value)
    }

    /// As `on`, for a change that only follows from others.
    pub(super) fn follow_up_on<T>(
        &mut self,
        index: CollectionIndex,
        edit: impl FnOnce(&mut Editor) -> Result<T>,
    ) -> Result<T> {
        let mut once = Once::new(edit);
        self.run_on(index, &mut |editor| once.run(|edit| edit(editor)))?;
        Ok(once.value())
    }

    fn run_on(&mut self, index: CollectionIndex, edit: Work) -> Result<()> {
        let cache = &*self.cache;
        let env = Env { limits: cache.env().limits.filter(|_| !self.is_taking_back), ..cache.env() };
        let Edited { inverses, changed, .. } = cache.run_editor(env, &mut cache.lock(index), edit)?;
        self.cache.pending.add(index, changed);
        self.inverses.extend(inverses.into_iter().map(|changes| (index, Inverse::Records(changes))));
        Ok(())
    }

    /// Makes a prefab and fills it, before anything can find it.
    pub fn make_prefab(
        &mut self,
        id: Uuid,
        head: PrefabHead,
        fill: impl FnOnce(&mut Editor) -> Result<()>,
    ) -> Result<CollectionIndex> {
        let mut open = OpenCollection::new(id, Some(head), self.cache.schema.clone());
        let (mut once, collection) = (Once::new(fill), &mut open.live_mut().collection);
        self.cache.run_editor(self.cache.env(), collection, &mut |editor| once.run(|fill| fill(editor)))?;
        open.live_mut().note_edit();
        self.add(open)
    }

    /// Takes in a scene or prefab that was built outside the cache. One that is unsaved counts as made by this edit.
    pub fn add(&mut self, mut open: OpenCollection) -> Result<CollectionIndex> {
        let (cache, live) = (&*self.cache, open.live_mut());
        if !Arc::ptr_eq(&live.schema, &cache.schema) {
            let old = std::mem::replace(&mut live.schema, cache.schema.clone());
            // As placeholders for now, since a template of the old schema must not meet the new.
            let env = Env { library: &(), ..cache.env() };
            let admitted = live.collection.admit_schema(&old, env)?;
            live.collection.take_schema(&admitted, &old, env, |_| {});
            open.drop_template();
        }
        let is_new = open.is_unsaved();
        let index = self.cache.insert(open);
        self.inverses.push((index, Inverse::Added));
        if is_new {
            self.edited.insert(index);
        }
        Ok(index)
    }

    pub fn set_head(&mut self, index: CollectionIndex, head: Arc<PrefabHead>) -> Result<()> {
        let open = self.cache[index].clone();
        let Some((old, prefab)) = open.head().filter(|old| *old != head).zip(open.prefab.as_ref()) else {
            return Ok(());
        };
        if old.key != head.key {
            self.cache.check_key_is_free(open.id, &head.key, &open.describe())?;
        }
        if self.cache.is_listed(index) {
            self.cache.relist(index, Some(&old), Some(&head));
        }
        // Locking it claims it, so that no getter sees the new head before the edit has ended.
        let _claimed = self.cache.lock(index);
        prefab.lock().head = head;
        self.inverses.push((index, Inverse::Head(old)));
        Ok(())
    }

    pub(super) fn set_listed(&mut self, index: CollectionIndex, listed: bool) -> Result<()> {
        let open = self.cache[index].clone();
        let Some(head) = open.head() else { return Ok(()) };
        if !listed {
            self.cache.relist(index, Some(&head), None);
        } else if let Some(rival) = self.cache.prefab(open.id) {
            fail!(Conflict, "{} has been loaded since, and has the same UUID", rival.describe());
        } else {
            self.cache.check_key_is_free(open.id, &head.key, &open.describe())?;
            self.cache.relist(index, None, Some(&head));
        }
        self.inverses.push((index, Inverse::Listed { id: open.id, listed: !listed }));
        Ok(())
    }

    /// Applies inverses, last first. What the last of them changes is left to propagate.
    pub(super) fn replay(&mut self, inverses: Vec<(CollectionIndex, Inverse)>) -> Result<()> {
        self.awaiting_pins = Some(BTreeSet::new());
        let replayed = self.replay_each(inverses);
        let awaiting = self.awaiting_pins.take().unwrap_or_default();
        if replayed.is_ok() && !awaiting.is_empty() && self.propagate().is_ok() {
            for index in awaiting {
                self.follow_up_on(index, |editor| editor.adopt_members())?;
            }
        }
        replayed
    }

    fn replay_each(&mut self, inverses: Vec<(CollectionIndex, Inverse)>) -> Result<()> {
        let mut previous = None;
        for (index, inverse) in inverses.into_iter().rev() {
            // An edit may have relied on a change to another collection having propagated, and so may its inverse.
            // A state in between may be past the limits. It then stays pending, and only the last must fit.
            if previous.replace(index).is_some_and(|previous| previous != index) {
                _ = self.propagate();
            }
            match inverse {
                Inverse::Records(mut changes) => self.on(index, |editor| {
                    for record in changes.records_mut() {
                        record.migrate(editor.schema);
                    }
                    editor.commit(changes)
                })?,
                Inverse::Head(head) => self.set_head(index, head)?,
                Inverse::File(file) => self.set_file(index, file)?,
                Inverse::Listed { listed, .. } => self.set_listed(index, listed)?,
                Inverse::Added => {
                    if let Some(awaiting) = &mut self.awaiting_pins {
                        awaiting.remove(&index);
                    }
                    drop(self.cache.remove(index));
                }
            }
        }
        Ok(())
    }
}
