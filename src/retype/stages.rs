//! A type change in four steps. Only the last touches the registry, so dropping it before then abandons it.

use std::sync::Arc;

use hashbrown::HashSet;

use super::converted_rows::RowMigration;
use super::live_values::reinstance;
use crate::base::{Report, Result, distinct, fail};
use crate::cache::Types;
use crate::retype::host_values::{Converted, HostValues};
use crate::schema::{MigrationReport, Revision, Schema, TypeDef, TypeIndex};

/// The numbers are those of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Adding = 1,
    Saving = 2,
    Defining = 3,
    Done = 4,
}

pub struct Reinstancer {
    types: Types,
    stage: Stage,
    old: Arc<Schema>,
    /// `old` with the definitions given so far.
    new: Arc<Schema>,
    added: HashSet<TypeIndex>,
    defs: Vec<TypeDef>,
    buffers: Vec<HostValues>,
    results: Converted,
}

impl Reinstancer {
    pub fn new(types: &Types) -> Self {
        let (old, (added, defs, buffers, results)) = (types.schema(), Default::default());
        Self { types: types.clone(), stage: Stage::Adding, new: old.clone(), old, added, defs, buffers, results }
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn old_schema(&self) -> &Arc<Schema> {
        &self.old
    }

    pub fn new_schema(&self) -> &Arc<Schema> {
        &self.new
    }

    /// Whether a type with this old or new name has been added, and the change is still to come.
    pub fn is_changing(&self, name: &str) -> bool {
        let mut named = [&self.old, &self.new].into_iter().filter_map(|schema| schema.find(name));
        self.stage != Stage::Done && named.any(|ty| self.added.contains(&ty.index))
    }

    fn expect(&self, stages: &[Stage], what: &str) -> Result<()> {
        let state = match self.stage {
            _ if stages.contains(&self.stage) => return Ok(()),
            Stage::Adding => "has not collected yet",
            Stage::Saving => "has collected, and has no new definitions yet",
            Stage::Defining => "has its new definitions, and has not run yet",
            Stage::Done => "has run already",
        };
        fail!(Refused, "cannot {what}: the re-instancer {state}");
    }

    pub fn add_type(&mut self, name: &str) -> Result<()> {
        self.expect(&[Stage::Adding], "add a type")?;
        let schema = self.types.schema();
        let ty = schema.get(name)?;
        ty.def.check_not_built_in()?;
        self.added.insert(ty.index);
        (self.old, self.new) = (schema.clone(), schema);
        Ok(())
    }

    /// Ends the adding of types, and counts the components that use them or may hold them.
    pub fn collect(&mut self) -> Result<usize> {
        self.expect(&[Stage::Adding], "collect")?;
        let types = self.types.lock();
        let schema = &types.schema();
        let is_added = |name: &str| schema.find(name).is_some_and(|ty| self.added.contains(&ty.index));
        let uses = |ty: TypeIndex| {
            let ty = &schema.types()[ty];
            (ty.is_open && !self.added.is_empty()) || ty.tag.uses.keys().chain([ty.name()]).any(|name| is_added(name))
        };
        let mut count = 0;
        for cache in types.caches() {
            cache.read(|cache| {
                for (index, _) in cache.iter() {
                    for (template, blocks) in cache.lock(index).templates() {
                        let tables = template.tables.iter().filter(|table| uses(table.ty));
                        count += tables.map(|table| table.members.len() * blocks).sum::<usize>();
                    }
                }
            });
        }
        (self.old, self.new, self.stage) = (schema.clone(), schema.clone(), Stage::Saving);
        Ok(count)
    }

    /// Returns the index under which `result` will give them.
    pub fn add_values(&mut self, copy: impl FnOnce(&Schema) -> Result<HostValues>) -> Result<usize> {
        self.expect(&[Stage::Saving], "add values")?;
        self.buffers.push(copy(&self.old)?);
        Ok(self.buffers.len() - 1)
    }

    /// `choose` sees the registry as the earlier definitions leave it, and replaces those of the same name.
    pub fn define(&mut self, choose: impl FnOnce(&Schema) -> Result<Vec<TypeDef>>) -> Result<()> {
        self.expect(&[Stage::Saving, Stage::Defining], "set a definition")?;
        let given = choose(&self.new)?;
        let earlier = self.defs.iter().filter(|def| given.iter().all(|new| new.name != def.name));
        let defs: Vec<TypeDef> = earlier.chain(&given).cloned().collect();
        let new = self.old.with(defs.clone())?;
        if let Some(name) = self.stray(&defs, Revision { old: &self.old, new: &new }) {
            fail!(Refused, "the definitions change type {name:?}, which was not added to the re-instancer");
        }
        (self.defs, self.new, self.stage) = (defs, Arc::new(new), Stage::Defining);
        Ok(())
    }

    /// A registered type that `defs` change although it was not added.
    fn stray<'a>(&self, defs: &[TypeDef], revision: Revision<'a>) -> Option<&'a str> {
        let defined = defs.iter().filter_map(|def| revision.new.find(&def.name));
        let mut pairs = defined.filter_map(|new| Some((revision.old.types().get(new.index)?, new)));
        pairs.find(|(old, new)| old.def != new.def && !self.added.contains(&old.index)).map(|(old, _)| &**old.name())
    }

    /// A type that the definitions or the host's values were given for, and that someone else has changed since.
    fn outdated(&self, current: &Schema) -> Option<&str> {
        let since = Revision { old: &self.old, new: current };
        let defined = self.defs.iter().filter_map(|def| self.new.find(&def.name));
        let used = defined.flat_map(|ty| ty.tag.uses.keys().chain([ty.name()])).filter_map(|name| self.new.find(name));
        let relied_on = used.map(|ty| ty.index).chain(distinct(self.added.iter().copied().collect()));
        let redefined =
            relied_on.filter(|ty| *ty < self.old.types().len()).find(|ty| since.redefines(&current.types()[*ty]));
        let moved = || self.buffers.iter().map(HostValues::type_index).find(|ty| since.moves(*ty));
        redefined.or_else(moved).map(|ty| &**self.old.types()[ty].name())
    }

    /// Prefabs and scenes are read now, so the edits made since `collect` are carried too.
    pub fn run(&mut self, dry_run: bool) -> Result<Report> {
        self.expect(&[Stage::Defining], "run")?;
        let types = self.types.lock();
        let current = types.schema();
        let changed = |name: &str| -> Result<Report> {
            fail!(Conflict, "type {name:?} has been changed by another call since the re-instancer collected")
        };
        if let Some(name) = self.outdated(&current) {
            return changed(name);
        }
        let is_fresh = Arc::ptr_eq(&current, &self.old);
        let new = if is_fresh { self.new.clone() } else { Arc::new(current.with(self.defs.clone())?) };
        let revision = Revision { old: &current, new: &new };
        if let Some(name) = self.stray(&self.defs, revision) {
            return changed(name);
        }
        let (mut results, mut migration) = (Converted::default(), MigrationReport::default());
        let mut migrator = RowMigration::new(revision);
        self.buffers.iter().try_for_each(|values| values.convert(revision, &mut migrator, &mut results))?;
        results.held.extend(migrator.finish(&mut migration));
        let report = reinstance(&types, new.clone(), migration, dry_run)?;
        if !dry_run {
            (self.new, self.results, self.stage) = (new, results, Stage::Done);
        }
        Ok(report)
    }

    /// The host's values in their new layout: the size of one, their number, and their bytes.
    pub fn result(&self, index: usize) -> Result<(usize, usize, &[u8])> {
        self.expect(&[Stage::Done], "give the new values")?;
        let Some((values, bytes)) = self.buffers.get(index).zip(self.results.buffers.get(index)) else {
            fail!(NotFound, "{} buffers were added, so there is none at index {index}", self.buffers.len());
        };
        Ok((self.new.types()[values.type_index()].size, values.count(), bytes))
    }
}
