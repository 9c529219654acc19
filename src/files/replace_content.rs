//! Bringing new versions of their files into loaded scenes and prefabs, as edits that change only what differs.

use std::path::Path;
use std::sync::Arc;

use uuid::Uuid;

use super::batch::Batch;
use super::reload::about_file;
use super::{Parsed, migrate};
use crate::base::{EntryKind, Report, Result, fail};
use crate::cache::{Cache, CollectionRef, Edit, OpenCollection, UndoStep, post_order};
use crate::collection::{Changes, CollectionIndex};
use crate::edit::saved_records;
use crate::format::Head;

/// A new version of a scene or prefab, with the prefabs that it needs and the cache lacks.
pub(crate) struct Incoming {
    collection: CollectionRef,
    parsed: Parsed,
    needed: Batch,
    /// Keeps the other prefabs that it needs loaded.
    _loaded: Vec<CollectionRef>,
    /// The digest that the collection had for its file before the new version was read.
    synced: Option<Uuid>,
}

impl Incoming {
    pub fn new(collection: &CollectionRef, parsed: Parsed, synced: Option<Uuid>) -> Result<Self> {
        let (file, own) = (parsed.describe(), collection.open().describe());
        match (&parsed.file.head, collection.head()) {
            (Head::Scene, None) | (Head::Prefab(_), Some(_)) if parsed.file.id != collection.id() => {
                fail!(Conflict, "{file} has the UUID {}, so it is not a version of {own}", parsed.file.id)
            }
            (Head::Prefab(new), Some(old)) if new.root != old.root => {
                fail!(Conflict, "{file} has another root than {own}, and a prefab's root is permanent")
            }
            (Head::Prefab(new), Some(old))
                if new.patches.as_ref().map(|it| it.id) != old.patches.as_ref().map(|it| it.id) =>
            {
                fail!(Conflict, "{file} patches another prefab than {own} does")
            }
            (Head::Scene, None) | (Head::Prefab(_), Some(_)) => {}
            _ => fail!(WrongType, "{file} is another kind of file than {own}"),
        }
        let (mut needed, _loaded) = collection.cache().gather(parsed)?;
        Ok(Self { collection: collection.clone(), parsed: needed.take_first(), needed, _loaded, synced })
    }

    pub fn parsed(&self) -> &Parsed {
        &self.parsed
    }

    /// Empty for bytes from memory.
    pub fn path(&self) -> &Path {
        self.parsed().path.as_deref().unwrap_or(Path::new(""))
    }

    fn check(&self, cache: &Cache, discard: bool) -> Result<()> {
        let open = self.collection.open();
        cache.check_can_reload()?;
        if open.file.lock().file_digest != self.synced {
            fail!(Busy, "another thread saved or reloaded {} meanwhile", open.describe());
        }
        open.check_replaceable(discard)
    }

    /// It can be tried again after a failure, so it consumes nothing.
    fn apply(&self, edit: &mut Edit) -> Result<Report> {
        let report = self.replace_records(edit)?;
        edit.propagate().map_err(|error| self.parsed().blame(error))?;
        Ok(report)
    }

    /// As `apply`, but it leaves its changes pending.
    fn replace_records(&self, edit: &mut Edit) -> Result<Report> {
        let (index, parsed) = (self.collection.index(), self.parsed());
        // A prefab that it needs may have taken over its key.
        if self.changes_key() && self.needed.files.len() > 1 {
            self.release_key(edit)?;
        }
        let mut report = self.needed.clone().install(edit)?;
        edit.propagate_to(index)?;
        let mut wanted = parsed.file.clone().sorted().records;
        migrate(&edit.cache.schema, &mut wanted.values_mut(), parsed, &mut report);
        let replaced = edit.on(index, |editor| {
            // No file holds what is marked "do not save", so none can take it away.
            let saved = saved_records(editor.collection);
            for (id, record) in editor.collection.layer().iter().filter(|(id, _)| !saved.contains_key(id)) {
                wanted.entry(id).or_insert_with(|| record.clone());
            }
            editor.commit(Changes::between(editor.collection, wanted))?;
            editor.adopt_members()
        });
        replaced.map_err(|error| parsed.blame(error))?;
        if let Head::Prefab(head) = &parsed.file.head {
            edit.set_head(index, Arc::new(head.clone())).map_err(|error| parsed.blame(error))?;
        }
        Ok(report)
    }

    /// Notes that the collection now is what the file says.
    fn mark_loaded(&self, cache: &Cache, report: &mut Report) {
        let (open, parsed) = (self.collection.open(), self.parsed());
        let revision = cache.lock_live(self.collection.index()).revision;
        let mut state = open.file.lock();
        state.game_version = parsed.file.game_version;
        match &parsed.path {
            Some(path) => state.note_file(path.clone(), parsed.form, parsed.digest, revision),
            None => state.note_bytes(parsed.digest, revision),
        }
        drop(state);
        report.insert(
            0,
            about_file(EntryKind::FileReloaded, open.id, self.path(), format!("reloaded {}", open.describe())),
        );
    }

    /// Gives up the prefab's key until `apply`, so that another prefab can have it.
    fn release_key(&self, edit: &mut Edit) -> Result<()> {
        let Some(mut head) = self.collection.open().head().map(Arc::unwrap_or_clone) else { return Ok(()) };
        let stand_in = format!("pf.Reloading:{}", self.collection.id()).parse()?;
        head.former_keys.push(std::mem::replace(&mut head.key, stand_in));
        edit.set_head(self.collection.index(), Arc::new(head))
    }

    fn changes_key(&self) -> bool {
        self.parsed.head().zip(self.collection.open().head()).is_some_and(|(new, old)| new.key != old.key)
    }
}

impl OpenCollection {
    pub(crate) fn check_replaceable(&self, discard: bool) -> Result<()> {
        if self.is_in_play() {
            fail!(Refused, "{} holds a running game, and is not reloaded", self.describe());
        }
        if self.is_unsaved() && !discard {
            fail!(Refused, "{} has unsaved changes, which reloading would discard", self.describe());
        }
        Ok(())
    }
}

impl Cache {
    /// Brings in each that can be, as one undo step, and gives the outcome of each.
    pub(crate) fn replace_contents(&mut self, incoming: &[Incoming], discard: bool) -> Vec<Result<Report>> {
        // Judged first, since reloading a prefab can count as an edit of those that use it.
        let mut outcomes: Vec<_> =
            incoming.iter().map(|one| one.check(self, discard).map(|()| Report::new())).collect();
        let mut waiting = self.innermost_first(incoming);
        waiting.retain(|at| outcomes[*at].is_ok());
        // A handle follows its thing only within one commit, so a member must become own before its prefab drops it.
        let (early, late): (Vec<_>, Vec<_>) = waiting.iter().partition(|at| self.only_takes_members(&incoming[**at]));
        let (mut waiting, mut step): (Vec<usize>, _) =
            (early.into_iter().rev().chain(late).collect(), UndoStep::named("Reload"));
        // Together, a scene that uses thousands of them is rebuilt once. If one fails, each is tried alone.
        if waiting.len() > 1 && !waiting.iter().any(|at| incoming[*at].changes_key()) {
            let replace_all = |edit: &mut Edit| waiting.iter().map(|at| incoming[*at].replace_records(edit)).collect();
            if let Ok::<Vec<Report>, _>(reports) = self.attempt(&mut step, replace_all) {
                for (at, report) in waiting.drain(..).zip(reports) {
                    outcomes[at] = Ok(report);
                }
            }
        }
        // One file may make room for another, by giving up a key or some objects.
        loop {
            let before = waiting.len();
            for at in std::mem::take(&mut waiting) {
                outcomes[at] = self.attempt(&mut step, |edit| incoming[at].apply(edit));
                if outcomes[at].is_err() {
                    waiting.push(at);
                }
            }
            if waiting.len() == before {
                break;
            }
        }
        // Prefabs that swap keys can only change together.
        waiting.retain(|at| incoming[*at].changes_key());
        if waiting.len() > 1 {
            let together = self.attempt(&mut step, |edit| {
                waiting.iter().try_for_each(|at| incoming[*at].release_key(edit))?;
                waiting.iter().map(|at| incoming[*at].apply(edit)).collect::<Result<Vec<_>>>()
            });
            for (at, report) in waiting.iter().zip(together.unwrap_or_default()) {
                outcomes[*at] = Ok(report);
            }
        }
        for (one, outcome) in incoming.iter().zip(&mut outcomes) {
            for report in outcome.iter_mut() {
                one.mark_loaded(self, report);
            }
        }
        self.record(step);
        self.release_unused();
        outcomes
    }

    /// Runs an edit, and adds what takes it back to `step`.
    fn attempt<T>(&mut self, step: &mut UndoStep, edit: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        let (value, more) = Edit::attempt(self, edit)?;
        step.append(more);
        Ok(value)
    }

    /// Whether members become its own things, as when an apply is reverted, and none of its own become members.
    fn only_takes_members(&self, one: &Incoming) -> bool {
        let (mut collection, records) = (self.lock(one.collection.index()), &one.parsed().file.records);
        let mut pinned =
            records.values().filter_map(|record| record.instance.as_ref()).flat_map(|it| it.ids.pinned_results());
        !pinned.any(|uuid| collection.layer().own(uuid).is_some())
            && records
                .iter()
                .any(|(id, record)| record.own && collection.locate_uuid(id.owner).is_some_and(|loc| !loc.is_root()))
    }

    /// The indices of `incoming`, each after those that it will use.
    fn innermost_first(&self, incoming: &[Incoming]) -> Vec<usize> {
        let index_of: hashbrown::HashMap<CollectionIndex, usize> =
            incoming.iter().enumerate().map(|(at, one)| (one.collection.index(), at)).collect();
        let uses = |index| match index_of.get(&index) {
            Some(at) => {
                let named = incoming[*at].needed.files.iter().chain([&incoming[*at].parsed]).flat_map(Parsed::prefabs);
                named.filter_map(|prefab| self.resolve(&prefab)).collect()
            }
            None => self.dependencies(index),
        };
        let order = post_order(incoming.iter().rev().map(|one| one.collection.index()), uses);
        order.into_iter().filter_map(|index| index_of.get(&index).copied()).collect()
    }
}
