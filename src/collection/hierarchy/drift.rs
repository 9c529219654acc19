//! Where the things that a layer places stand once the prefab has lost or moved the sibling that they follow.

use std::sync::Arc;

use uuid::Uuid;

use super::siblings::Siblings;
use crate::collection::{Collection, Loc, MemberIndex};
use crate::layer::{Anchor, Beside, NEIGHBOURS, drift};

impl Collection {
    /// What to remember with a position under `parent`.
    pub fn neighbours_of(&self, parent: Loc, anchor: Anchor) -> Option<Arc<Vec<Uuid>>> {
        let (shape, Anchor::After(anchor)) = (&self.template(parent).shape, anchor) else { return None };
        let anchor =
            shape.index_of(anchor).filter(|it| *it != parent.index && shape.members[*it].parent == parent.index)?;
        let side = |is_later| std::iter::successors(Some(anchor), move |it| shape.sibling(*it, is_later));
        let mut among = Vec::from_iter(side(false).take(NEIGHBOURS + 1));
        among.reverse();
        among.extend(side(true).skip(1).take(NEIGHBOURS));
        (among.len() > 1).then(|| Arc::new(among.into_iter().map(|index| shape.members[index].uuid).collect()))
    }

    /// The anchor that a group of siblings has in effect, and its rank among the groups that share that.
    pub(super) fn settled_anchor(&self, parent: Loc, anchor: Anchor, siblings: &Siblings) -> (Anchor, usize) {
        let shape = &self.template(parent).shape;
        let drifted = || {
            let Anchor::After(followed) = anchor else { return None };
            let among = siblings.iter().find_map(|sibling| self.layer.get(sibling.id)?.neighbours.as_ref())?;
            let is_child = |it: &MemberIndex| *it != parent.index && shape.members[*it].parent == parent.index;
            let uuid_at = |at: usize| shape.members[MemberIndex::new(at)].uuid;
            let place = |uuid: Uuid| among.iter().position(|it| *it == uuid).unwrap_or_default();
            let distance = |at: usize| place(uuid_at(at)).abs_diff(place(followed));
            Some(match drift(followed, among, &|uuid| shape.index_of(uuid).filter(is_child).map(usize::from))? {
                Beside::After(at) => (Anchor::After(uuid_at(at)), distance(at)),
                Beside::Before(at) => {
                    let previous = shape.sibling(MemberIndex::new(at), false);
                    (previous.map_or(Anchor::Start, |it| Anchor::After(uuid_at(it.index()))), usize::MAX - distance(at))
                }
            })
        };
        self.layer.may_have_neighbours().then(drifted).flatten().unwrap_or((anchor, 0))
    }

    /// Whether anything under `parent` stands by its neighbours, and not by its anchor.
    pub fn has_drifted(&self, parent: Loc, is_component: bool) -> bool {
        let mut groups = self.order.under(self.id(parent), is_component);
        self.layer.may_have_neighbours()
            && groups.any(|(anchor, siblings)| self.settled_anchor(parent, anchor, siblings).1 != 0)
    }
}
