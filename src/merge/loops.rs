//! Moves that are sound on each side, and form a loop together.

use std::collections::BTreeSet;

use super::Three;
use crate::base::loops::find_loops;
use crate::identity::Id;
use crate::layer::{Record, Records};

/// For each loop that neither side has alone, one of their moves in it, and one of ours.
pub fn clashing_moves(merged: &Records, sides: Three<&Records>) -> Vec<(Id, Id)> {
    // A member whose parent only its prefab knows is somewhere under its instance.
    let exact = |id: Id| merged.get(&id).and_then(Record::parent_id).or(id.is_member().then_some(Id::own(id.owner)));
    let by_owner = |id: Id| Some(Id::own(merged.get(&id).filter(|record| record.own)?.parent_id()?.owner));
    let parent = |records: &Records, id: &Id| records.get(id).and_then(Record::parent_id);
    let (mut moves, mut seen) = (Vec::new(), BTreeSet::new());
    let ids = || merged.keys().copied();
    for ring in find_loops(ids(), exact).into_iter().chain(find_loops(ids(), by_owner)) {
        let moved_from = |side: &Records| {
            let differs =
                |id: &&Id| (id.is_member() || side.contains_key(id)) && parent(side, id) != parent(merged, id);
            ring.iter().filter(differs).min().copied()
        };
        if let Some((theirs, ours)) = moved_from(sides.ours).zip(moved_from(sides.theirs))
            && seen.insert(theirs)
        {
            moves.push((theirs, ours));
        }
    }
    moves
}
