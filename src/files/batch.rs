//! Gathering a file with the prefabs that it needs, and refusing at once what would plainly be past the limits.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::load::{Found, Parsed};
use crate::base::{Entry, Limits, Report, Result, Size};
use crate::cache::{CacheRef, CollectionRef, Directory, post_order};
use crate::collection::Template;
use crate::identity::PrefabRef;
use crate::layer::RecordList;

#[derive(Clone, Default)]
pub struct Batch {
    /// The file that was asked for comes first.
    pub files: Vec<Parsed>,
    /// Whether the first file becomes a collection. If not, the caller has its own use for it.
    pub(super) with_first: bool,
    /// The positions in `files` of the prefabs.
    directory: Directory<usize>,
    /// The UUIDs that the files name their prefabs by.
    pub(super) named: HashSet<Uuid>,
    pub report: Report,
}

impl CacheRef {
    /// `first` and the prefabs that it needs and the cache lacks. The handles keep the others loaded meanwhile.
    pub(crate) fn gather(&self, first: Parsed) -> Result<(Batch, Vec<CollectionRef>)> {
        let mut batch = Batch { with_first: true, ..Batch::default() };
        batch.push(first);
        let (mut asked, mut missing, mut kept, mut next) = (HashSet::new(), Vec::new(), Vec::new(), 0);
        while let Some(parsed) = batch.files.get(next) {
            let needed: Vec<PrefabRef> = parsed.prefabs().filter(|prefab| !asked.contains(prefab)).collect();
            for prefab in needed {
                if !asked.insert(prefab.clone()) || batch.directory.by_id(prefab.id).is_some() {
                    continue;
                }
                match self.look_for(prefab.id, Some(&prefab.key))? {
                    Found::Loaded(loaded) => kept.push(loaded),
                    Found::File(parsed) if batch.directory.by_id(parsed.file.id).is_some() => {}
                    Found::File(parsed) => batch.push(*parsed),
                    Found::Nothing => missing.push(prefab),
                }
            }
            next += 1;
        }
        batch.named = asked.iter().map(|prefab| prefab.id).collect();
        let mut warned = HashSet::new();
        for prefab in missing.iter().filter(|prefab| batch.directory.find(prefab).is_none()) {
            if warned.insert(&prefab.key) {
                batch.report.push(placeholder_warning(prefab, "is missing"));
            }
        }
        Ok((batch, kept))
    }
}

pub(super) fn placeholder_warning(prefab: &PrefabRef, cause: &str) -> Entry {
    let warning = Entry::warning(format!("prefab {:?} {cause}; its instances are placeholders", prefab.key));
    Entry { other: prefab.id, path: prefab.key.as_str().into(), ..warning }
}

impl Batch {
    fn push(&mut self, parsed: Parsed) {
        if let Some(head) = parsed.head() {
            self.directory.insert(parsed.file.id, head, self.files.len());
        }
        self.files.push(parsed);
    }

    /// Takes the first file out, for a caller that lays it over a collection that it has.
    pub fn take_first(&mut self) -> Parsed {
        self.with_first = false;
        let records = std::mem::take(&mut self.files[0].file.records);
        let mut first = self.files[0].clone();
        first.file.records = records;
        first
    }

    /// The positions of the files to build, each after those that it names by UUID.
    pub(super) fn innermost_first(&self) -> Vec<usize> {
        let named =
            |at: usize| self.files[at].prefabs().filter_map(|it| self.directory.by_id(it.id).copied()).collect();
        let mut order = post_order(0..self.files.len(), named);
        order.retain(|at| self.with_first || *at != 0);
        order
    }

    /// Adds up objects and depths without building anything, so that a few small files cannot cost much. It never
    /// counts too many; building checks the exact figures.
    pub(super) fn check_sizes(&self, loaded: &HashMap<Uuid, Arc<Template>>, limits: &Limits) -> Result<()> {
        let mut sizes: HashMap<Uuid, (u64, u32)> = loaded.iter().map(|(id, it)| (*id, (it.size.objects, 1))).collect();
        for parsed in self.innermost_first().into_iter().map(|at| &self.files[at]) {
            let (mut objects, mut depth) = (0u64, 0);
            for record in parsed.file.records.values().filter(|record| record.own && record.ty.is_none()) {
                let inner = record.instance.as_ref().and_then(|instance| sizes.get(&instance.prefab.id));
                let (inner_objects, inner_depth) = inner.copied().unwrap_or((1, 0));
                (objects, depth) = (objects.saturating_add(inner_objects), depth.max(inner_depth));
            }
            depth += u32::from(parsed.head().is_some());
            let fits = limits.check_size(Size { objects, bytes: 0 }).and(limits.check_nesting(depth));
            fits.map_err(|error| parsed.blame(error))?;
            if parsed.head().is_some() {
                let in_template = if shows_everything(&parsed.file.records) { objects } else { 1 };
                sizes.entry(parsed.file.id).or_insert((in_template, depth));
            }
        }
        Ok(())
    }
}

/// Whether nothing can be removed or dormant, so that a prefab's template has all of its objects.
fn shows_everything(records: &RecordList) -> bool {
    let is_own_object = |id| records.get(&id).is_some_and(|parent| parent.own && parent.ty.is_none());
    records.values().all(|record| !record.removed && (!record.own || record.parent_id().is_none_or(is_own_object)))
}
