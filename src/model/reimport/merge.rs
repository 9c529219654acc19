//! Joins a model's new records with what a designer has done inside its prefab since the last import.

use std::iter::successors;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use crate::base::loops::find_loops;
use crate::base::{Attribute, CollectTree, Entry, EntryKind, OrderBy, Report};
use crate::collection::Collection;
use crate::identity::Id;
use crate::layer::{Attr, Record, Records};
use crate::model::Baseline;

struct Merge<'a> {
    inside: &'a Collection,
    root: Uuid,
    baseline: &'a Baseline,
    incoming: &'a Records,
    merged: Records,
    report: Report,
}

/// The prefab's whole next layer, and what it could not keep. Where both changed one attribute, the source wins.
pub fn merge(inside: &Collection, root: Uuid, baseline: &Baseline, incoming: &Records) -> (Records, Report) {
    let merged = inside.layer().iter().map(|(id, record)| (id, record.clone())).collect_large_tree();
    let mut merge = Merge { inside, root, baseline, incoming, merged, report: Report::new() };
    for id in baseline.ids().filter(|id| *id != root && !incoming.contains_key(&Id::own(*id))) {
        merge.remove(id);
    }
    let left_out = merge.left_out();
    for (id, new) in incoming.iter().filter(|(id, _)| !left_out.contains(&id.owner)) {
        merge.update(id.owner, new, &left_out);
    }
    merge.undo_impossible_moves();
    while merge.break_loops(&left_out) {
        merge.undo_impossible_moves();
    }
    merge.report_cut_off();
    merge.report_nested(&left_out);
    (merge.merged, merge.report)
}

impl Merge<'_> {
    fn note(&mut self, id: Uuid, attribute: Attribute, path: String, what: &str) {
        let name = match self.inside.locate(Id::own(id)) {
            Some(loc) => self.inside.describe(loc),
            None => {
                let record = &self.incoming[&Id::own(id)];
                format!("{:?}", record.name.as_ref().or(record.ty.as_ref().map(|ty| &ty.name)).map_or("", |it| it))
            }
        };
        let entry = Entry::new(EntryKind::EditConflict, format!("{name}: {what}"));
        self.report.push(Entry { id, attribute: Some(attribute), path, ..entry });
    }

    fn lose(&mut self, id: Uuid, attr: &Attr, why: &str) {
        let what = match attr {
            Attr::Field(key) => format!("{:?}", key.to_string()),
            _ => format!("{attr:?}").to_lowercase(),
        };
        self.note(id, attr.attribute(), attr.path(), &format!("the edit to {what} is lost, since {why}"));
    }

    fn remove(&mut self, id: Uuid) {
        let Some(current) = self.inside.layer().own(id) else { return };
        for attr in current.attrs().filter(|attr| !self.baseline.agrees(id, current, attr)) {
            self.lose(id, &attr, "the model no longer has it");
        }
        self.merged.remove(&Id::own(id));
    }

    /// What the designer deleted stays deleted, with whatever the source has newly put below it.
    fn left_out(&mut self) -> HashSet<Uuid> {
        let (baseline, mut new_below) = (self.baseline, HashMap::<Id, Vec<Uuid>>::new());
        let mut pending = Vec::new();
        for (id, record) in self.incoming.iter().filter(|(id, _)| self.inside.layer().own(id.owner).is_none()) {
            match record.parent_id().filter(|_| !baseline.has(id.owner)) {
                Some(parent) => new_below.entry(parent).or_default().push(id.owner),
                None => pending.push(id.owner),
            }
        }
        let mut left_out = HashSet::new();
        while let Some(id) = pending.pop() {
            left_out.insert(id);
            let below = new_below.remove(&Id::own(id)).unwrap_or_default();
            for &new in below.iter().filter(|_| baseline.has(id)) {
                self.note(new, Attribute::Added, String::new(), "it is left out, since its parent was deleted here");
            }
            pending.extend(below);
        }
        left_out
    }

    fn update(&mut self, id: Uuid, new: &Record, left_out: &HashSet<Uuid>) {
        let Some(current) = self.inside.layer().own(id) else {
            self.merged.insert(Id::own(id), new.clone());
            return;
        };
        let (baseline, mut record) = (self.baseline, current.clone());
        let is_moved = !baseline.agrees(id, new, &Attr::Parent);
        let is_blocked = new.parent_id().is_some_and(|parent| left_out.contains(&parent.owner));
        if is_moved && is_blocked {
            self.note(
                id,
                Attribute::Parent,
                String::new(),
                "it stays where it is, since its new parent was deleted here",
            );
        }
        for attr in new.attrs() {
            let is_changed = !baseline.agrees(id, new, &attr);
            let is_taken = match attr {
                Attr::Parent => is_moved && !is_blocked,
                // A rank means something only under the parent that it was made for.
                Attr::Position if is_moved => !is_blocked,
                Attr::Position => is_changed && current.parent == new.parent,
                _ => is_changed,
            };
            if is_taken && !current.agrees(new, &attr) {
                let follows_parent = attr == Attr::Position && is_moved;
                if !follows_parent && !baseline.agrees(id, current, &attr) {
                    self.lose(id, &attr, "the model changed it too");
                }
                record.copy(new, &attr);
            }
        }
        self.merged.insert(Id::own(id), record);
    }

    /// A designer's move may now lead to a node that is gone, or into a loop. Then the source's parent applies.
    fn undo_impossible_moves(&mut self) {
        loop {
            let rooted = self.rooted();
            let is_impossible = |(id, new): &(&Id, &Record)| {
                let Some(parent) = new.parent_id().filter(|parent| rooted.contains(&parent.owner)) else {
                    return false;
                };
                !rooted.contains(&id.owner) && self.merged.get(*id).is_some_and(|it| it.parent_id() != Some(parent))
            };
            let impossible: Vec<_> = self.incoming.iter().filter(is_impossible).collect();
            if impossible.is_empty() {
                return;
            }
            for (id, new) in impossible {
                self.lose(id.owner, &Attr::Parent, "that parent is gone or would form a loop");
                self.merged.entry(*id).and_modify(|it| (it.parent, it.position) = (new.parent.clone(), new.position));
            }
        }
    }

    /// A node whose new parent was deleted here stays under its old one, which the source may have put below it. Then
    /// it goes to its nearest ancestor in the source that is left. Returns whether any has moved.
    fn break_loops(&mut self, left_out: &HashSet<Uuid>) -> bool {
        let incoming = self.incoming;
        let parent_in = |records: &Records, id: Uuid| Some(records.get(&Id::own(id))?.parent_id()?.owner);
        let mut has_moved = false;
        for ring in find_loops(incoming.keys().map(|id| id.owner), |id| parent_in(&self.merged, id)) {
            let misplaced = ring.into_iter().find_map(|id| {
                let mut ancestors = successors(parent_in(incoming, id), |above| parent_in(incoming, *above));
                let nearest = ancestors.find(|above| !left_out.contains(above))?;
                (parent_in(&self.merged, id) != Some(nearest)).then_some((id, nearest))
            });
            let Some((id, nearest)) = misplaced else { continue };
            let why = "it moves to the nearest ancestor that is left, since staying would form a loop";
            self.note(id, Attribute::Parent, String::new(), why);
            self.merged.entry(Id::own(id)).and_modify(|it| it.parent = Some(Id::own(nearest).into()));
            has_moved = true;
        }
        has_moved
    }

    /// The own things whose parents lead to the root.
    fn rooted(&self) -> HashSet<Uuid> {
        let mut below = HashMap::<Uuid, Vec<Uuid>>::new();
        for (id, record) in self.merged.iter().filter(|(_, record)| record.own) {
            if let Some(parent) = record.parent_id() {
                below.entry(parent.owner).or_default().push(id.owner);
            }
        }
        let (mut rooted, mut pending) = (HashSet::new(), vec![self.root]);
        while let Some(id) = pending.pop() {
            rooted.insert(id);
            pending.extend(below.remove(&id).into_iter().flatten());
        }
        rooted
    }

    /// Parts that the designer made into a prefab of their own have left this layer, and the source's reach.
    fn report_nested(&mut self, left_out: &HashSet<Uuid>) {
        let mut nested: Vec<Uuid> = self.inside.members_among(left_out, false).into_keys().collect();
        nested.order();
        for id in nested {
            let new = &self.incoming[&Id::own(id)];
            for attr in new.attrs().filter(|attr| !self.baseline.agrees(id, new, attr)) {
                self.note(id, attr.attribute(), attr.path(), "the model changed it, but it is now in another prefab");
            }
        }
    }

    /// What was added to a node that is gone stays in the layer, as an orphan.
    fn report_cut_off(&mut self) {
        let is_gone = |parent: Id| {
            self.inside.layer().own(parent.owner).is_some() && !self.merged.contains_key(&Id::own(parent.owner))
        };
        let cut_off = self.merged.iter().filter(|(_, record)| record.own && record.parent_id().is_some_and(is_gone));
        for id in cut_off.map(|(id, _)| id.owner).collect::<Vec<_>>() {
            self.note(
                id,
                Attribute::Added,
                String::new(),
                "it is now an orphan, since the model no longer has its parent",
            );
        }
    }
}
