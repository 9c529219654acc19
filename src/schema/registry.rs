//! The set of registered types, and how a batch of definitions changes it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use oxc_index::IndexVec;

use super::converters::Converters;
use super::defaults::retagged;
use super::guess::Guesses;
use super::{DEEPEST_VALUE, FieldDef, Kind, Type, TypeDef, TypeIndex, Value};
use crate::base::{Error, OrderBy, Result, Str, fail};

/// The index of `pf.Transform`, which every object has.
pub const TRANSFORM: TypeIndex = TypeIndex::new(0);
/// The index of `pf.Visible`, which every object has.
pub const VISIBLE: TypeIndex = TypeIndex::new(1);
/// The index of `pf.World`, the world matrix that a query can ask for of every object.
pub const WORLD: TypeIndex = TypeIndex::new(2);
/// The index of `pf.Disabled`, the empty component that switches an object and its subtree off.
pub const DISABLED: TypeIndex = TypeIndex::new(3);

static LAYOUTS: AtomicU64 = AtomicU64::new(1);

/// Cheap to clone: a change makes a new one, so the old layouts stay readable for as long as they are needed.
#[derive(Clone, Debug)]
pub struct Schema {
    types: IndexVec<TypeIndex, Arc<Type>>,
    by_name: HashMap<Str, TypeIndex>,
    /// For each former name: the version that ended it, and the type. The earliest comes first.
    by_former_name: HashMap<Str, Vec<(u32, TypeIndex)>>,
    pub(super) converters: Converters,
    /// Unique in the process, and the same in every later state of one registry.
    pub(super) origin: u64,
}

impl Schema {
    /// A registry with the types that every object has, and the library's other `built_in` ones.
    pub fn new(built_in: Vec<TypeDef>) -> Self {
        let transform = vec![
            FieldDef::new("translation", Kind::Vector(3), None),
            FieldDef::new("rotation", Kind::Quat, None),
            FieldDef::new("scale", Kind::Vector(3), Some(Value::from_floats(&[1.0; 3]))),
        ];
        let visible = vec![FieldDef::new("visible", Kind::Bool, Some(Value::Bool(true)))];
        let world = vec![FieldDef::new("matrix", Kind::Fixed(Kind::F32.into(), 16), None)];
        let mut defs = vec![
            TypeDef::of_fields("pf.Transform", transform),
            TypeDef::of_fields("pf.Visible", visible),
            TypeDef::of_fields("pf.World", world),
            TypeDef::of_fields("pf.Disabled", Vec::new()),
        ];
        defs.extend(built_in);
        let (types, by_name, by_former_name, converters) = Default::default();
        let empty =
            Self { types, by_name, by_former_name, converters, origin: LAYOUTS.fetch_add(1, Ordering::Relaxed) };
        empty.with(defs).expect("the built-in types should be valid")
    }

    pub fn is_built_in(name: &str) -> bool {
        name.starts_with("pf.")
    }

    pub fn types(&self) -> &IndexVec<TypeIndex, Arc<Type>> {
        &self.types
    }

    pub fn find(&self, name: &str) -> Option<&Arc<Type>> {
        self.by_name.get(name).map(|index| &self.types[*index])
    }

    pub fn get(&self, name: &str) -> Result<&Arc<Type>> {
        match self.find(name) {
            Some(ty) => Ok(ty),
            None => fail!(NotFound, "type {name:?} is not registered"),
        }
    }

    /// The type that had this name at this version.
    pub fn find_as_of(&self, name: &str, version: u32) -> Option<&Arc<Type>> {
        let former =
            self.by_former_name.get(name).and_then(|holders| holders.iter().find(|(until, _)| version < *until));
        former.map(|(_, index)| &self.types[*index]).or_else(|| self.find(name))
    }

    /// A type that objects can hold as a component.
    pub fn component(&self, name: &str) -> Result<&Arc<Type>> {
        let ty = self.get(name)?;
        if !ty.is_struct() || ty.index <= WORLD {
            fail!(WrongType, "{name:?} cannot be a component: it is an enum, or part of every object");
        }
        Ok(ty)
    }

    /// The registry as it would be with these definitions. Types that they do not affect are shared with this one.
    pub fn with(&self, mut defs: Vec<TypeDef>) -> Result<Schema> {
        defs.iter().try_for_each(|def| def.check_names().map_err(in_type(&def.name)))?;
        let previous = self.predecessors(&defs)?;
        let guesses: Vec<Guesses> = defs.iter().map(Guesses::of).collect();
        self.settle_versions(&mut defs, &previous)?;

        let mut next = self.clone();
        let mut defined = Vec::new();
        for ((def, previous), guesses) in defs.into_iter().zip(previous).zip(guesses) {
            if previous.is_none_or(|previous| previous.def != def) {
                let guesses = previous.map_or(guesses, |previous| previous.guesses.clone());
                defined.push(next.put(def, previous.map(|previous| previous.index), guesses));
            }
        }
        next.index_names()?;
        let changed: Vec<&Str> =
            defined.iter().filter_map(|index| self.types.get(*index)).map(|ty| ty.name()).collect();
        let is_affected =
            |ty: &Type| ty.is_open && !changed.is_empty() || changed.iter().any(|name| ty.tag.uses.contains_key(*name));
        let holders: Vec<_> = self.types.iter().filter(|ty| !defined.contains(&ty.index) && is_affected(ty)).collect();
        for holder in &holders {
            next.put(self.retargeted(&holder.def, &next), Some(holder.index), holder.guesses.clone());
        }
        let affected: Vec<TypeIndex> = defined.iter().copied().chain(holders.iter().map(|ty| ty.index)).collect();
        affected.iter().try_for_each(|index| next.measure_type(*index, 0))?;
        // A holder's defaults may need the conversions of the types inside it, and those need their tags.
        for index in &affected {
            let mut ty = Type::clone(&next.types[*index]);
            ty.find_uses(&next).map_err(in_type(&ty.def.name.clone()))?;
            next.types[*index] = Arc::new(ty);
        }
        for index in &defined {
            next.date_uses(*index);
        }
        for holder in holders {
            let mut def = next.types[holder.index].def.clone();
            for field in def.fields_mut() {
                let tag_of = |name: &str| self.find(name).map(|ty| ty.tag.clone());
                let written = field.default.as_ref().map(|value| retagged(value, &tag_of));
                field.default = written.and_then(|value| next.carried_default(&holder.tag, &field.kind, &value));
            }
            Arc::make_mut(&mut next.types[holder.index]).def = def;
        }
        for index in affected {
            let mut ty = Type::clone(&next.types[index]);
            if defined.contains(&index) {
                next.check_defaults(&ty.def).map_err(in_type(ty.name()))?;
            }
            ty.flatten(&next).map_err(in_type(&ty.def.name.clone()))?;
            next.types[index] = Arc::new(ty);
        }
        Ok(next)
    }

    /// Notes in each new conversion the versions of the types that it leads into.
    fn date_uses(&mut self, index: TypeIndex) {
        let ty = self.types[index].clone();
        for (at, conversion) in ty.def.conversions.iter().enumerate().filter(|(_, it)| it.uses.is_empty()) {
            let uses = self.uses_of(&ty, &conversion.rule);
            Arc::make_mut(&mut self.types[index]).def.conversions[at].uses = uses;
        }
    }

    /// For each definition, the registered type that it replaces.
    fn predecessors(&self, defs: &[TypeDef]) -> Result<Vec<Option<&Arc<Type>>>> {
        let renamed_from = |def: &TypeDef| {
            let namesake = self.find(&def.name);
            let is_known =
                |from: &Str| namesake.is_some_and(|ty| ty.def.former_names.iter().any(|known| known.from == *from));
            def.former_names.iter().find_map(|rename| match rename.version {
                0 => self.find(&rename.from).filter(|_| !is_known(&rename.from)),
                // Of the types that held a name in turn, the registered one is the first to give it up.
                version => self.find(&rename.from).filter(|ty| {
                    let ends = ends_of_name(defs, &rename.from).filter(|end| ty.def.version < *end);
                    ends.min() == Some(version)
                }),
            })
        };
        let renamed: Vec<_> = defs.iter().map(renamed_from).collect();
        let is_free = |ty: &&Arc<Type>| !renamed.iter().flatten().any(|taken| taken.index == ty.index);
        let found: Vec<_> =
            defs.iter().zip(&renamed).map(|(def, from)| from.or(self.find(&def.name).filter(is_free))).collect();
        let mut indices: Vec<TypeIndex> = found.iter().flatten().map(|ty| ty.index).collect();
        indices.order();
        if let Some(pair) = indices.windows(2).find(|pair| pair[0] == pair[1]) {
            fail!(Conflict, "two definitions replace type {:?}", self.types[pair[0]].name());
        }
        Ok(found)
    }

    /// A version rises only for a rename or a conversion, since nothing else changes how old files are read. A name and
    /// a version must identify one type, so a type that takes over a name starts where the last holder of it stopped.
    fn settle_versions(&self, defs: &mut [TypeDef], previous: &[Option<&Arc<Type>>]) -> Result<()> {
        let mut floors = Vec::new();
        for (def, previous) in defs.iter_mut().zip(previous) {
            if let Some(previous) = previous {
                def.forget_repeated_changes(&previous.def);
            }
            let (dated, has_undated) = (def.dates().max().unwrap_or(0), def.dates().any(|date| date == 0));
            let own = previous.map_or(1, |ty| ty.def.version).saturating_add(u32::from(has_undated));
            let inherited =
                self.by_former_name.get(&def.name).and_then(|holders| holders.last()).map_or(0, |(until, _)| *until);
            floors.push(own.max(dated).max(inherited));
        }
        let renames_type = |def: &TypeDef| def.former_names.iter().any(|rename| rename.version == 0);
        let handover = defs
            .iter()
            .zip(&floors)
            .filter(|(def, _)| renames_type(def))
            .map(|(def, floor)| def.version.max(*floor))
            .max();
        // A name may also change hands within the batch, as when a new process defines both of its holders.
        let given_up: Vec<Vec<u32>> = defs.iter().map(|def| ends_of_name(defs, &def.name).collect()).collect();
        for (((def, previous), mut floor), ends) in defs.iter_mut().zip(previous).zip(floors).zip(given_up) {
            floor = ends.iter().copied().fold(floor, u32::max);
            let takes_a_name = ends.contains(&0)
                || self.find(&def.name).is_some_and(|holder| previous.is_none_or(|own| own.index != holder.index));
            if takes_a_name || (def.version == 0 && renames_type(def)) {
                floor = floor.max(handover.unwrap_or(0));
            }
            if def.version != 0 && def.version < floor {
                fail!(
                    Conflict,
                    "type {:?} is given version {}, but its history needs at least {floor}",
                    def.name,
                    def.version
                );
            }
            def.version = def.version.max(floor);
            def.complete_history(previous.map(|ty| &ty.def)).map_err(in_type(&def.name.clone()))?;
        }
        Ok(())
    }

    fn put(&mut self, def: TypeDef, index: Option<TypeIndex>, guesses: Guesses) -> TypeIndex {
        let index = index.unwrap_or(self.types.next_idx());
        let ty = Arc::new(Type::unmeasured(def, index, LAYOUTS.fetch_add(1, Ordering::Relaxed), guesses));
        match self.types.get_mut(index) {
            Some(place) => *place = ty,
            None => _ = self.types.push(ty),
        }
        index
    }

    fn index_names(&mut self) -> Result<()> {
        self.by_name.clear();
        self.by_former_name.clear();
        for ty in &self.types {
            if self.by_name.insert(ty.name().clone(), ty.index).is_some() {
                fail!(Conflict, "two types are named {:?}", ty.name());
            }
            for rename in &ty.def.former_names {
                self.by_former_name.entry(rename.from.clone()).or_default().push((rename.version, ty.index));
            }
        }
        for holders in self.by_former_name.values_mut() {
            holders.order();
        }
        Ok(())
    }

    /// The definition, with the types of its fields named as `next` names them.
    fn retargeted(&self, def: &TypeDef, next: &Schema) -> TypeDef {
        let mut def = def.clone();
        for field in def.fields_mut() {
            if let Some(inner) = field.kind.type_name().and_then(|name| self.find(name)) {
                field.kind = field.kind.with_type_name(next.types[inner.index].name());
            }
        }
        def
    }

    fn measure_type(&mut self, index: TypeIndex, depth: usize) -> Result<()> {
        if self.types[index].align != 0 {
            return Ok(());
        }
        let mut ty = Type::clone(&self.types[index]);
        if depth > DEEPEST_VALUE / 2 {
            fail!(
                Cycle,
                "type {:?} holds itself by value, or nests too deeply; use an array or a reference",
                ty.name()
            );
        }
        for field in ty.def.fields() {
            let mut kind = &field.kind;
            while let Kind::Fixed(element, _) = kind {
                kind = element;
            }
            if let Kind::Named(name) = kind
                && let Some(inner) = self.by_name.get(name)
            {
                self.measure_type(*inner, depth + 1)?;
            }
        }
        ty.measure(self).map_err(in_type(&ty.def.name.clone()))?;
        self.types[index] = Arc::new(ty);
        Ok(())
    }

    fn check_defaults(&self, def: &TypeDef) -> Result<()> {
        for field in def.fields() {
            let Some(default) = &field.default else { continue };
            if field.transient || default.has_references() {
                fail!(
                    InvalidArgument,
                    "field {:?} is transient or holds a reference, so it can have no default",
                    field.name
                );
            }
            self.check(&field.kind, default)
                .map_err(|error| error.within(format_args!("the default of {:?}", field.name)))?;
        }
        Ok(())
    }
}

/// The versions at which these definitions gave up `name`; zero where that is undated.
fn ends_of_name(defs: &[TypeDef], name: &str) -> impl Iterator<Item = u32> {
    let renames = defs.iter().flat_map(|def| &def.former_names);
    renames.filter(move |rename| *rename.from == *name).map(|rename| rename.version)
}

fn in_type(name: &Str) -> impl Fn(Error) -> Error {
    move |error| error.within(format_args!("type {name:?}"))
}
