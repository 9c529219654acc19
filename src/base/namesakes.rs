//! Telling siblings of one name apart in messages: `Crate#1a2b3c4d`.

use std::hash::Hash;

use hashbrown::HashMap;
use uuid::Uuid;

/// What follows the name of each item that shares its `name` with another: the start of its UUID, or all of it where
/// that is not enough.
pub fn suffixes<Item: Copy + Eq + Hash, Name: Eq + Hash>(
    items: impl IntoIterator<Item = Item>,
    name: impl Fn(Item) -> Name,
    uuid: impl Fn(Item) -> Uuid,
) -> HashMap<Item, String> {
    let mut groups = HashMap::<Name, Vec<Item>>::new();
    for item in items {
        groups.entry(name(item)).or_default().push(item);
    }
    let mut suffixes = HashMap::new();
    for group in groups.into_values().filter(|group| group.len() > 1) {
        let (uuids, mut starts) = (Vec::from_iter(group.iter().map(|item| uuid(*item))), HashMap::<u32, usize>::new());
        for uuid in &uuids {
            *starts.entry(uuid.as_fields().0).or_default() += 1;
        }
        for (item, uuid) in group.into_iter().zip(uuids) {
            let start = uuid.as_fields().0;
            suffixes.insert(item, if starts[&start] == 1 { format!("#{start:08x}") } else { format!("#{uuid}") });
        }
    }
    suffixes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_namesakes_get_a_suffix_and_it_is_long_enough() {
        let things = [("Crate", 1 << 96), ("Crate", 2 << 96), ("Crate", (2 << 96) + 1), ("Door", 3)];
        let found = suffixes(0..4, |at| things[at].0, |at| Uuid::from_u128(things[at].1));
        assert_eq!(found[&0], "#00000001");
        assert_eq!(found[&2], "#00000002-0000-0000-0000-000000000001");
        assert_eq!(found.len(), 3);
    }
}
