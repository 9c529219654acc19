//! Where in a text file each record is, for tools that point at one.

use hashbrown::HashMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use uuid::Uuid;

use crate::base::text;
use crate::identity::Id;

#[derive(Deserialize)]
struct Entry<'a> {
    id: Option<Uuid>,
    member: Option<Uuid>,
    target: Option<String>,
    #[serde(default, borrow)]
    objects: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    components: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    overrides: Vec<&'a RawValue>,
}

/// The line that each record's entry starts on. Empty for a binary file, and for one that does not load.
pub fn lines_of_records(bytes: &[u8]) -> HashMap<Id, usize> {
    let (source, mut lines) = (text::decode(bytes).unwrap_or_default(), HashMap::new());
    let ends: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
    let objects = serde_json::from_str::<Entry>(&source).map(|file| file.objects).unwrap_or_default();
    let mut pending: Vec<(&RawValue, Uuid)> = objects.into_iter().map(|raw| (raw, Uuid::nil())).collect();
    while let Some((raw, instance)) = pending.pop() {
        let Ok(entry) = serde_json::from_str::<Entry>(raw.get()) else { continue };
        let member = entry.member.map(|member| Id::member(instance, member));
        let Some(id) = entry.id.map(Id::own).or(member).or_else(|| entry.target?.parse().ok()) else { continue };
        let start = raw.get().as_ptr().addr() - source.as_ptr().addr();
        lines.insert(id, 1 + ends.partition_point(|end| *end < start));
        pending.extend(entry.components.into_iter().chain(entry.overrides).map(|inner| (inner, id.owner)));
    }
    lines
}
