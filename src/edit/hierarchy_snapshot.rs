//! Keeping a subtree's hierarchy and order as they are, while the records behind them are rewritten.

use super::Editor;
use crate::base::{Result, fail, grouped};
use crate::collection::{Changes, Collection, Loc, ROOT};
use crate::identity::Id;
use crate::layer::{Anchor, Position};

/// Each thing of a subtree with its parent, in order.
#[derive(Default)]
pub struct HierarchySnapshot(Vec<(Id, Id)>);

impl HierarchySnapshot {
    /// Leaves out what is not saved, unless `unsaved_too`.
    pub fn of(collection: &Collection, top: Loc, unsaved_too: bool) -> Self {
        let mut pairs = Vec::new();
        collection.walk(Some(top), true, None, |loc, parent| {
            if loc != top && !unsaved_too && collection.record(loc).is_some_and(|record| record.do_not_save) {
                return None;
            }
            pairs.extend(parent.map(|parent| (collection.id(loc), parent)));
            Some(Some(collection.id(loc)))
        });
        Self(pairs)
    }

    pub fn of_all(collection: &Collection, tops: &[Loc]) -> Self {
        Self(tops.iter().flat_map(|top| Self::of(collection, *top, true).0).collect())
    }

    pub fn renamed(&self, mut rename: impl FnMut(Id) -> Id) -> Self {
        Self(self.0.iter().map(|(id, parent)| (rename(*id), rename(*parent))).collect())
    }
}

impl Editor<'_> {
    /// Repositions siblings that are not in the order of `hierarchy`. Fails if something is gone or under another
    /// parent.
    pub fn restore_hierarchy(&mut self, hierarchy: &HierarchySnapshot, action: &str) -> Result<()> {
        let collection = &*self.collection;
        let mut families = Vec::new();
        for (id, parent) in &hierarchy.0 {
            let (loc, parent) =
                (collection.locate(*id).filter(|loc| collection.is_present(*loc)), collection.locate(*parent));
            let Some((loc, parent)) = loc.zip(parent).filter(|(loc, parent)| collection.parent(*loc) == Some(*parent))
            else {
                let under = parent.map_or_else(|| "it".into(), |parent| collection.describe(parent));
                fail!(Refused, "{action} would change what lies under {under}; revert or apply the moves there first");
            };
            families.push(((parent, collection.is_component(loc)), loc));
        }
        let mut changes = Changes::default();
        for ((parent, components), wanted) in grouped(families) {
            let mut current = Vec::new();
            collection.push_below(Some(parent), components, &mut current);
            let is_adrift = |loc: &Loc| match collection.record(*loc).and_then(|record| record.position) {
                Some(Position { anchor: Anchor::After(uuid), .. }) => {
                    collection.template(parent).shape.index_of(uuid).is_none()
                }
                _ => false,
            };
            if current != wanted || wanted.iter().any(is_adrift) {
                reposition(self, parent, &wanted, &mut changes);
            }
        }
        self.commit(changes)
    }
}

pub(super) fn reposition(editor: &Editor, parent: Loc, wanted: &[Loc], changes: &mut Changes) {
    let collection = &*editor.collection;
    // A member stays where its prefab has it, as long as those come in the prefab's order.
    let (mut highest, mut staying) = (ROOT, Vec::new());
    for loc in wanted {
        let stays = !collection.is_placed(*loc) && loc.index > highest;
        if stays {
            highest = loc.index;
        }
        staying.push(stays);
    }
    let last_staying = staying.iter().rposition(|stays| *stays);
    let mut position = Position { anchor: if last_staying.is_some() { Anchor::Start } else { Anchor::End }, rank: 0.0 };
    for (at, loc) in wanted.iter().enumerate() {
        if staying[at] {
            let anchor =
                if Some(at) == last_staying { Anchor::End } else { Anchor::After(collection.member(*loc).uuid) };
            position = Position { anchor, rank: 0.0 };
            continue;
        }
        position.rank += 1.0;
        let record = changes.edit_at(collection, *loc);
        let is_fine = editor.prefabs.has_fine_overrides() || record.neighbours.is_some();
        record.neighbours = collection.neighbours_of(parent, position.anchor).filter(|_| is_fine);
        record.position = Some(position);
        if record.parent.is_some() && !collection.is_placed(*loc) {
            record.parent = collection.parent(*loc).map(|parent| collection.reference(parent));
        }
    }
}
