//! The one way that a layer changes. It checks first, then updates the live form, and returns the inverse.

use std::sync::Arc;

use uuid::Uuid;

use super::rebuild::{Landing, Lifted};
use super::seats::Seat;
use super::sources::Origin;
use super::{Aspect, Changes, Collection, Env, Template};
use crate::base::{Result, fail};
use crate::identity::Id;
use crate::layer::{Attr, Record};
use crate::schema::Schema;

/// What a set of changes means for the live form.
#[derive(Default)]
struct Plan {
    /// Owners whose block comes, goes or gets another template. Sorted.
    remade: Vec<Uuid>,
    /// Other owners that change their place.
    moved: Vec<Uuid>,
    /// Members with other structural overrides.
    reshaped: Vec<Id>,
    /// Members that keep the parent they inherit, and are removed or change their place among their siblings.
    adjusted: Vec<Id>,
    values: Vec<(Id, Aspect)>,
}

impl Plan {
    fn is_structural(&self) -> bool {
        !(self.remade.is_empty() && self.moved.is_empty() && self.reshaped.is_empty() && self.adjusted.is_empty())
    }
}

/// The types whose rows a set of changes would rewrite; `None` if it may move any.
pub type Footprint = Option<Vec<usize>>;

impl Collection {
    /// `approve` may refuse the changes, knowing their footprint. On failure nothing has changed.
    pub fn commit(
        &mut self,
        env: Env,
        mut changes: Changes,
        approve: impl FnOnce(&Footprint) -> Result<()>,
    ) -> Result<Changes> {
        let schema = env.schema;
        changes.records.extend(changes.appended.drain(..).map(|uuid| (Id::own(uuid), None)));
        changes.records.values_mut().for_each(|record| _ = record.take_if(|record| record.says_nothing()));
        changes.records.retain(|id, record| self.layer.get(*id) != record.as_deref());
        let plan = self.plan(schema, &changes);
        let footprint = self.footprint(schema, &plan, &changes);
        self.check_not_busy(schema, &footprint).and_then(|()| approve(&footprint))?;
        let arriving = self.arriving(env, &plan, &changes)?;

        let resolved =
            |(id, aspect): &(Id, Aspect)| Some(self.resolver(schema).bytes(self.blocks.locate(*id)?, *aspect));
        let before: Vec<_> = plan.values.iter().map(resolved).collect();
        let (mut inverse, mut lifted) = (Changes::default(), Lifted::default());
        let leaving: Vec<u32> = plan.remade.iter().filter_map(|uuid| self.blocks.slot(*uuid)).collect();
        if !arriving.is_empty() {
            leaving.iter().for_each(|slot| self.prepare_lift(schema, *slot, true, &mut lifted));
        }
        for slot in leaving {
            inverse.identities.insert(self.blocks[slot].uuid, self.lift(slot, &mut lifted));
        }

        for (id, record) in changes.records {
            let reseated = (!id.is_member() && plan.moved.binary_search(&id.owner).is_ok())
                .then(|| self.blocks.slot(id.owner))
                .flatten();
            let seat = record.as_deref().map(|record| Seat::of_own(id.owner, record));
            let old = self.layer.put(id, record);
            if let (Some(slot), Some(old), Some(seat)) = (reseated, &old, seat) {
                self.seats.remove(&Seat::of_own(id.owner, old));
                self.add_seat(seat, slot);
            }
            self.stir(id.owner);
            inverse.records.insert(id, old);
        }

        if plan.is_structural() {
            let mut landings = Vec::with_capacity(arriving.len());
            for (uuid, origin, template) in arriving {
                let source =
                    self.blocks.sources.of(&origin).unwrap_or_else(|| self.blocks.sources.add(origin, template));
                let identity = changes.identities.remove(&uuid).or_else(|| inverse.identities.get(&uuid).cloned());
                landings.push(Landing { uuid, source, identity });
            }
            self.land(schema, landings, &lifted);
            let with_overrides =
                plan.remade.iter().copied().filter(|uuid| self.layer.overrides(*uuid).next().is_some());
            let mut reshaped: Vec<Uuid> = with_overrides.chain(plan.reshaped.iter().map(|id| id.owner)).collect();
            reshaped.dedup();
            self.settle(reshaped, &plan.adjusted, &[&plan.remade[..], &plan.moved].concat());
            self.finish_landing(schema, &plan.remade, lifted);
            self.note_structure();
        }
        for ((id, aspect), before) in plan.values.into_iter().zip(before) {
            let Some(loc) = self.blocks.locate(id) else { continue };
            let after = self.resolver(schema).bytes(loc, aspect);
            if before.is_none_or(|before| before.0 != after.0) {
                self.store(schema, loc, aspect, after);
            }
            self.note_value(id, aspect);
        }
        for (id, aspect) in changes.touched {
            if let Some(loc) = self.blocks.locate(id) {
                self.note_overwrite(schema, loc, aspect);
                self.rewrite(schema, loc, aspect);
                self.note_value(id, aspect);
            }
        }
        Ok(inverse)
    }

    fn plan(&self, schema: &Schema, changes: &Changes) -> Plan {
        let (mut plan, nothing) = (Plan::default(), Record::default());
        // An owner's record comes before its overrides.
        for (id, new) in changes.iter() {
            let (old, new) = (self.layer.get(id).unwrap_or(&nothing), new.unwrap_or(&nothing));
            if plan.remade.last() == Some(&id.owner) {
                continue;
            }
            if old.own != new.own || (new.own && (old.instance != new.instance || Origin::of(old) != Origin::of(new))) {
                plan.remade.push(id.owner);
                continue;
            }
            let Some(loc) = self.blocks.locate(id) else { continue };
            let suited = |record| if self.suits(loc, record) { record } else { &nothing };
            let (old, new) = (suited(old), suited(new));
            let is_moved = [Attr::Parent, Attr::Position, Attr::Removed].iter().any(|attr| !old.agrees(new, attr));
            if is_moved || old.do_not_save != new.do_not_save {
                let comes_back = old.removed && !new.removed;
                if !id.is_member() {
                    plan.moved.push(id.owner);
                } else if old.parent.is_none() && new.parent.is_none() && !comes_back {
                    plan.adjusted.push(id);
                } else {
                    plan.reshaped.push(id);
                }
            }
            let ty = self.resolver(schema).type_of(loc);
            let differing = old.attrs().chain(new.attrs()).filter(|attr| !old.agrees(new, attr));
            plan.values.extend(differing.filter_map(|attr| Some((id, Aspect::of(&attr, ty.map(Arc::as_ref))?))));
        }
        plan.values.sort_unstable();
        plan.values.dedup();
        plan
    }

    fn footprint(&self, schema: &Schema, plan: &Plan, changes: &Changes) -> Footprint {
        let type_of = |(id, aspect): &(Id, Aspect)| {
            let loc = self.blocks.locate(*id)?;
            Some(self.blocks.template(loc.slot).parts[self.resolver(schema).span(loc, *aspect)?.0].ty)
        };
        (!plan.is_structural()).then(|| plan.values.iter().chain(&changes.touched).filter_map(type_of).collect())
    }

    pub fn check_not_busy(&self, schema: &Schema, footprint: &Footprint) -> Result<()> {
        if self.columns.open_views == 0 {
            return Ok(());
        }
        let mut viewed = self.columns.iter().filter(|(_, column)| column.view.is_open()).map(|(ty, _)| ty);
        match viewed.find(|ty| footprint.as_ref().is_none_or(|types| types.contains(ty))) {
            Some(ty) => fail!(
                Busy,
                "a view of {:?} is open, and this would move or rewrite its bytes",
                schema.types()[ty].name()
            ),
            None => Ok(()),
        }
    }

    /// The blocks to put in, with their templates. Fails if they would take the collection past its limit.
    fn arriving(&self, env: Env, plan: &Plan, changes: &Changes) -> Result<Vec<(Uuid, Origin, Arc<Template>)>> {
        let (mut arriving, mut fetched) = (Vec::with_capacity(plan.remade.len()), hashbrown::HashMap::new());
        let (mut gained, mut lost) = (0, 0);
        for uuid in &plan.remade {
            lost += self.blocks.slot(*uuid).map_or(0, |slot| self.blocks.template(slot).shape.objects);
            let Some(record) = changes.records[&Id::own(*uuid)].as_deref().filter(|record| record.own) else {
                continue;
            };
            let origin = Origin::of(record);
            let template = match self.blocks.sources.of(&origin) {
                Some(source) => self.blocks.sources[source].template.clone(),
                None => fetched.entry(origin.clone()).or_insert_with(|| Self::fetch(env, record)).clone(),
            };
            gained += template.shape.objects;
            arriving.push((*uuid, origin, template));
        }
        if gained > lost {
            self.check_room(env, (gained - lost) as u64)?;
        }
        Ok(arriving)
    }

    pub fn check_room(&self, env: Env, more: u64) -> Result<()> {
        let objects = (self.object_capacity() as u64).saturating_add(more);
        if objects > env.limits.objects {
            fail!(Limit, "the collection would hold {objects} objects, and the limit is {}", env.limits.objects);
        }
        Ok(())
    }
}
