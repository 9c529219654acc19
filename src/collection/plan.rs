//! What a set of changes would mean for the live form. Working that out changes nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::hierarchy::overrides::HierarchyChanges;
use super::storage::admission::{Arrivals, Demand, record_bytes};
use super::storage::sources::SourceKey;
use super::{Aspect, Collection, Env, Loc, Recipe, Template, TouchedTypes};
use crate::base::pool::Slot;
use crate::base::{OrderBy, Size};
use crate::identity::Id;
use crate::layer::{Attr, ObjectField, Record, Unit};
use crate::schema::Schema;

type SwapRecords<'a> = BTreeMap<Id, Option<&'a Record>>;

#[derive(Default)]
pub struct Plan {
    /// The owners whose block comes, goes or gets another template, in the order of their records.
    pub remade: Vec<Uuid>,
    /// The blocks that those have now.
    pub leaving: Vec<Slot>,
    /// The blocks that those will have.
    pub arriving: Vec<(Uuid, SourceKey, Arc<Template>)>,
    pub hierarchy: HierarchyChanges,
    /// The values that change in the blocks that stay.
    pub values: Vec<(Id, Aspect)>,
    /// Whether a declaration or an argument changes, so that a prefab's template must be compiled again.
    pub changes_interface: bool,
    /// What the new records count towards the limit on bytes, and what those that they replace do.
    pub new_record_bytes: u64,
    pub old_record_bytes: u64,
}

impl Plan {
    pub fn is_structural(&self) -> bool {
        !self.remade.is_empty() || !self.hierarchy.is_empty()
    }
}

impl Collection {
    pub(super) fn plan<'a>(&self, env: Env, records: impl Iterator<Item = (Id, Option<&'a Record>)> + Clone) -> Plan {
        let (mut plan, mut templates, nothing) = (Plan::default(), HashMap::new(), Record::default());
        let mut swapping = self.changed_swaps(&mut records.clone());
        let mut remake = |plan: &mut Plan, owner: Uuid, record: &Record, swaps: SwapRecords| {
            plan.remade.push(owner);
            plan.leaving.extend(self.blocks.slot(owner));
            if record.own {
                let key = self.source_key_with(owner, record, &swaps);
                let template = templates.entry(key.clone()).or_insert_with(|| match self.blocks.sources.of(&key) {
                    Some(source) => self.blocks.sources[source].template.clone(),
                    None => env.template_for(&key, record),
                });
                plan.arriving.push((owner, key, template.clone()));
            }
        };
        // An owner's record comes before its overrides, which a remade block reads for itself.
        for (id, new) in records {
            let old = self.layer.get(id);
            plan.old_record_bytes += old.map_or(0, |record| record_bytes(env.schema, record));
            plan.new_record_bytes += new.map_or(0, |record| record_bytes(env.schema, record));
            let (old, new) = (old.unwrap_or(&nothing), new.unwrap_or(&nothing));
            if plan.remade.last() == Some(&id.owner) {
                continue;
            }
            let swaps = swapping.remove(&id.owner);
            let owner = if id.is_member() { swaps.as_ref().and_then(|_| self.layer.own(id.owner)) } else { Some(new) };
            if let Some(owner) = owner.filter(|it| (swaps.is_some() && it.own) || needs_another_block(old, new)) {
                remake(&mut plan, id.owner, owner, swaps.unwrap_or_default());
            } else if let Some(loc) = self.blocks.locate(id) {
                let suited = |record| if self.suits(loc, record) { record } else { &nothing };
                self.plan_in_place(env.schema, loc, suited(old), suited(new), &mut plan);
            }
        }
        plan.values.order();
        plan.values.dedup();
        plan
    }

    /// The new records of the members whose swap changes, by instance.
    fn changed_swaps<'a>(
        &self,
        records: &mut dyn Iterator<Item = (Id, Option<&'a Record>)>,
    ) -> HashMap<Uuid, SwapRecords<'a>> {
        let mut found = HashMap::<Uuid, SwapRecords>::new();
        for (id, new) in records.filter(|(id, _)| id.is_member()) {
            if self.layer.get(id).and_then(Record::swap_value) != new.and_then(Record::swap_value) {
                found.entry(id.owner).or_default().insert(id, new);
            }
        }
        found
    }

    /// What the block of an own record is made from.
    pub(super) fn source_key(&self, owner: Uuid, record: &Record) -> SourceKey {
        self.source_key_with(owner, record, &SwapRecords::new())
    }

    fn source_key_with(&self, owner: Uuid, record: &Record, changed: &SwapRecords) -> SourceKey {
        let Some(instance) = record.instance.as_ref().filter(|_| record.ty.is_none()) else {
            return SourceKey::of(record);
        };
        let is_unpatched = self.inside.is_some_and(|it| it.root == owner && it.patches == Some(instance.prefab.id));
        let kept = self.layer.overrides(owner).filter(|(id, _)| !changed.contains_key(id));
        let mut overrides = kept.chain(changed.iter().filter_map(|(id, record)| Some((*id, (*record)?))));
        match Recipe::new(&instance.prefab, is_unpatched, &mut overrides) {
            recipe if recipe.is_plain() => SourceKey::Prefab(recipe.prefab),
            recipe => SourceKey::Recipe(Arc::new(recipe)),
        }
    }

    fn plan_in_place(&self, schema: &Schema, loc: Loc, old: &Record, new: &Record, plan: &mut Plan) {
        let id = self.id(loc);
        let is_moved = [Attr::Parent, Attr::Position, Attr::Removed].iter().any(|attr| !old.agrees(new, attr));
        if is_moved || old.do_not_save != new.do_not_save {
            // Bringing a member back or changing its parent needs a look at its whole instance. The rest is local.
            let comes_back = old.removed && !new.removed;
            if loc.is_root() {
                plan.hierarchy.moved_owners.push(id.owner);
            } else if old.parent.is_none() && new.parent.is_none() && !comes_back {
                plan.hierarchy.removed_or_reordered.push(id);
            } else {
                plan.hierarchy.reshaped_instances.push(id.owner);
            }
        }
        let ty = self.resolver(schema).type_of(loc).map(Arc::as_ref);
        for attr in old.attrs().chain(new.attrs()).filter(|attr| !old.agrees(new, attr)) {
            plan.values.extend(Aspect::of(&attr, ty).map(|aspect| (id, aspect)));
            let Attr::Field(key) = attr else { continue };
            let field = ObjectField::of(&key).filter(|_| !self.is_component(loc));
            plan.changes_interface |=
                key.unit == Unit::Driven || (field.is_some() && !Attr::Field(key).places_a_root());
            if let Some(ObjectField::Argument(key)) = field {
                let driven = self.inherited_parameters(loc).filter(|it| it.key == key).flat_map(|it| it.fields);
                plan.values.extend(driven.map(|field| (self.id(field.component), Aspect::Leaf(field.leaf))));
            }
        }
    }

    /// What carrying out a plan asks of the storage. `touched` are the values that are rewritten besides.
    pub(super) fn demand<'a>(&self, schema: &Schema, plan: &'a Plan, touched: &[(Id, Aspect)]) -> Demand<'a> {
        let mut demand = Demand::new(match plan.is_structural() {
            true => TouchedTypes::All,
            false => self.types_of(schema, plan.values.iter().chain(touched)),
        });
        demand.record_bytes = plan.new_record_bytes;
        demand.freed = Size::of_bytes(plan.old_record_bytes);
        for slot in &plan.leaving {
            demand.freed += self.blocks.template(*slot).size;
        }
        let mut counts = HashMap::new();
        for (_, key, template) in &plan.arriving {
            let none = || Arrivals { template, source: self.blocks.sources.of(key), count: 0 };
            counts.entry(Arc::as_ptr(template)).or_insert_with(none).count += 1;
        }
        demand.blocks = counts.into_values().collect();
        demand
    }

    /// The types of the rows that hold these values.
    pub fn types_of<'a>(&self, schema: &Schema, values: impl Iterator<Item = &'a (Id, Aspect)>) -> TouchedTypes {
        let type_of = |(id, aspect): &(Id, Aspect)| {
            let loc = self.blocks.locate(*id)?;
            Some(self.template(loc).tables[self.resolver(schema).span(loc, *aspect)?.0].ty)
        };
        TouchedTypes::Only(values.filter_map(type_of).collect())
    }
}

fn needs_another_block(old: &Record, new: &Record) -> bool {
    old.own != new.own || (new.own && (old.instance != new.instance || SourceKey::of(old) != SourceKey::of(new)))
}
