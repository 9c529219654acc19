//! Reading the hierarchy: a template's tree with what the layer places merged in.

use smallvec::SmallVec;
use uuid::Uuid;

use super::order::{OrderKey, TOP};
use super::siblings::{Sibling, Siblings};
use crate::base::OrderBy;
use crate::collection::{Collection, Loc, MemberIndex};
use crate::identity::Id;
use crate::layer::{Anchor, Position};

/// Ranks closer than this are spread out before anything goes between them.
const NARROWEST_GAP: f64 = 1e-7;

impl Collection {
    /// For a component, its object. A removed member still has the parent that it would return to.
    pub fn parent(&self, loc: Loc) -> Option<Loc> {
        let block = &self.blocks[loc.slot];
        match block.order_key(loc.index) {
            _ if loc.is_root() && self.is_unrecorded(loc) => None,
            _ if loc.is_root() => self.blocks.locate(self.layer.get(Id::own(block.uuid))?.parent_id()?),
            Some(key) => self.blocks.locate(key.parent),
            None => Some(loc.at(self.blocks.member(loc).parent)),
        }
    }

    /// The thing itself, then its ancestors.
    pub fn lineage(&self, loc: Loc) -> impl Iterator<Item = Loc> {
        std::iter::successors(Some(loc), |loc| self.parent(*loc))
    }

    pub fn is_within(&self, loc: Loc, ancestor: Loc) -> bool {
        self.lineage(loc).any(|above| above == ancestor)
    }

    /// Whether the layer may have placed something under it or under another member of its instance.
    pub fn has_placed_children(&self, loc: Loc) -> bool {
        self.blocks[loc.slot].has_placed_children
    }

    /// The child objects, or the collection's roots.
    pub fn children(&self, parent: Option<Loc>) -> Vec<Loc> {
        let mut children = Vec::new();
        self.push_below(parent, false, &mut children);
        children
    }

    pub fn components(&self, object: Loc) -> Vec<Loc> {
        let mut components = Vec::new();
        self.push_below(Some(object), true, &mut components);
        components
    }

    pub fn push_below(&self, parent: Option<Loc>, components: bool, out: &mut Vec<Loc>) {
        let placed =
            |placed: &Sibling| self.blocks.locate_in(placed.slot, placed.id).filter(|loc| self.blocks.is_present(*loc));
        let Some(parent) = parent else {
            let mut spawns = (if components { Vec::new() } else { self.ranked_spawns() }).into_iter().peekable();
            for (anchor, siblings) in self.order.under(TOP, components) {
                for sibling in siblings.iter() {
                    while let Some((_, slot)) =
                        spawns.next_if(|(rank, _)| anchor == Anchor::End && *rank < sibling.rank)
                    {
                        out.push(Loc::root(slot));
                    }
                    out.extend(placed(sibling));
                }
            }
            return out.extend(spawns.map(|(_, slot)| Loc::root(slot)));
        };
        let (block, shape) = (&self.blocks[parent.slot], &self.blocks.template(parent.slot).shape);
        let inherited = shape.below(parent.index).filter(|index| shape.members[*index].tag.is_some() == components);
        let stays = |index: &MemberIndex| !block.is_absent(*index) && block.order_key(*index).is_none();
        if !block.has_placed_children {
            return out.extend(inherited.filter(stays).map(|index| parent.at(index)));
        }

        let groups = self.order.under(self.blocks.id(parent), components);
        let mut groups: SmallVec<[_; 3]> =
            groups.map(|(anchor, siblings)| (self.settled_anchor(parent, anchor, siblings), Some(siblings))).collect();
        if self.layer.may_have_neighbours() {
            groups.order_by_key(|(place, _)| *place);
        }
        let mut push_group = |anchor: Anchor, out: &mut Vec<Loc>| {
            let first = groups.partition_point(|((it, _), _)| *it < anchor);
            for (_, siblings) in groups[first..].iter_mut().take_while(|((it, _), _)| *it == anchor) {
                out.extend(siblings.take().into_iter().flat_map(Siblings::iter).filter_map(placed));
            }
        };
        push_group(Anchor::Start, out);
        for index in inherited {
            out.extend(stays(&index).then(|| parent.at(index)));
            push_group(Anchor::After(shape.members[index].uuid), out);
        }
        // What is left has lost its anchor, or asked for the end.
        out.extend(groups.into_iter().filter_map(|(_, siblings)| siblings).flat_map(Siblings::iter).filter_map(placed));
    }

    /// Visits a subtree, or everything, depth first, with each object's components before its children. `visit` gets
    /// what it returned for the parent, and returns `None` to skip what is below.
    pub fn walk<T: Copy>(
        &self,
        from: Option<Loc>,
        components: bool,
        start: T,
        mut visit: impl FnMut(Loc, T) -> Option<T>,
    ) {
        let mut below = from.map_or_else(|| self.children(None), |loc| vec![loc]);
        let mut stack: Vec<(Loc, T)> = below.drain(..).rev().map(|loc| (loc, start)).collect();
        while let Some((loc, above)) = stack.pop() {
            if !self.has_placed_children(loc) && self.blocks[loc.slot].extra.is_none() {
                self.walk_template(loc, components, above, &mut visit);
            } else if let Some(state) = visit(loc, above).filter(|_| !self.is_component(loc)) {
                if components {
                    self.push_below(Some(loc), true, &mut below);
                }
                self.push_below(Some(loc), false, &mut below);
                stack.extend(below.drain(..).rev().map(|loc| (loc, state)));
            }
        }
    }

    /// As `walk`, in a block whose tree is its template's, which lists the members in just this order.
    fn walk_template<T: Copy>(&self, top: Loc, components: bool, start: T, mut visit: impl FnMut(Loc, T) -> Option<T>) {
        let members = &self.blocks.template(top.slot).shape.members;
        // For each ancestor up to `top`, where its subtree ends and what `visit` returned.
        let mut ancestors = SmallVec::<[(MemberIndex, T); 8]>::new();
        let mut index = top.index;
        while index < members[top.index].end {
            let member = &members[index];
            while ancestors.last().is_some_and(|(end, _)| *end <= index) {
                ancestors.pop();
            }
            let above = ancestors.last().map_or(start, |(_, state)| *state);
            let is_wanted = components || member.tag.is_none() || index == top.index;
            let state = if is_wanted { visit(top.at(index), above) } else { None };
            match state {
                Some(state) => {
                    ancestors.push((member.end, state));
                    index += 1;
                }
                None => index = member.end,
            }
        }
    }

    pub fn subtree(&self, from: Option<Loc>, components: bool) -> Vec<Loc> {
        let mut found = Vec::new();
        self.walk(from, components, (), |loc, ()| {
            found.push(loc);
            Some(())
        });
        found
    }

    /// What the layer places under an owner or its members, with the parent of each; dormant things too.
    pub fn placed_under(&self, owner: Uuid) -> impl Iterator<Item = (Id, Id)> {
        self.order.placed_under(owner).map(|(parent, placed)| (placed.id, parent))
    }

    /// Whether the layer decides its place. Otherwise it stands where its prefab has it.
    pub fn is_placed(&self, loc: Loc) -> bool {
        self.order_key(loc).is_some()
    }

    fn order_key(&self, loc: Loc) -> Option<OrderKey> {
        let block = &self.blocks[loc.slot];
        if loc.is_root() {
            Some(OrderKey::of_own(block.uuid, self.layer.own(block.uuid)?))
        } else {
            block.order_key(loc.index).copied()
        }
    }

    /// The position after everything under `parent`.
    pub fn last_position(&self, parent: Option<Id>, is_component: bool) -> Position {
        match self.spawns.next_rank().filter(|_| parent.is_none()) {
            Some(rank) => Position { anchor: Anchor::End, rank },
            None => self.position_after(parent.unwrap_or(TOP), is_component, Anchor::End),
        }
    }

    fn position_after(&self, parent: Id, is_component: bool, anchor: Anchor) -> Position {
        let last = self.order.at(parent, is_component, anchor).and_then(Siblings::last);
        Position { anchor, rank: last.map_or(1.0, |last| last.rank.floor() + 1.0) }
    }

    /// The position just before `next`, and new positions for the siblings that must shift to make room.
    pub fn position_before(&self, next: Loc) -> (Position, Vec<(Id, Position)>) {
        let Some(key) = self.order_key(next) else {
            let (shape, member) = (&self.blocks.template(next.slot).shape, self.blocks.member(next));
            let previous = shape.previous(next.index).filter(|sibling| sibling.tag.is_some() == member.tag.is_some());
            let anchor = previous.map_or(Anchor::Start, |previous| Anchor::After(previous.uuid));
            return (
                self.position_after(self.blocks.id(next.at(member.parent)), member.tag.is_some(), anchor),
                Vec::new(),
            );
        };
        let at = |rank| Position { anchor: key.position.anchor, rank };
        let siblings = self.order.at(key.parent, key.is_component, key.position.anchor);
        let Some((Some(previous), later)) = siblings.map(|siblings| siblings.split(key.position.rank, key.id)) else {
            return (at(key.position.rank.ceil() - 1.0), Vec::new());
        };
        // The stretch that is spread out grows fourfold until it has room, and a longer one must have more for each
        // sibling. That keeps repeated insertion at one place cheap on average.
        let low = previous.rank;
        let needed = |count: usize| NARROWEST_GAP * (count as f64).powf(1.5) * (low.abs() / 1e6).max(1.0);
        let (mut shifted, mut step) = (Vec::new(), None);
        for sibling in later {
            let count = shifted.len() + 1;
            let room = (sibling.rank - low) / (count + 1) as f64;
            if count.is_power_of_two() && count.ilog2().is_multiple_of(2) && room >= needed(count) {
                step = Some(room);
                break;
            }
            shifted.push(sibling.id);
        }
        let step = step.unwrap_or_else(|| needed(4 * shifted.len()).ceil());
        (at(low + step), shifted.into_iter().zip(2..).map(|(id, nth)| (id, at(low + step * f64::from(nth)))).collect())
    }
}
