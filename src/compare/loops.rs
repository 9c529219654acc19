//! Moves that are sound on each side, and form a loop together.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::Three;
use crate::identity::Id;
use crate::layer::{Record, Records};

/// For each loop that neither side has alone, one of their moves in it, and one of ours.
pub fn clashing_moves(merged: &Records, sides: Three<&Records>) -> Vec<(Id, Id)> {
    // A member whose parent only its prefab knows is somewhere under its instance.
    let exact = |id: Id| merged.get(&id).and_then(Record::parent_id).or(id.is_member().then_some(Id::own(id.owner)));
    let by_owner = |id: Id| Some(Id::own(merged.get(&id).filter(|record| record.own)?.parent_id()?.owner));
    let parent = |records: &Records, id: &Id| records.get(id).and_then(Record::parent_id);
    let (mut moves, mut seen) = (Vec::new(), BTreeSet::new());
    for ring in rings(merged, exact).into_iter().chain(rings(merged, by_owner)) {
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

/// Climbs from each thing until it meets an earlier climb, so every thing is passed once.
fn rings(records: &Records, parent: impl Fn(Id) -> Option<Id>) -> Vec<Vec<Id>> {
    let (mut climbs, mut rings) = (HashMap::new(), Vec::new());
    for (climb, start) in records.keys().enumerate() {
        let (mut trail, mut next) = (Vec::new(), Some(*start));
        while let Some(at) = next {
            if let Some(earlier) = climbs.get(&at) {
                if *earlier == climb {
                    rings.push(trail.into_iter().skip_while(|id| *id != at).collect());
                }
                break;
            }
            climbs.insert(at, climb);
            trail.push(at);
            next = parent(at);
        }
    }
    rings
}
