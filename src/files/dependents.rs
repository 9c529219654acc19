//! Which prefabs and scenes depend on a prefab, and which have unsaved changes.

use std::path::PathBuf;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use crate::base::platform::walk::files_below;
use crate::base::{Entry, EntryKind, OrderBy, Report, quoted};
use crate::cache::{Cache, CacheRef, CollectionRef, Directory, post_order};
use crate::collection::CollectionIndex;
use crate::format::{Head, PrefabHead};
use crate::identity::{PrefabKey, PrefabRef};
use crate::layer::Record;

/// A prefab or scene, loaded or not.
struct Node {
    id: Uuid,
    head: Option<PrefabHead>,
    path: Option<PathBuf>,
    /// Each prefab that it places, and how often.
    placed: Vec<(PrefabRef, usize)>,
    /// The prefabs that its fields name.
    named: Vec<(Uuid, Option<PrefabKey>)>,
}

fn named_by<'a>(records: impl Iterator<Item = &'a Record>) -> Vec<(Uuid, Option<PrefabKey>)> {
    records.flat_map(Record::named_prefabs).map(|(_, id, key)| (id, key)).collect()
}

impl Node {
    fn entry(&self) -> Entry {
        let (kind, path) = match &self.head {
            Some(head) => (EntryKind::Prefab, head.key.as_str().into()),
            None => (EntryKind::Scene, self.path.as_ref().map(|path| path.display().to_string()).unwrap_or_default()),
        };
        let message = if path.is_empty() { "a scene that has no file".into() } else { quoted(&path).to_string() };
        Entry { other: self.id, path, ..Entry::new(kind, message) }
    }
}

impl Cache {
    /// `None` for a prefab whose making has been undone.
    fn node(&self, index: CollectionIndex) -> Option<Node> {
        let open = &self[index];
        let placed = self.peek(index).prefabs().map(|(prefab, _, count)| (prefab.clone(), count)).collect();
        let head = open.head().map(|head| head.without_model());
        (head.is_none() || self.is_listed(index)).then(|| Node {
            id: open.id,
            head,
            path: open.path(),
            placed,
            named: Vec::new(),
        })
    }
}

impl CacheRef {
    /// Prefabs by key, then scenes by path.
    pub fn unsaved(&self) -> Report {
        let mut report: Report = self.read(|cache| {
            let unsaved = cache.iter().filter(|(_, open)| open.is_unsaved() && !open.is_in_play());
            unsaved.filter_map(|(index, _)| Some(cache.node(index)?.entry())).collect()
        });
        sort(&mut report);
        report
    }

    /// Adds the prefabs and scenes of the folder that `nodes` lacks.
    fn add_unloaded(&self, nodes: &mut Vec<Node>, report: &mut Report) {
        let (context, watch) = (self.context(), self.context().watch());
        let Some(root) = &context.folder else { return };
        let open: HashSet<PathBuf> = nodes.iter().filter_map(|node| node.path.clone()).collect();
        let (mut paths, warnings) = files_below(root, &["prefab", "scene"], context.allow_outside_folder);
        report.extend(warnings.into_iter().map(|entry| Entry { kind: EntryKind::Warning, ..entry }));
        paths.retain(|path| !open.contains(path));
        let loaded: HashSet<Uuid> = nodes.iter().filter(|node| node.head.is_some()).map(|node| node.id).collect();
        for path in paths {
            let parsed =
                match watch.read(&path, &context.limits).and_then(|bytes| self.parse(&bytes, Some(path.clone()))) {
                    Ok(parsed) => parsed,
                    Err(error) => {
                        report
                            .push(Entry { path: path.display().to_string(), ..Entry::warning(error.message.clone()) });
                        continue;
                    }
                };
            let head = match &parsed.file.head {
                Head::Prefab(head) if !loaded.contains(&parsed.file.id) => Some(head.without_model()),
                Head::Scene => None,
                _ => continue,
            };
            let mut placed: HashMap<PrefabRef, usize> = HashMap::new();
            for prefab in parsed.prefabs() {
                *placed.entry(prefab).or_default() += 1;
            }
            let (placed, named) = (placed.into_iter().collect(), named_by(parsed.file.records.values()));
            nodes.push(Node { id: parsed.file.id, head, path: Some(path), placed, named });
        }
    }
}

fn sort(report: &mut Report) {
    report.order_by(|a, b| (a.kind, &a.path).cmp(&(b.kind, &b.path)));
}

impl CollectionRef {
    /// Each entry counts the instances that it places itself.
    pub fn dependents(&self, read_files: bool) -> Report {
        let (cache, mut report) = (self.cache(), Report::new());
        let mut nodes: Vec<Node> = cache.read(|cache| {
            let named = |index| named_by(cache.lock(index).layer().iter().map(|(_, record)| record));
            cache.iter().filter_map(|(index, _)| Some(Node { named: named(index), ..cache.node(index)? })).collect()
        });
        if read_files {
            cache.add_unloaded(&mut nodes, &mut report);
        }
        let mut directory = Directory::default();
        for (at, node) in nodes.iter().enumerate().rev() {
            if let Some(head) = &node.head {
                directory.insert(node.id, head, at);
            }
        }
        let Some(&own) = directory.by_id(self.id()) else { return report };
        let (mut users, mut counts) = (vec![Vec::new(); nodes.len()], vec![0; nodes.len()]);
        for (at, node) in nodes.iter().enumerate() {
            for (inner, count) in
                node.placed.iter().filter_map(|(prefab, count)| Some((*directory.find(prefab)?, count)))
            {
                users[inner].push(at);
                counts[at] += if inner == own { *count as u32 } else { 0 };
            }
            for inner in node.named.iter().filter_map(|(id, key)| directory.find_named(*id, key.as_ref())) {
                users[*inner].push(at);
            }
        }
        let reached = post_order([own], |at| users[at].clone()).into_iter().filter(|at| *at != own);
        report.extend(reached.map(|at| Entry { count: counts[at], ..nodes[at].entry() }));
        sort(&mut report);
        report
    }

    pub fn former_keys(&self) -> Report {
        let entry = |key: &PrefabKey| Entry {
            other: self.id(),
            path: key.as_str().into(),
            ..Entry::new(EntryKind::Prefab, format!("{key:?}"))
        };
        self.head().iter().flat_map(|head| &head.former_keys).map(entry).collect()
    }
}
