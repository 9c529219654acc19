//! Bringing new versions of their files into loaded scenes and prefabs, as edits that change only what differs.

use std::path::Path;
use std::sync::atomic::Ordering;

use uuid::Uuid;

use crate::base::{EntryKind, Report, Result, fail};
use crate::cache::{Cache, CollectionRef, Edit, Inverse, OpenCollection, UndoStep, post_order};
use crate::collection::Changes;
use crate::edit::{Prefabs, saved_records};
use crate::files::load::{Batch, Parsed, migrated};
use crate::files::reload::about_file;
use crate::format::{Head, PrefabHead};
use crate::identity::PrefabRef;

/// A new version of a scene or prefab, with the prefabs that it needs and the cache lacks.
pub(crate) struct Incoming {
    collection: CollectionRef,
    batch: Batch,
    /// The digest that the collection had for its file before the new version was read.
    synced: Option<Uuid>,
}

impl Incoming {
    pub fn new(collection: &CollectionRef, parsed: Parsed, synced: Option<Uuid>) -> Result<Self> {
        collection.entry(|entry| {
            let (file, own) = (parsed.describe(), entry.describe());
            match (&parsed.file.head, &entry.prefab) {
                (Head::Scene, None) | (Head::Prefab(_), Some(_)) if parsed.file.id != entry.id => {
                    fail!(Conflict, "{file} has the UUID {}, so it is not a version of {own}", parsed.file.id)
                }
                (Head::Prefab(head), Some(prefab)) if head.root != prefab.head.root => {
                    fail!(Conflict, "{file} has another root than {own}, and a prefab's root is permanent")
                }
                (Head::Scene, None) | (Head::Prefab(_), Some(_)) => Ok(()),
                _ => fail!(WrongType, "{file} is another kind of file than {own}"),
            }
        })?;
        Ok(Self { collection: collection.clone(), batch: collection.cache().gather(parsed)?, synced })
    }

    pub fn parsed(&self) -> &Parsed {
        &self.batch.files[0]
    }

    /// Empty for bytes from memory.
    pub fn path(&self) -> &Path {
        self.parsed().path.as_deref().unwrap_or(Path::new(""))
    }

    fn check(&self, cache: &Cache, discard: bool) -> Result<()> {
        let entry = &cache.entries[self.collection.slot()];
        cache.check_can_reload()?;
        if entry.synced.lock().digest != self.synced {
            fail!(Busy, "another thread saved or reloaded {} meanwhile", entry.describe());
        }
        entry.check_replaceable(discard)
    }

    /// It can be tried again after a failure, so it consumes nothing.
    fn apply(&self, edit: &mut Edit) -> Result<Report> {
        let (slot, parsed) = (self.collection.slot(), self.parsed());
        let mut needed = self.batch.copy();
        needed.install(edit, 1)?;
        let mut wanted = migrated(&edit.cache.schema, parsed.file.records.clone(), parsed, &mut needed.report);
        let replaced = edit.on(slot, |editor| {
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
            edit.take_head(slot, head.clone(), &parsed.describe())?;
        }
        edit.propagate().map_err(|error| parsed.blame(error))?;
        Ok(needed.report)
    }

    /// Notes that the collection now is what the file says.
    fn mark_loaded(&self, cache: &Cache, report: &mut Report) {
        let (entry, parsed) = (&cache.entries[self.collection.slot()], self.parsed());
        *entry.digest.lock() = Some(parsed.digest);
        entry.synced.lock().game_version = parsed.file.game_version;
        if let Some(path) = &parsed.path {
            *entry.file.lock() = Some((path.clone(), parsed.form));
            entry.synced.lock().digest = Some(parsed.digest);
        }
        // Bytes from memory leave it differing from a file that it has.
        if parsed.path.is_some() || entry.path().is_none() {
            entry.saved_edits.store(entry.edits.load(Ordering::Relaxed), Ordering::Relaxed);
        }
        let message = format!("reloaded {}", entry.describe());
        report.insert(0, about_file(EntryKind::FileReloaded, entry.id, self.path(), message));
    }
}

impl OpenCollection {
    pub(crate) fn check_replaceable(&self, discard: bool) -> Result<()> {
        if self.is_game() {
            fail!(Refused, "{} holds a running game, and is not reloaded", self.describe());
        }
        if self.is_unsaved() && !discard {
            fail!(Refused, "{} has unsaved changes, which reloading would discard", self.describe());
        }
        Ok(())
    }
}

impl Edit<'_> {
    /// As `set_head`, for keys that instances may now find it by.
    fn take_head(&mut self, slot: usize, head: PrefabHead, claimant: &str) -> Result<()> {
        let entry = &self.cache.entries[slot];
        let Some(old) = entry.prefab.as_ref().map(|prefab| prefab.head.clone()) else { return Ok(()) };
        if (&old.key, &old.former_keys) == (&head.key, &head.former_keys) {
            self.set_head(slot, head);
            return Ok(());
        }
        self.cache.check_key_is_free(entry.id, &head.key, claimant)?;
        if self.cache.open_views.load(Ordering::Relaxed) > 0 {
            fail!(Busy, "a view is open, and the new keys in {claimant} could move its bytes");
        }
        self.set_head(slot, head);
        // Rolling back propagates, which must not meet a cycle.
        self.cache.check_no_cycle().inspect_err(|_| self.set_head(slot, old)).map_err(|error| error.within(claimant))
    }

    /// Gives up its key until `take_head`, so that another prefab can have it.
    fn release_key(&mut self, slot: usize) -> Result<()> {
        let entry = &self.cache.entries[slot];
        if let Some(prefab) = &entry.prefab {
            let mut head = prefab.head.clone();
            head.former_keys.push(std::mem::replace(&mut head.key, format!("pf.Reloading:{}", entry.id).parse()?));
            self.take_head(slot, head, &entry.describe())?;
        }
        Ok(())
    }
}

impl Cache {
    /// Brings in each that can be, as one undo step, and gives the outcome of each.
    pub(crate) fn refresh(&mut self, incoming: &[Incoming], discard: bool) -> Vec<Result<Report>> {
        // Judged first, since reloading a prefab can count as an edit of those that use it.
        let mut outcomes: Vec<_> =
            incoming.iter().map(|one| one.check(self, discard).map(|()| Report::new())).collect();
        let mut waiting = self.innermost_first(incoming);
        waiting.retain(|at| outcomes[*at].is_ok());
        // A handle follows its thing only within one commit, so a member must become own before its prefab drops it.
        let (early, late): (Vec<_>, Vec<_>) = waiting.iter().partition(|at| self.only_takes_members(&incoming[**at]));
        let (mut waiting, mut log): (Vec<usize>, _) = (early.into_iter().rev().chain(late).collect(), Vec::new());
        // One file may make room for another, by giving up a key or some objects.
        loop {
            let before = waiting.len();
            waiting.retain(|&at| {
                outcomes[at] = self.attempt(&mut log, |edit| incoming[at].apply(edit));
                outcomes[at].is_err()
            });
            if waiting.len() == before {
                break;
            }
        }
        // Prefabs that swap keys can only change together.
        waiting.retain(|at| self.changes_key(&incoming[*at]));
        if waiting.len() > 1 {
            let together = self.attempt(&mut log, |edit| {
                waiting.iter().try_for_each(|at| edit.release_key(incoming[*at].collection.slot()))?;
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
        self.history.get_mut().record(UndoStep { name: "Reload".into(), log });
        self.release_unused_meshes();
        outcomes
    }

    /// Runs an edit and adds its inverses to `log`. Loading a prefab is not undone.
    fn attempt<T>(&mut self, log: &mut Vec<Inverse>, edit: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        let (value, inverses) = Edit::attempt(self, edit)?;
        log.extend(inverses.into_iter().filter(|inverse| !matches!(inverse, Inverse::Added { .. })));
        Ok(value)
    }

    /// Whether members become its own things, as when an apply is reverted, and none of its own become members.
    fn only_takes_members(&self, one: &Incoming) -> bool {
        let (mut collection, records) =
            (self.entries[one.collection.slot()].collection.lock(), &one.parsed().file.records);
        let mut pinned =
            records.values().filter_map(|record| record.instance.as_ref()).flat_map(|it| it.ids.pinned_results());
        !pinned.any(|uuid| collection.layer().own(uuid).is_some())
            && records
                .iter()
                .any(|(id, record)| record.own && collection.locate_uuid(id.owner).is_some_and(|loc| !loc.is_root()))
    }

    fn changes_key(&self, one: &Incoming) -> bool {
        match (&one.parsed().file.head, &self.entries[one.collection.slot()].prefab) {
            (Head::Prefab(head), Some(prefab)) => head.key != prefab.head.key,
            _ => false,
        }
    }

    /// The indices of `incoming`, each after those that it will use.
    fn innermost_first(&self, incoming: &[Incoming]) -> Vec<usize> {
        let index_of: hashbrown::HashMap<usize, usize> =
            incoming.iter().enumerate().map(|(at, one)| (one.collection.slot(), at)).collect();
        let uses = |slot| match index_of.get(&slot) {
            Some(at) => {
                let named = incoming[*at].batch.files.iter().flat_map(Parsed::prefabs);
                named.filter_map(|prefab| self.loaded.find(prefab).copied()).collect()
            }
            None => self.dependencies(slot),
        };
        let order = post_order(incoming.iter().rev().map(|one| one.collection.slot()), uses);
        order.into_iter().filter_map(|slot| index_of.get(&slot).copied()).collect()
    }

    fn check_no_cycle(&self) -> Result<()> {
        for entry in self.loaded.values().map(|slot| &self.entries[*slot]) {
            let nested: Vec<PrefabRef> = entry.collection.lock().prefabs().map(|(prefab, ..)| prefab.clone()).collect();
            nested.iter().try_for_each(|inner| self.check_nesting(entry.id, inner))?;
        }
        Ok(())
    }
}
