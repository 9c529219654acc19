//! `--map OLD=NEW`: a re-import's mapping, in the names that a person knows the parts by.

use hashbrown::HashMap;
use prefabric::base::{Error, ErrorKind, Limits, Result};
use prefabric::cache::CollectionRef;
use prefabric::model::{Document, Fingerprint, KnownPart, Trace};
use uuid::Uuid;

/// In the order of `Fingerprint::traces`.
const LISTS: [&str; 4] = ["node", "mesh", "skin", "animation"];

pub fn check_form(pair: &str) -> Result<String, &'static str> {
    if pair.contains('=') { Ok(pair.into()) } else { Err("write it as OLD=NEW") }
}

pub fn resolve(
    pairs: &[String],
    prefab: &CollectionRef,
    document: &Document,
    scene: Option<u32>,
) -> Result<Vec<KnownPart>> {
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let origin = prefab.model_origin()?;
    let occurrences = document.occurrences(scene.or(origin.scene_in(document)), &Limits::default())?;
    let print = Fingerprint::new(document, &occurrences);
    let ids = [&origin.ids.nodes, &origin.ids.meshes, &origin.ids.skins, &origin.ids.animations];
    let parts = Parts {
        old: origin.fingerprint.traces()?.map(Names::new),
        new: print.traces()?.map(Names::new),
        ids,
        lists: (0..).zip(ids).flat_map(|(list, ids)| ids.iter().map(move |id| (*id, list))).collect(),
        nodes: occurrences.items.iter().map(|item| item.node).collect(),
    };
    pairs.iter().map(|pair| parts.pair(pair).map_err(|error| error.within(format_args!("--map {pair:?}")))).collect()
}

/// The four lists of both versions.
struct Parts<'a> {
    old: [Names<'a>; 4],
    new: [Names<'a>; 4],
    ids: [&'a Vec<Uuid>; 4],
    /// The list that each old UUID is in.
    lists: HashMap<Uuid, usize>,
    /// The index in the document of each new occurrence.
    nodes: Vec<u32>,
}

impl Parts<'_> {
    /// A name may hold "=" too, so each is tried as the divide.
    fn pair(&self, pair: &str) -> Result<KnownPart> {
        let divided_at = |(at, _)| {
            let (list, id) = self.old_part(&pair[..at])?;
            Ok(KnownPart { id, index: self.new_part(list, &pair[at + 1..])? })
        };
        let tries = pair.match_indices('=').map(divided_at);
        tries.reduce(|first, next| if first.is_err() && next.is_ok() { next } else { first }).expect("it has an \"=\"")
    }

    fn old_part(&self, text: &str) -> Result<(usize, Uuid)> {
        let (list, name) =
            (0..LISTS.len()).find_map(|list| Some((list, without_list(text, list)?))).unwrap_or((0, text));
        if let Some((id, list)) = name.parse::<Uuid>().ok().and_then(|id| self.lists.get_key_value(&id)) {
            return Ok((*list, *id));
        }
        let found = self.old[list].find(name).map(|at| self.ids[list][at]).collect();
        only(found, "the prefab's model", list, name, Uuid::to_string).map(|id| (list, id))
    }

    fn new_part(&self, list: usize, text: &str) -> Result<u32> {
        let name = without_list(text, list).unwrap_or(text);
        if let Some(index) = name.strip_prefix('#').and_then(|index| index.parse().ok()) {
            return Ok(index);
        }
        let index_of = |at: usize| if list == 0 { self.nodes[at] } else { at as u32 };
        let mut found: Vec<u32> = self.new[list].find(name).map(index_of).collect();
        if found.is_empty() {
            found.extend(name.parse::<u32>());
        }
        found.sort_unstable();
        found.dedup();
        only(found, "the new model", list, name, |index| format!("#{index}"))
    }
}

fn without_list(text: &str, list: usize) -> Option<&str> {
    text.strip_prefix(LISTS[list])?.strip_prefix(':')
}

fn only<T: Copy>(found: Vec<T>, model: &str, list: usize, name: &str, show: fn(&T) -> String) -> Result<T> {
    const MOST_SHOWN: usize = 10;
    let what = LISTS[list];
    let message = match found[..] {
        [one] => return Ok(one),
        [] => format!("{model} has no {what} {name:?}"),
        _ => {
            let shown = Vec::from_iter(found.iter().take(MOST_SHOWN).map(show)).join(", ");
            format!("{model} has {what} {name:?} {} times; give a longer path, or one such as {shown}", found.len())
        }
    };
    Err(Error::new(ErrorKind::InvalidArgument, message))
}

/// One list of one version, by name.
struct Names<'a> {
    traces: Vec<Trace<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    fn new(traces: Vec<Trace<'a>>) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (at, trace) in traces.iter().enumerate() {
            by_name.entry(trace.name).or_default().push(at);
        }
        Self { traces, by_name }
    }

    /// The parts whose path ends with `path`. A name may hold "/" too, so each is tried as the start of the last.
    fn find(&self, path: &str) -> impl Iterator<Item = usize> {
        let names = path.match_indices('/').map(|(at, _)| &path[at + 1..]).chain([path]);
        names.filter_map(|name| self.by_name.get(name)).flatten().copied().filter(|at| self.ends_with(*at, path))
    }

    fn ends_with(&self, mut at: usize, mut path: &str) -> bool {
        while let Some(above) = path.strip_suffix(self.traces[at].name) {
            match (above.strip_suffix('/'), self.traces[at].parent) {
                (Some(above), Some(parent)) => (path, at) = (above, parent),
                (Some(above), None) => return above.is_empty(),
                (None, _) => return above.is_empty(),
            }
        }
        false
    }
}
