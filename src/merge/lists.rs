//! Merging the order of a list. Each element names the one before it, so an insertion also rewrites its neighbour,
//! and merging those entries one by one would find conflicts where there are none.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use uuid::Uuid;

use super::Three;
use crate::base::Str;
use crate::layer::{FieldKey, Fields, Unit, anchor_in, longest_rising};
use crate::schema::Value;

/// An element, or `None` for the start of the list.
type Anchor = Option<Uuid>;

/// The elements that a layer places, in runs. A run follows the start, or an element that keeps its inherited place.
pub struct Order(BTreeMap<Anchor, Vec<Uuid>>);

impl Order {
    pub fn anchor(fields: &Fields, path: &Str, element: Uuid) -> Option<Anchor> {
        fields.get(&FieldKey::new(path, Unit::After(element))).map(anchor_in)
    }

    /// `None` if the entries form a loop.
    pub fn of(entries: &[(FieldKey, Value)]) -> Option<Self> {
        let (mut followers, mut placed) = (BTreeMap::<Anchor, Vec<Uuid>>::new(), BTreeSet::new());
        for (key, value) in entries {
            if let Unit::After(element) = key.unit {
                followers.entry(anchor_in(value)).or_default().push(element);
                placed.insert(element);
            }
        }
        let mut runs = BTreeMap::<Anchor, Vec<Uuid>>::new();
        for (head, first) in followers.iter().filter(|(head, _)| head.is_none_or(|head| !placed.contains(&head))) {
            let (run, mut stack) = (runs.entry(*head).or_default(), Vec::from_iter(first.iter().rev()));
            while let Some(element) = stack.pop() {
                run.push(*element);
                stack.extend(followers.get(&Some(*element)).into_iter().flatten().rev());
            }
        }
        (runs.values().map(Vec::len).sum::<usize>() == placed.len()).then_some(Self(runs))
    }

    /// Each element with the one before it, in order.
    fn links(&self) -> impl Iterator<Item = (Uuid, Anchor)> {
        self.0.iter().flat_map(|(head, run)| {
            run.iter().copied().zip(std::iter::once(*head).chain(run.iter().copied().map(Some)))
        })
    }

    /// The elements that were inserted or moved since `base`.
    fn placed_since(&self, base: &Order) -> BTreeSet<Uuid> {
        let mut placed = BTreeSet::new();
        for (head, run) in &self.0 {
            let before: HashMap<Uuid, usize> = base.0.get(head).into_iter().flatten().copied().zip(0..).collect();
            let staying = longest_rising(&Vec::from_iter(run.iter().filter_map(|id| before.get(id).copied())));
            placed.extend(run.iter().filter(|id| !before.get(*id).is_some_and(|index| staying.contains(index))));
        }
        placed
    }
}

/// An order as links in both directions.
#[derive(Default)]
struct Chain {
    before: BTreeMap<Uuid, Anchor>,
    next: HashMap<Anchor, Uuid>,
}

impl Chain {
    fn of(order: &Order) -> Self {
        let mut chain = Self::default();
        for (element, anchor) in order.links() {
            chain.link(element, anchor);
        }
        chain
    }

    fn link(&mut self, element: Uuid, anchor: Anchor) {
        self.before.insert(element, anchor);
        self.next.insert(anchor, element);
    }

    fn remove(&mut self, element: Uuid) {
        let Some(anchor) = self.before.remove(&element) else { return };
        self.next.remove(&anchor);
        if let Some(follower) = self.next.remove(&Some(element)) {
            self.link(follower, anchor);
        }
    }

    /// An element that heads a run takes the run along. Returns false if `anchor` is in that run.
    fn insert(&mut self, element: Uuid, anchor: Anchor) -> bool {
        let run: Vec<Uuid> = std::iter::successors(Some(element), |at| self.next.get(&Some(*at)).copied()).collect();
        if anchor.is_some_and(|anchor| run.contains(&anchor)) {
            return false;
        }
        if let Some(follower) = self.next.get(&anchor).copied() {
            self.link(follower, run.last().copied());
        }
        self.link(element, anchor);
        true
    }
}

/// Our order with their insertions, moves and deletions made in it, and the elements whose places conflict.
/// `is_inserted` says whether the merged layer inserts an element.
pub fn merge(orders: Three<&Order>, is_inserted: impl Fn(Uuid) -> bool) -> (BTreeMap<Uuid, Anchor>, Vec<Uuid>) {
    let Three { base, ours, theirs } = orders.map(Chain::of);
    let (we_placed, they_placed) = (orders.ours.placed_since(orders.base), orders.theirs.placed_since(orders.base));
    let (mut merged, mut conflicts) = (Chain::of(orders.ours), Vec::new());
    for element in base.before.keys().filter(|element| !theirs.before.contains_key(*element)) {
        if !is_inserted(*element) {
            merged.remove(*element);
        }
    }
    let we_dropped = |element: &Uuid| base.before.contains_key(element) && !ours.before.contains_key(element);
    for (element, mut anchor) in orders.theirs.links() {
        let is_due = if we_dropped(&element) { is_inserted(element) } else { they_placed.contains(&element) };
        if !is_due {
            continue;
        }
        if we_placed.contains(&element) {
            conflicts.extend((ours.before[&element] != anchor).then_some(element));
            continue;
        }
        while let Some(gone) = anchor.filter(|anchor| we_dropped(anchor) && !is_inserted(*anchor)) {
            anchor = theirs.before.get(&gone).copied().flatten();
        }
        merged.remove(element);
        // What we put at the same place comes first, so that neither side's run is split.
        while let Some(next) =
            merged.next.get(&anchor).filter(|it| we_placed.contains(*it) && !they_placed.contains(*it))
        {
            anchor = Some(*next);
        }
        if !merged.insert(element, anchor) {
            conflicts.push(element);
        }
    }
    (merged.before, conflicts)
}
