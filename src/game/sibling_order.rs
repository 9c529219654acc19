//! The order of siblings in a portable save.
//!
//! A layer's positions depend on which siblings are inherited, and a patch changes that. So a save anchors each thing
//! that it places to the nearest earlier sibling that it leaves alone, by that sibling's UUID in the scene. The things
//! that share an anchor are a run, and their ranks order only them.

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::{ByUuid, Located};
use crate::base::{OrderBy, distinct};
use crate::collection::{Changes, Collection, Loc};
use crate::format::Reverts;
use crate::layer::{Anchor, Attr, Position, Record};

/// Whether the record puts its thing where it now is. An orphaned move does not.
fn places(collection: &Collection, loc: Loc, record: &Record) -> bool {
    (record.own || record.parent.is_some() || record.position.is_some())
        && collection.is_present(loc)
        && collection.is_placed(loc)
}

/// Each list of siblings that has one of these things in it.
fn families(collection: &Collection, things: impl Iterator<Item = Loc>) -> Vec<Vec<Loc>> {
    let parents = distinct(things.map(|loc| (collection.parent(loc), collection.is_component(loc))).collect());
    let siblings = |(parent, components)| {
        let mut siblings = Vec::new();
        collection.push_below(parent, components, &mut siblings);
        siblings
    };
    parents.into_iter().map(siblings).collect()
}

/// `None` for a member that stands where its prefab has it.
fn position(collection: &Collection, loc: Loc) -> Option<Position> {
    let record = collection.record(loc).filter(|_| collection.is_placed(loc))?;
    Some(record.position.unwrap_or_default())
}

fn is_rising(ranks: &[f64]) -> bool {
    ranks.is_sorted_by(|a, b| a < b)
}

/// Gives the records portable positions. A thing whose place was reverted gets one too, as what the game showed.
pub fn describe(collection: &Collection, loaded: &ByUuid, reverts: &Reverts, located: &Located, records: &mut ByUuid) {
    let (mut placed, mut reverted) = (HashSet::new(), HashSet::new());
    for (uuid, loc) in located {
        if places(collection, *loc, &records[uuid]) {
            placed.insert(*loc);
        } else if collection.is_present(*loc) && reverts.get(uuid).is_some_and(|it| it.contains(&Attr::Position)) {
            reverted.insert(*loc);
        }
    }
    for mut family in families(collection, placed.iter().chain(&reverted).copied()) {
        family.retain(|loc| placed.contains(loc) || collection.record(*loc).is_none_or(|record| !record.do_not_save));
        let mut anchor = Anchor::Start;
        for stretch in family.split_inclusive(|loc| !placed.contains(loc)) {
            let last = stretch[stretch.len() - 1];
            let run = &stretch[..stretch.len() - usize::from(!placed.contains(&last) && !reverted.contains(&last))];
            if placed.contains(&last) {
                anchor = Anchor::End;
            }
            for (loc, rank) in run.iter().zip(saved_ranks(collection, loaded, run, anchor)) {
                if let Some(record) = records.get_mut(&collection.uuid(*loc)) {
                    (record.position, record.neighbours) = (Some(Position { anchor, rank }), None);
                }
            }
            anchor = Anchor::After(collection.uuid(last));
        }
    }
}

/// The ranks that the loaded save had, or else those of the layer, so that two saves differ as little as they can.
fn saved_ranks(collection: &Collection, loaded: &ByUuid, run: &[Loc], anchor: Anchor) -> Vec<f64> {
    let as_loaded = |loc: &Loc| loaded.get(&collection.uuid(*loc))?.position.filter(|it| it.anchor == anchor);
    let kept: Option<Vec<f64>> = run.iter().map(|loc| Some(as_loaded(loc)?.rank)).collect();
    let live = || run.iter().map(|loc| Some(position(collection, *loc)?.rank)).collect::<Option<Vec<f64>>>();
    kept.filter(|ranks| is_rising(ranks))
        .or_else(|| live().filter(|ranks| is_rising(ranks)))
        .unwrap_or_else(|| (1..=run.len()).map(|nth| nth as f64).collect())
}

/// Turns the portable positions of a loaded save into the layer's, and leaves those of the other siblings alone.
pub fn restore(collection: &Collection, saved: &ByUuid, located: &Located, changes: &mut Changes) {
    let placed = located.iter().filter(|(uuid, loc)| places(collection, **loc, &saved[*uuid]));
    let placed: HashMap<Loc, Position> = placed.filter_map(|(uuid, loc)| Some((*loc, saved[uuid].position?))).collect();
    for family in families(collection, placed.keys().copied()) {
        let (mut previous, mut run) = (None, Vec::new());
        for next in arranged(collection, &family, &placed).into_iter().map(Some).chain([None]) {
            if let Some((loc, saved)) = next.and_then(|loc| Some((loc, placed.get(&loc)?))) {
                run.push((loc, saved.rank));
                continue;
            }
            if !run.is_empty() {
                let gap = Gap::between(collection, previous, next);
                let Some(ranks) = gap.fit(run.iter().map(|(_, rank)| *rank).collect()) else {
                    // The neighbours share a rank, so the later one must shift with the run.
                    run.extend(next.map(|loc| (loc, gap.high)));
                    if next.is_some() {
                        continue;
                    }
                    break;
                };
                for ((loc, _), rank) in run.drain(..).zip(ranks) {
                    let wanted = Some(Position { anchor: gap.anchor, rank });
                    if position(collection, loc) != wanted {
                        changes.edit_at(collection, loc).position = wanted;
                    }
                }
            }
            previous = next;
        }
    }
}

/// The siblings in the order that the save gives. A run whose anchor is not among them goes before the last run.
fn arranged(collection: &Collection, family: &[Loc], placed: &HashMap<Loc, Position>) -> Vec<Loc> {
    let mut movers: Vec<(Position, Uuid, Loc)> =
        family.iter().filter_map(|loc| Some((*placed.get(loc)?, collection.uuid(*loc), *loc))).collect();
    movers.order();
    let mut runs: HashMap<Anchor, Vec<Loc>> = HashMap::new();
    for (position, _, loc) in &movers {
        runs.entry(position.anchor).or_default().push(*loc);
    }
    let [first, last] = [Anchor::Start, Anchor::End].map(|anchor| runs.remove(&anchor).unwrap_or_default());
    let staying = family.iter().copied().filter(|loc| !placed.contains_key(loc));
    let uuids: HashSet<Uuid> = family.iter().map(|loc| collection.uuid(*loc)).collect();
    let is_adrift = |anchor| matches!(anchor, Anchor::After(uuid) if !uuids.contains(&uuid));
    let adrift = movers.iter().filter(|(position, ..)| is_adrift(position.anchor)).map(|(.., loc)| *loc);
    // Only anchors that form a loop, as a merge can leave them, are still unvisited at the end.
    let starts = first.into_iter().chain(staying).chain(adrift).chain(last).chain(movers.iter().map(|(.., loc)| *loc));

    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    for start in starts {
        let mut stack = vec![start];
        while let Some(loc) = stack.pop() {
            if seen.insert(loc) {
                order.push(loc);
                stack.extend(runs.remove(&Anchor::After(collection.uuid(loc))).into_iter().flatten().rev());
            }
        }
    }
    order
}

/// The layer's positions that lie between two neighbours.
struct Gap {
    anchor: Anchor,
    low: f64,
    high: f64,
}

impl Gap {
    fn between(collection: &Collection, previous: Option<Loc>, next: Option<Loc>) -> Self {
        let [before, after] = [previous, next].map(|loc| position(collection, loc?));
        let anchor = match (previous, next, after.or(before)) {
            (_, None, _) => Anchor::End,
            (_, _, Some(neighbour)) => neighbour.anchor,
            (Some(inherited), ..) => Anchor::After(collection.member(inherited).uuid),
            (None, ..) => Anchor::Start,
        };
        let low = before.filter(|before| before.anchor == anchor).map_or(f64::NEG_INFINITY, |before| before.rank);
        Self { anchor, low, high: after.map_or(f64::INFINITY, |after| after.rank) }
    }

    /// These ranks if they fit, or else as many that do. `None` if there is no room.
    fn fit(&self, ranks: Vec<f64>) -> Option<Vec<f64>> {
        let fits = |ranks: &Vec<f64>| is_rising(ranks) && self.low < ranks[0] && ranks[ranks.len() - 1] < self.high;
        let count = ranks.len();
        let (start, step) = match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => (self.low, (self.high - self.low) / (count + 1) as f64),
            (true, false) => (self.low.floor(), 1.0),
            (false, true) => (self.high.ceil() - (count + 1) as f64, 1.0),
            (false, false) => (0.0, 1.0),
        };
        let spread = || Some((1..=count).map(|nth| start + step * nth as f64).collect()).filter(fits);
        Some(ranks).filter(fits).or_else(spread)
    }
}
