//! Moving overrides one level down, into the prefab of their instance: plan here, `receive` there, then `finish` here.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::arguments::in_place_of_argument;
use super::hierarchy_snapshot::HierarchySnapshot;
use super::move_into_prefab::{MoveIntoPrefab, id_mapped, owners_below, reference_kept};
use super::moves::has_left;
use super::value_snapshot::ValueSnapshot;
use super::{Editor, Item, MoveOptions};
use crate::base::pool::Slot;
use crate::base::{OrderBy, Report, Result, fail};
use crate::collection::{Changes, Collection, Loc, ROOT};
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, Forced, Holder, Instance, ObjectField, Record, Records, Unit};
use crate::schema::{Kind, LeafIndex, Value};

pub struct Transfer {
    pub prefab: Uuid,
    instance: Uuid,
    /// Whether a move that the prefab cannot take is an error, or just stays an override.
    strict: bool,
    moved: MoveIntoPrefab,
    /// The attributes to set in the prefab, by its IDs.
    values: Records,
    /// Parents before children, and each family from its last child to its first.
    moves: Vec<Move>,
    removals: Vec<Id>,
    /// The prefab's IDs for the members that this layer has moved, which a removal must not take along.
    movers: Vec<Id>,
    done: Vec<Item>,
    hierarchy: HierarchySnapshot,
    /// The lists that must read the same afterwards.
    lists: Vec<(Id, LeafIndex, Value)>,
    /// The things whose values a parameter, a swap or a patch could hide once they are in the prefab.
    shown: ValueSnapshot,
}

struct Move {
    here: Id,
    there: Id,
    parent: Id,
    next: Vec<Id>,
    leaves: bool,
}

impl Editor<'_> {
    /// Plans to apply those of `items` that belong to the instance of `within`, which they all lie under.
    pub fn plan_apply(&self, within: Loc, items: &[Item], strict: bool) -> Result<Transfer> {
        let (collection, instance) = (&*self.collection, self.collection.id(within).owner);
        let found =
            collection.template(within).shape.prefab.and_then(|prefab| Some((prefab, self.prefabs.inside(prefab)?)));
        let Some((prefab, mut inside)) = found else {
            fail!(Refused, "{} is not part of an instance, or its prefab is missing", collection.describe(within));
        };
        let root = collection.template(within).shape.members[ROOT].uuid;
        let mut translated = HashMap::new();
        for id in self.named_by(instance, items) {
            let uuid = if id.is_member() { id.member } else { root };
            let there = inside.locate_uuid(uuid).map(|loc| inside.id(loc));
            // What a swap or a patch has brought is not in the prefab, and its overrides stay.
            translated.extend(there.or(collection.locate(id).is_none().then_some(Id::own(uuid))).map(|it| (id, it)));
        }
        drop(inside);
        let outside = |id: Id| translated.get(&id).copied();

        let is_ours = |item: &&Item| {
            collection.layer().get(item.id).and_then(Record::parent_id).is_some_and(|parent| outside(parent).is_some())
        };
        let is_elsewhere = |item: &&Item| match item.attr {
            None => !is_ours(item),
            Some(_) => outside(item.id).is_none(),
        };
        if let Some(loc) = items.iter().filter(|_| strict).find(is_elsewhere).and_then(|it| collection.locate(it.id)) {
            fail!(Refused, "{} comes from a swap or a patch, or lies under what does", collection.describe(loc));
        }
        let tops: Vec<Uuid> =
            items.iter().filter(|item| item.attr.is_none()).filter(is_ours).map(|item| item.id.owner).collect();
        self.check_additions(within, &tops, prefab)?;
        let moved = MoveIntoPrefab::plan(self, prefab, instance, &tops, &outside)?;
        let hierarchy = HierarchySnapshot::of(collection, within.at(ROOT), true);
        let (values, moves, removals, movers, done, lists) = Default::default();
        let shown = ValueSnapshot::of(self.schema, collection, &self.may_be_hidden(within, items));
        let mut transfer = Transfer {
            prefab,
            instance,
            strict,
            moved,
            values,
            moves,
            removals,
            movers,
            done,
            hierarchy,
            lists,
            shown,
        };
        transfer.done.extend(tops.iter().map(|top| Item { id: Id::own(*top), attr: None }));
        let mut moving: HashSet<Id> = tops.iter().copied().map(Id::own).collect();
        for Item { id, attr } in items.iter().filter(|item| item.id.owner == instance) {
            match (attr, outside(*id)) {
                (Some(Attr::Parent | Attr::Position), _) if id.is_member() => _ = moving.insert(*id),
                (Some(attr), Some(there)) if !matches!(attr, Attr::Parent | Attr::Position) => {
                    transfer.take(self, *id, there, attr, &outside)
                }
                _ => {}
            }
        }
        transfer.plan_moves(collection, within, &moving, &outside)?;
        let members = collection.subtree(Some(within), true).into_iter().filter(|loc| loc.slot == within.slot);
        transfer.moved.report.extend(members.map(|loc| id_mapped(collection, loc, collection.member(loc).uuid)));
        Ok(transfer)
    }

    fn may_be_hidden(&self, within: Loc, items: &[Item]) -> Vec<Loc> {
        let (collection, mut things) = (&*self.collection, self.driven_under(within));
        let template = collection.template(within);
        if template.composition.is_some() || !template.shape.interface.parameters().is_empty() {
            things
                .extend(items.iter().filter_map(|item| collection.locate(item.id)).filter(|it| it.slot == within.slot));
        }
        things.order();
        things.dedup();
        things
    }

    /// Every ID of the instance that applying may have to say in the prefab's terms.
    fn named_by(&self, instance: Uuid, items: &[Item]) -> Vec<Id> {
        let collection = &*self.collection;
        let members = collection.locate(Id::own(instance)).into_iter().flat_map(|root| collection.things_of(root.slot));
        let mut ids: Vec<Id> = members.map(|loc| collection.id(loc)).chain(items.iter().map(|item| item.id)).collect();
        for record in collection.layer().referrers(instance).filter_map(|id| collection.layer().get(id)) {
            record.visit_targets(&mut |id| ids.push(id));
        }
        ids.retain(|id| id.owner == instance);
        ids
    }

    fn check_additions(&self, within: Loc, tops: &[Uuid], prefab: Uuid) -> Result<()> {
        let collection = &*self.collection;
        let objects = collection.subtree(Some(within), false);
        let roots: HashSet<Slot> =
            objects.iter().filter(|it| it.is_root()).chain([&within]).map(|it| it.slot).collect();
        for top in tops.iter().filter_map(|top| collection.locate(Id::own(*top))) {
            self.check_none_has_left(top, "apply")?;
            if let Some((member, _)) = self.members_without_root(top).into_iter().find(|it| it.0.slot != within.slot) {
                let [top, member] = [top, member].map(|loc| collection.describe(loc));
                fail!(Refused, "cannot apply {top}: {member} is a member of an instance whose root is outside it");
            }
        }
        for loc in objects {
            if !roots.contains(&loc.slot) && collection.left_with(loc).is_none() {
                let [top, member, root] = [within, loc, loc.at(ROOT)].map(|loc| collection.describe(loc));
                fail!(Refused, "cannot apply {top}: {member} is a member of the instance {root}, which is outside it");
            }
        }
        for loc in owners_below(collection, tops, false).into_iter().filter_map(|uuid| collection.locate(Id::own(uuid)))
        {
            if collection.is_incomplete(loc) {
                fail!(
                    Refused,
                    "cannot apply {} while a prefab in it is missing: its members would lose their UUIDs",
                    collection.describe(loc)
                );
            }
            collection.instance(loc).map_or(Ok(()), |instance| self.prefabs.check_nesting(prefab, &instance.prefab))?;
        }
        Ok(())
    }
}

impl Transfer {
    fn take(&mut self, editor: &Editor, id: Id, there: Id, attr: &Attr, outside: &impl Fn(Id) -> Option<Id>) {
        let collection = &*editor.collection;
        let (Some(record), Some(loc)) = (collection.layer().get(id), collection.locate(id)) else { return };
        let down = |id: Id| self.moved.down(id).or_else(|| outside(id));
        if let Attr::Field(key) = attr {
            let of_element = |id| [Unit::Added(id), Unit::Element(id), Unit::After(id), Unit::Removed(id)].to_vec();
            let units = match key.holder() {
                Some(Holder::Element(id)) => of_element(id),
                Some(Holder::Entry(name)) => vec![Unit::Entry(name)],
                None => vec![key.unit.clone()],
            };
            let mut leaves = false;
            let parts = key.holder().into_iter().flat_map(|it| record.fields.parts_of(&key.path, &it));
            let values = units.into_iter().filter_map(|unit| record.fields.get(&FieldKey::new(&key.path, unit)));
            for value in values.chain(parts.map(|(_, value)| value)) {
                value.visit_references(&mut |target| leaves |= down(target.id).is_none());
            }
            if leaves {
                return self.moved.report.push(reference_kept(collection, id, key));
            }
            let resolver = collection.resolver(editor.schema);
            let list = resolver
                .type_of(loc)
                .and_then(|ty| ty.leaf(&key.path).filter(|leaf| matches!(ty.leaves[*leaf].kind, Kind::List(_))));
            if let Some(leaf) = list.filter(|leaf| self.lists.last().is_none_or(|last| (last.0, last.1) != (id, *leaf)))
            {
                self.lists.push((id, leaf, resolver.value(loc, leaf)));
            }
        }
        if *attr == Attr::Removed {
            self.removals.push(there);
            self.take_moved_under(collection, loc, outside);
        } else {
            let mut one = Record::default();
            one.copy(record, attr);
            self.values.entry(there).or_default().copy(&one.renamed(|id| down(id).unwrap_or(id)), attr);
        }
        self.done.push(Item { id, attr: Some(attr.clone()) });
    }

    /// Members that were moved under a removed one go with it. Left alone, they would lose that parent and reappear.
    fn take_moved_under(&mut self, collection: &Collection, removed: Loc, outside: &impl Fn(Id) -> Option<Id>) {
        let placed = collection.placed_under(self.instance).map(|(id, _)| id).filter(|id| id.owner == self.instance);
        for id in placed.filter(|id| collection.locate(*id).is_some_and(|loc| collection.is_within(loc, removed))) {
            self.removals.extend(outside(id));
            self.done.extend([Attr::Parent, Attr::Position].map(|attr| Item { id, attr: Some(attr) }));
        }
    }

    fn plan_moves(
        &mut self,
        collection: &Collection,
        within: Loc,
        moving: &HashSet<Id>,
        outside: &impl Fn(Id) -> Option<Id>,
    ) -> Result<()> {
        let down = |loc: Loc| self.moved.down(collection.id(loc)).or_else(|| outside(collection.id(loc)));
        for member in collection.left_members(within.slot).iter().map(|index| within.at(*index)) {
            self.movers.extend(down(member));
            if self.strict && moving.contains(&collection.id(member)) {
                fail!(Refused, "{} has left its instance, which a prefab cannot say", collection.describe(member));
            }
        }
        for parent in collection.subtree(Some(within.at(ROOT)), false) {
            for family in [collection.components(parent), collection.children(Some(parent))] {
                let mut next = Vec::new();
                for (loc, there) in family.into_iter().rev().filter_map(|loc| Some((loc, down(loc)?))) {
                    let here = collection.id(loc);
                    self.movers.extend((here.is_member() && collection.is_placed(loc)).then_some(there));
                    match down(parent).filter(|_| moving.contains(&here)) {
                        Some(parent) => self.moves.push(Move {
                            here,
                            there,
                            parent,
                            next: next.clone(),
                            leaves: has_left(collection, loc),
                        }),
                        None if moving.contains(&here) && self.strict => {
                            fail!(
                                Refused,
                                "apply {} first: {} is under it",
                                collection.describe(parent),
                                collection.describe(loc)
                            );
                        }
                        None if collection.is_placed(loc) && here.owner == self.instance => continue,
                        None => {}
                    }
                    // A member's move may be refused, so the sibling after it stays as a fallback.
                    next.truncate(usize::from(here.is_member() && moving.contains(&here)));
                    next.insert(0, there);
                }
            }
        }
        Ok(())
    }

    /// Makes the changes in the prefab, and returns the items that its layer now has for them.
    pub fn receive(&mut self, editor: &mut Editor) -> Result<Vec<Item>> {
        let mut gained = self.receive_records(editor)?;
        for Move { here, there, parent, next, leaves } in std::mem::take(&mut self.moves) {
            let inside = &*editor.collection;
            let (Some(loc), parent) = (inside.locate(there), inside.locate(parent)) else { continue };
            let next =
                next.iter().filter_map(|id| inside.locate(*id)).find(|sibling| inside.parent(*sibling) == parent);
            match editor.place_with(loc, parent, next, MoveOptions { may_leave_instance: leaves, keeps_world: false }) {
                Ok(()) if here.is_member() => {
                    for attr in [Attr::Parent, Attr::Position] {
                        self.done.push(Item { id: here, attr: Some(attr.clone()) });
                        gained.push(Item { id: there, attr: Some(attr) });
                    }
                }
                Ok(()) => gained.push(Item { id: there, attr: None }),
                Err(error) if self.strict || !here.is_member() => return Err(error),
                Err(_) => {}
            }
        }
        for id in &self.removals {
            let inside = &*editor.collection;
            let Some(loc) = inside.locate(*id).filter(|loc| inside.is_present(*loc)) else { continue };
            if let Some(survivor) =
                self.movers.iter().filter_map(|id| inside.locate(*id)).find(|mover| inside.is_within(*mover, loc))
            {
                let [removed, survivor] = [loc, survivor].map(|loc| inside.describe(loc));
                fail!(
                    Refused,
                    "cannot apply the removal of {removed}: in the prefab it is still the ancestor of {survivor}"
                );
            }
            editor.destroy(loc)?;
            gained.push(Item { id: *id, attr: Some(Attr::Removed) });
        }
        gained.retain(|item| {
            editor
                .collection
                .layer()
                .get(item.id)
                .is_some_and(|record| item.attr.as_ref().is_none_or(|attr| record.has(attr)))
        });
        Ok(gained)
    }

    /// They come before the other values, which win over them.
    fn receive_arguments(&mut self, editor: &mut Editor) -> Result<Vec<Item>> {
        let (inside, mut arguments) = (&*editor.collection, Vec::new());
        for (loc, record) in self.values.iter_mut().filter_map(|(id, record)| Some((inside.locate(*id)?, record))) {
            for parameter in if inside.is_component(loc) { Vec::new() } else { inside.parameters(editor.schema, loc) } {
                let key = ObjectField::Argument(parameter.key.clone()).key();
                if let Some(value) = record.fields.get(&key) {
                    arguments.push((
                        parameter.level,
                        in_place_of_argument(editor.schema, inside, loc, &parameter.key, value),
                    ));
                    record.fields.put(key, None);
                }
            }
        }
        arguments.order_by_key(|(level, _)| std::cmp::Reverse(*level));
        let (mut changes, mut gained) = (Changes::default(), Vec::new());
        for (loc, key, value) in arguments.into_iter().flat_map(|(_, entries)| entries) {
            gained.extend(value.is_some().then(|| Item { id: inside.id(loc), attr: Some(Attr::Field(key.clone())) }));
            changes.edit_at(inside, loc).fields.put(key, value);
        }
        editor.commit(changes).map(|()| gained)
    }

    fn receive_records(&mut self, editor: &mut Editor) -> Result<Vec<Item>> {
        let mut gained = self.receive_arguments(editor)?;
        let inside = &*editor.collection;
        let (resolver, mut changes) =
            (inside.resolver(editor.schema), Changes::from(std::mem::take(&mut self.moved.below)));
        for (id, stronger) in &self.values {
            let Some(loc) = inside.locate(*id) else { continue };
            let record = changes.edit_at(inside, loc);

            let before = record.clone();
            record.absorb_attributes(stronger);
            if record.ty.is_some() {
                let ty = resolver.type_of(loc).map(|ty| &**ty);
                record.fields.absorb(editor.schema, ty, &|leaf| resolver.inherited(loc, leaf), &stronger.fields);
            }
            // An axis may have gone into a whole translation or scale.
            let plain =
                Vec::from_iter(Attr::PLAIN.into_iter().filter(|it| stronger.has(it) || !before.agrees(record, it)));
            let is_new = |(key, value): &&(FieldKey, Value)| {
                stronger.fields.get(key).is_some() || before.fields.get(key) != Some(value)
            };
            let fields = record.fields.iter().filter(is_new).map(|(key, _)| Attr::Field(key.clone()));
            gained.extend(plain.into_iter().chain(fields).map(|attr| Item { id: *id, attr: Some(attr) }));
        }
        editor.commit(changes)?;
        Ok(gained)
    }

    /// Takes what the prefab now says out of this layer. The prefab's change has reached this collection.
    pub fn finish(self, editor: &mut Editor) -> Result<Report> {
        let (collection, mut changes, up) = (&*editor.collection, Changes::default(), |id| self.moved.up(id));
        // Last first, since entries come off the end of a record without moving the others.
        for Item { id, attr } in self.done.iter().rev() {
            if let Some(attr) = attr {
                changes.edit(collection, *id).clear(attr);
            }
        }
        self.moved.vacate(collection, &mut changes);
        let root = changes.edit(collection, Id::own(self.instance));
        root.instance = root.instance.take().map(|instance| {
            let ids = instance.ids.pinned(self.instance, self.moved.pins.iter().copied());
            Arc::new(Instance { prefab: instance.prefab.clone(), ids })
        });
        editor.commit(changes)?;

        let (collection, mut changes) = (&*editor.collection, Changes::default());
        let resolver = collection.resolver(editor.schema);
        for (id, leaf, list) in &self.lists {
            let Some((loc, ty)) = collection.locate(*id).and_then(|loc| Some((loc, resolver.type_of(loc)?))) else {
                continue;
            };
            let wanted = list.map_references(&mut |target| Some(up(target.id).into()));
            let fields = &mut changes.edit_at(collection, loc).fields;
            fields.record(
                editor.schema,
                &ty.leaves[*leaf],
                &resolver.inherited(loc, *leaf),
                &wanted,
                &Forced { is_fine: editor.prefabs.has_fine_overrides(), ..Forced::default() },
            );
        }
        editor.commit(changes)?;
        editor.restore_values(&self.shown, &up)?;
        editor.restore_hierarchy(&self.hierarchy.renamed(up), "applying")?;
        Ok(self.moved.report)
    }
}
