//! The operations that involve more than one collection.

use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::{CacheRef, CollectionRef, Edit};
use crate::base::{Attribute, EntryKind, Error, ErrorKind, OrderBy, Report, Result, fail};
use crate::collection::{Collection, CollectionIndex, Handle, Loc, ROOT, Use};
use crate::edit::{Editor, Fragment, Item, Prefabs, Remapped, Row, is_addition, remap, saved_records};
use crate::format::PrefabHead;
use crate::identity::{Link, PrefabKey, PrefabRef};
use crate::layer::Attr;

fn not_a_prefab() -> Error {
    Error::new(ErrorKind::WrongType, "the collection is a scene, not a prefab")
}

impl CollectionRef {
    /// Moves a subtree into a new prefab, and leaves an instance of that in its place.
    pub fn create_prefab(&self, object: Handle, key: PrefabKey) -> Result<(CollectionRef, Report)> {
        self.cache().open_by(|edit| {
            let prefab = PrefabRef { id: edit.cache.context.uuids.next(), key: key.clone() };
            edit.cache.check_key_is_free(prefab.id, &key, "the new prefab")?;
            let mut creation =
                edit.on(self.index(), |editor| editor.plan_creation(editor.collection.object(object)?, &prefab))?;
            let index =
                edit.make_prefab(prefab.id, PrefabHead::new(key, creation.root), |inside| creation.fill(inside))?;
            edit.propagate()?;
            Ok((index, edit.on(self.index(), |editor| creation.leave_instance(editor))?))
        })
    }

    /// The things in the copy have the UUIDs that they have here, which is how a replacement matches them later. Only
    /// the original is re-imported, so the copy does not remember a model.
    pub fn copy_prefab(&self, key: PrefabKey) -> Result<CollectionRef> {
        let copied = self.cache().open_by(|edit| {
            let id = edit.cache.context.uuids.next();
            let root = self.open().head().ok_or_else(not_a_prefab)?.root;
            edit.cache.check_key_is_free(id, &key, "the copy")?;
            if self.open().is_patch() {
                fail!(Refused, "a copy of a patch would add everything again, under the same UUIDs");
            }
            let records = saved_records(&edit.cache.lock(self.index()));
            Ok((edit.make_prefab(id, PrefabHead::new(key, root), |inside| inside.commit(records.into()))?, ()))
        });
        copied.map(|(copy, ())| copy)
    }

    /// Gives an instance another prefab. On the root of a variant, that rebases it.
    pub fn replace_prefab(&self, object: Handle, prefab: &CollectionRef) -> Result<Report> {
        self.check_same_cache(prefab)?;
        self.cache().edit(|edit| {
            let prefab = edit.cache.placeable(prefab.index())?;
            edit.on(self.index(), |editor| editor.replace_prefab(editor.collection.object(object)?, &prefab))
        })
    }

    /// The old key goes on finding it, as a former key.
    pub fn set_key(&self, key: PrefabKey) -> Result<()> {
        self.cache().edit(|edit| {
            let mut head = PrefabHead::clone(&*self.open().head().ok_or_else(not_a_prefab)?);
            let cache = &*edit.cache;
            cache.check_key_is_free(self.id(), &key, &self.open().describe())?;
            // Taking the key would rebind those instances, perhaps into a cycle.
            let is_anothers = |(_, prefab): &Use| {
                prefab.key == key && cache.prefab(prefab.id).is_none() && cache.resolve(prefab) != Some(self.index())
            };
            if let Some((user, _)) = cache.usage.naming(Uuid::nil(), [&key].into_iter()).into_iter().find(is_anothers) {
                let user = &cache[user];
                fail!(Conflict, "{} finds another prefab, or waits for one, by the key {key:?}", user.describe());
            }
            head.former_keys.push(std::mem::replace(&mut head.key, key));
            head.former_keys.retain(|former| *former != head.key);
            edit.set_head(self.index(), Arc::new(head))
        })
    }

    /// Copies a subtree to under `parent` in `target`, which may be this collection.
    pub fn duplicate(&self, object: Handle, target: &CollectionRef, parent: Handle) -> Result<Handle> {
        Ok(self.duplicate_all(&[object], Some((target, parent)))?[0])
    }

    /// Copies subtrees together, to under one parent or else each under its own. Returns the copy of each object, also
    /// of one that lies under another.
    pub fn duplicate_all(&self, objects: &[Handle], place: Option<(&CollectionRef, Handle)>) -> Result<Vec<Handle>> {
        let target = place.map_or(self, |(target, _)| target);
        self.check_same_cache(target)?;
        let copy = |editor: &mut Editor| {
            let objects = objects.iter().map(|it| editor.collection.object(*it)).collect::<Result<Vec<_>>>()?;
            let (collection, tops) = (&*editor.collection, editor.outermost(&objects));
            // A copy has its objects in the same order, so a place in that finds each.
            let all = tops.iter().flat_map(|top| collection.subtree(Some(*top), false));
            let places: HashMap<Loc, usize> = all.zip(0..).collect();
            let parents = Vec::from_iter(tops.iter().map(|top| collection.parent(*top)));
            Ok((editor.copy(&tops), parents, Vec::from_iter(objects.iter().map(|object| places[object]))))
        };
        let paste = |editor: &mut Editor, (fragment, mut parents, places): (Fragment, Vec<_>, Vec<usize>)| {
            if let Some((_, parent)) = place {
                parents.fill(editor.collection.optional_object(parent)?);
            }
            let (tops, collection) = (editor.paste(&fragment, &parents)?, &*editor.collection);
            let all = Vec::from_iter(tops.iter().flat_map(|top| collection.subtree(collection.find(*top), false)));
            Ok(places.into_iter().map(|at| collection.handle(all[at])).collect())
        };
        if self.is_same(target) {
            return self.edit(|editor| copy(editor).and_then(|copied| paste(editor, copied)));
        }
        self.cache().edit(|edit| {
            let copied = edit.on(self.index(), copy)?;
            edit.on(target.index(), |editor| paste(editor, copied))
        })
    }

    /// Applies everything under an object, to its instance's prefab or else to `target`.
    pub fn apply_all(&self, object: Handle, target: Option<&CollectionRef>) -> Result<Report> {
        self.apply(target, false, |editor, target| {
            let top = editor.collection.object(object)?;
            let is_the_override = is_addition(editor.collection, top) && !reaches(editor, top, target);
            match editor.collection.parent(top).filter(|parent| is_the_override && reaches(editor, *parent, target)) {
                Some(parent) => Ok((parent, vec![Item { id: editor.collection.id(top), attr: None }])),
                None => only_part_from(editor, top, target).map(|top| (top, editor.all_but_placement(top))),
            }
        })
    }

    pub fn apply_one(
        &self,
        id: Uuid,
        attribute: Attribute,
        path: &str,
        target: Option<&CollectionRef>,
    ) -> Result<Report> {
        self.apply(target, true, |editor, _| {
            let (loc, items) = editor.select(id, attribute, path)?;
            let collection = &*editor.collection;
            let start = collection.parent(loc).filter(|_| attribute == Attribute::Added).unwrap_or(loc);
            Ok((start, items))
        })
    }

    fn apply(
        &self,
        target: Option<&CollectionRef>,
        strict: bool,
        choose: impl FnOnce(&mut Editor, Option<Uuid>) -> Result<(Loc, Vec<Item>)>,
    ) -> Result<Report> {
        target.map_or(Ok(()), |target| self.check_same_cache(target))?;
        self.cache().edit(|edit| {
            let target = target.map(|target| target.id());
            let (chain, items, top) = edit.on(self.index(), |editor| {
                let (top, items) = choose(editor, target)?;
                Ok((chain_to(editor, top, target)?, items, editor.collection.uuid(top)))
            })?;
            apply_down(edit, self.index(), top, &chain, items, strict)
        })
    }
}

/// The links from a member down to the prefab that owns it.
fn chain(editor: &Editor, loc: Loc) -> Vec<Link> {
    let first = editor.collection.link(loc).filter(|_| editor.collection.instance(loc).is_some());
    std::iter::successors(first, |link| editor.prefabs.follow(*link).filter(|next| next.prefab != link.prefab))
        .collect()
}

fn reaches(editor: &Editor, loc: Loc, target: Option<Uuid>) -> bool {
    chain(editor, loc).iter().any(|link| target.is_none_or(|target| link.prefab == target))
}

fn chain_to(editor: &Editor, loc: Loc, target: Option<Uuid>) -> Result<Vec<Link>> {
    let mut links = chain(editor, loc);
    let Some(last) = links.iter().position(|link| target.is_none_or(|target| link.prefab == target)) else {
        let prefab = target
            .and_then(|target| editor.prefabs.key_of(target))
            .map_or("a prefab".into(), |key| format!("prefab {key:?}"));
        fail!(Refused, "{} is not part of an instance of {prefab}", editor.collection.describe(loc));
    };
    links.truncate(last + 1);
    Ok(links)
}

/// `top` if it comes from `target`; otherwise the one instance of `target` below it that has anything to apply.
fn only_part_from(editor: &Editor, top: Loc, target: Option<Uuid>) -> Result<Loc> {
    let (collection, mut found): (&Collection, Vec<Loc>) = (editor.collection, Vec::new());
    collection.walk(Some(top), false, (), |loc, ()| {
        let is_from_target = loc.slot == top.slot && reaches(editor, loc, target);
        found.extend(is_from_target.then_some(loc));
        (!is_from_target).then_some(())
    });
    let changed: Vec<Loc> = found.iter().copied().filter(|loc| !editor.all_but_placement(*loc).is_empty()).collect();
    if let [first, second, ..] = changed[..] {
        let [first, second] = [first, second].map(|loc| collection.describe(loc));
        fail!(Refused, "{first} and {second} both have overrides for that prefab; apply one of them");
    }
    Ok(changed.first().or(found.first()).copied().unwrap_or(top))
}

/// Swaps go first, since the other items may be for what they bring. Returns the items that the prefab gains.
fn apply_swaps(
    edit: &mut Edit,
    index: CollectionIndex,
    below: CollectionIndex,
    top: Uuid,
    items: &mut Vec<Item>,
) -> Result<Vec<Item>> {
    let mut swaps = edit.on(index, |editor| {
        let Some(within) = editor.collection.locate_uuid(top) else { return Ok(Vec::new()) };
        Ok(editor.take_swaps(editor.collection.id(within).owner, items))
    })?;
    if swaps.is_empty() {
        return Ok(Vec::new());
    }
    let mut gained = Vec::new();
    for (item, swap) in &swaps {
        gained.extend(edit.on(below, |inside| inside.apply_swap(item.id.member, swap))?);
    }
    edit.on(below, |inside| inside.adopt_members())?;
    edit.propagate_to(index)?;
    edit.on(index, |editor| editor.revert(&Vec::from_iter(swaps.drain(..).map(|(item, _)| item))))?;
    Ok(gained)
}

/// Applies level by level. The report's map leads from the first collection to the last prefab.
fn apply_down(
    edit: &mut Edit,
    mut index: CollectionIndex,
    mut top: Uuid,
    chain: &[Link],
    mut items: Vec<Item>,
    strict: bool,
) -> Result<Report> {
    let mut transfers = Vec::new();
    for link in chain {
        let below = edit.cache.loaded.by_id(link.prefab).copied();
        let swapped = below.map(|below| apply_swaps(edit, index, below, top, &mut items)).transpose()?;
        let plan = edit.on(index, |editor| {
            let Some(within) = editor.collection.locate_uuid(top) else { return Ok(None) };
            let root = editor.collection.id(within.at(ROOT));
            // A nested root's placement stops in the prefab that nests it, unless it was chosen singly.
            let goes_down = |attr: &Attr| {
                !attr.places_a_root() || (strict && !matches!(attr, Attr::Parent | Attr::Position | Attr::Removed))
            };
            items.retain(|item| item.id != root || item.attr.as_ref().is_none_or(goes_down));
            editor.plan_apply(within, &items, strict).map(Some)
        })?;
        let (Some(mut transfer), Some(below)) = (plan, below) else { break };
        items = edit.on(below, |inside| transfer.receive(inside))?;
        items.extend(swapped.into_iter().flatten());
        transfers.push((index, transfer));
        (index, top) = (below, link.object);
    }

    // The way back up reaches each level once, so a long chain of variants is not rebuilt for each of its links.
    let mut reports = Vec::new();
    for (index, transfer) in transfers.into_iter().rev() {
        edit.propagate_to(index)?;
        reports.push(edit.on(index, |editor| transfer.finish(editor))?);
    }
    edit.propagate()?;

    let mut report = Report::new();
    for (level, entries) in reports.into_iter().rev().enumerate() {
        let (mapped, other): (Report, Report) = entries.into_iter().partition(|it| it.kind == EntryKind::IdMapped);
        if level == 0 {
            report = mapped;
        } else {
            let further: HashMap<Uuid, Uuid> = mapped.into_iter().map(|entry| (entry.id, entry.other)).collect();
            report.retain_mut(|entry| {
                entry.kind != EntryKind::IdMapped || further.get(&entry.other).map(|id| entry.other = *id).is_some()
            });
        }
        report.extend(other);
    }
    Ok(report)
}

impl CacheRef {
    /// Loads the prefabs that the rows link to, then answers as `prefab::remap` does.
    pub fn remap(&self, target: Uuid, rows: &[Row]) -> Result<Vec<Remapped>> {
        let mut prefabs: Vec<Uuid> = rows.iter().filter_map(|row| Some(row.link?.prefab)).collect();
        prefabs.order();
        prefabs.dedup();
        let _loaded = prefabs.into_iter().map(|id| self.find(id, None)).collect::<Result<Vec<_>>>()?;
        self.read(|cache| remap(target, rows, &mut |link| cache.follow(link), &mut |_| cache.context.uuids.next()))
    }
}
