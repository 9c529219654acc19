//! The ID remapper: the UUIDs and links that a hierarchy would have inside a prefab.

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use crate::base::loops::find_loops;
use crate::base::{Result, fail};
use crate::identity::Link;

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub id: Uuid,
    pub parent: Option<Uuid>,
    pub link: Option<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Remapped {
    pub id: Uuid,
    pub parent: Option<Uuid>,
    pub link: Link,
}

/// `follow` gives the link that a thing has inside its prefab, and `fresh` a new UUID for the row at an index.
pub fn remap(
    target: Uuid,
    rows: &[Row],
    follow: &mut dyn FnMut(Link) -> Option<Link>,
    fresh: &mut dyn FnMut(usize) -> Uuid,
) -> Result<Vec<Remapped>> {
    let parents = parent_indices(rows)?;
    // Each chain ends at the target, or at the prefab that owns the thing.
    let chain_of = |row: &Row| {
        let next = |link: &Link| {
            (link.prefab != target).then(|| follow(*link)).flatten().filter(|next| next.prefab != link.prefab)
        };
        std::iter::successors(row.link, next).collect::<Vec<Link>>()
    };
    let chains: Vec<Vec<Link>> = rows.iter().map(chain_of).collect();

    let mut enclosing = HashSet::new();
    for (row, chain) in rows.iter().zip(&chains) {
        if chain.last().is_some_and(|last| last.prefab == target) || row.link.is_some_and(|link| link.object == row.id)
        {
            enclosing.extend(chain.iter().map(|link| link.prefab));
        }
    }
    enclosing.insert(target);

    let (mut claimed, mut remapped) = (HashSet::new(), Vec::with_capacity(rows.len()));
    for (index, chain) in chains.iter().enumerate() {
        let original =
            chain.last().filter(|last| last.prefab == target).and_then(|last| Some((last.object, follow(*last)?)));
        let (id, link) = original.filter(|(id, _)| claimed.insert(*id)).unwrap_or_else(|| {
            let id = fresh(index);
            (
                id,
                chain
                    .iter()
                    .copied()
                    .find(|link| !enclosing.contains(&link.prefab))
                    .unwrap_or(Link { object: id, prefab: target }),
            )
        });
        remapped.push(Remapped { id, parent: None, link });
    }
    for (index, parent) in parents.into_iter().enumerate() {
        remapped[index].parent = parent.map(|parent| remapped[parent].id);
    }
    Ok(remapped)
}

/// A row whose parent is not among the rows is a root.
fn parent_indices(rows: &[Row]) -> Result<Vec<Option<usize>>> {
    let mut indices = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        if row.id.is_nil() {
            fail!(InvalidArgument, "row {index} has no UUID");
        }
        if let Some(earlier) = indices.insert(row.id, index) {
            fail!(Conflict, "rows {earlier} and {index} both have the UUID {}", row.id);
        }
    }
    let parents: Vec<Option<usize>> = rows.iter().map(|row| indices.get(&row.parent?).copied()).collect();
    if let Some(ring) = find_loops(0..rows.len(), |row| parents[row]).first() {
        fail!(Cycle, "row {}, {}, is its own ancestor", ring[0], rows[ring[0]].id);
    }
    Ok(parents)
}
