//! A type as the host describes it, with its history of renames.

use hashbrown::HashSet;

use super::attributes::check_attributes;
use super::kind::is_type_name;
use super::{Attributes, Conversion, Kind, Schema, TypeTag, Value};
use crate::base::{OrderBy, Result, Str, fail};

#[derive(Clone, Debug, PartialEq)]
pub struct TypeDef {
    pub name: Str,
    /// Zero asks the registry to choose.
    pub version: u32,
    /// Names that the type itself had; `to` is the name that followed.
    pub former_names: Vec<Rename>,
    /// Renames of fields or enum members.
    pub renames: Vec<Rename>,
    /// In the order that they apply.
    pub conversions: Vec<Conversion>,
    /// Whether this history replaces the registered one instead of adding to it. The registry clears it.
    pub has_whole_history: bool,
    pub attributes: Attributes,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// With a `size` of zero, the fields are laid out as C would, and their offsets are ignored.
    Struct {
        size: u32,
        align: u32,
        fields: Vec<FieldDef>,
    },
    Enum {
        base: Kind,
        members: Vec<EnumMember>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldDef {
    pub name: Str,
    pub kind: Kind,
    pub offset: u32,
    pub transient: bool,
    pub default: Option<Value>,
    pub attributes: Attributes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EnumMember {
    pub name: Str,
    pub value: i128,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rename {
    /// The version that made it. Zero means the one being defined.
    pub version: u32,
    pub from: Str,
    pub to: Str,
}

impl FieldDef {
    pub fn new(name: &str, kind: Kind, default: Option<Value>) -> Self {
        Self { name: name.into(), kind, offset: 0, transient: false, default, attributes: Attributes::new() }
    }
}

impl TypeDef {
    /// A struct that is laid out as C would.
    pub fn of_fields(name: &str, fields: Vec<FieldDef>) -> Self {
        Self::new(name, Body::Struct { size: 0, align: 0, fields })
    }

    pub fn new(name: &str, body: Body) -> Self {
        Self {
            name: name.into(),
            version: 0,
            former_names: Vec::new(),
            renames: Vec::new(),
            conversions: Vec::new(),
            has_whole_history: false,
            attributes: Attributes::new(),
            body,
        }
    }

    pub fn fields(&self) -> &[FieldDef] {
        match &self.body {
            Body::Struct { fields, .. } => fields,
            Body::Enum { .. } => &[],
        }
    }

    pub fn fields_mut(&mut self) -> &mut [FieldDef] {
        match &mut self.body {
            Body::Struct { fields, .. } => fields,
            Body::Enum { .. } => &mut [],
        }
    }

    pub fn members(&self) -> &[EnumMember] {
        match &self.body {
            Body::Struct { .. } => &[],
            Body::Enum { members, .. } => members,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &Str> {
        self.fields().iter().map(|field| &field.name).chain(self.members().iter().map(|member| &member.name))
    }

    /// For a definition from a host or a file.
    pub fn check_not_built_in(&self) -> Result<()> {
        let mut names = self.former_names.iter().map(|rename| &rename.from).chain([&self.name]);
        if let Some(name) = names.find(|name| Schema::is_built_in(name)) {
            fail!(InvalidArgument, "{name:?} cannot name a type: names that start with \"pf.\" are the library's");
        }
        Ok(())
    }

    pub fn check_names(&self) -> Result<()> {
        for name in self.former_names.iter().map(|rename| &rename.from).chain([&self.name]) {
            if !is_type_name(name) || !matches!(name.parse(), Ok(Kind::Named(_))) {
                fail!(
                    InvalidArgument,
                    "{name:?} cannot name a type: use letters, digits and _.:-+, and no built-in kind"
                );
            }
        }
        let renamed = self.renames.iter().flat_map(|rename| [&rename.from, &rename.to]);
        for name in self.names().chain(renamed) {
            if name.is_empty() || name.contains(|c: char| c.is_control() || ".[]#:@$\"".contains(c)) {
                fail!(
                    InvalidArgument,
                    "{name:?} cannot name a field or enum member: it is empty or holds one of .[]#:@$\""
                );
            }
        }
        let mut seen = HashSet::new();
        if let Some(name) = self.names().find(|name| !seen.insert(*name)) {
            fail!(Conflict, "the name {name:?} appears twice");
        }
        check_attributes(&self.attributes)?;
        for FieldDef { name, attributes, .. } in self.fields() {
            check_attributes(attributes).map_err(|error| error.within(format_args!("field {name:?}")))?;
        }
        for Conversion { rule, .. } in &self.conversions {
            if matches!(self.body, Body::Enum { .. }) {
                fail!(InvalidArgument, "an enum has no conversions; give a map to each struct that holds it");
            }
            rule.check().map_err(|error| error.within(format_args!("the conversion of {:?}", rule.from)))?;
        }
        Ok(())
    }

    /// Drops the undated changes that `previous` already made: hosts leave them in their definitions for good.
    pub(super) fn forget_repeated_changes(&mut self, previous: &TypeDef) {
        self.conversions.retain(|new| new.version != 0 || previous.conversions.iter().all(|it| it.rule != new.rule));
        let mut renames = std::mem::take(&mut self.renames);
        renames.retain(|Rename { version, from, to }| {
            let is_known = previous.renames.iter().any(|known| known.from == *from && known.to == *to);
            let has_only = |def: &TypeDef, present: &Str, absent: &Str| {
                def.names().any(|name| name == present) && def.names().all(|name| name != absent)
            };
            *version != 0 || !is_known || (has_only(previous, from, to) && has_only(self, to, from))
        });
        self.renames = renames;
        let renamed_now = previous.name != self.name;
        self.former_names.retain(|rename| {
            let repeated = previous.former_names.iter().any(|known| known.from == rename.from);
            rename.version != 0 || !repeated || (renamed_now && rename.from == previous.name)
        });
    }

    /// The version of each rename and conversion; zero for one that is undated.
    pub fn dates(&self) -> impl Iterator<Item = u32> {
        let renames = self.renames.iter().chain(&self.former_names).map(|rename| rename.version);
        renames.chain(self.conversions.iter().map(|conversion| conversion.version))
    }

    /// Dates the new renames with the settled version, and adds the earlier history.
    pub(super) fn complete_history(&mut self, previous: Option<&TypeDef>) -> Result<()> {
        let is_whole = std::mem::take(&mut self.has_whole_history);
        self.complete_conversions(previous.filter(|_| !is_whole).map_or(&[], |previous| &previous.conversions))?;
        let earlier = previous
            .filter(|_| !is_whole)
            .map_or((&[][..], &[][..]), |previous| (&previous.renames, &previous.former_names));
        for (renames, earlier) in [(&mut self.renames, earlier.0), (&mut self.former_names, earlier.1)] {
            for rename in renames.iter_mut().filter(|rename| rename.version == 0) {
                rename.version = self.version;
            }
            renames.extend_from_slice(earlier);
            renames.order();
            renames.dedup();
            if let Some(rename) = renames.iter().find(|rename| !(2..=self.version).contains(&rename.version)) {
                let Rename { from, version, .. } = rename;
                fail!(
                    InvalidArgument,
                    "the rename of {from:?} is dated version {version}; it must be from 2 to the type's version, {}",
                    self.version
                );
            }
        }
        self.former_names.dedup_by(|a, b| (a.version, &a.from) == (b.version, &b.from));
        let later_names: Vec<Str> = self.former_names.iter().skip(1).map(|rename| rename.from.clone()).collect();
        for (rename, to) in self.former_names.iter_mut().zip(later_names.into_iter().chain([self.name.clone()])) {
            rename.to = to;
        }
        for step in self.renames.chunk_by(|a, b| a.version == b.version) {
            let (mut sources, mut targets) = (HashSet::new(), HashSet::new());
            if let Some(rename) =
                step.iter().find(|rename| !sources.insert(&rename.from) || !targets.insert(&rename.to))
            {
                fail!(Conflict, "version {} renames {:?} or {:?} twice", rename.version, rename.from, rename.to);
            }
        }
        Ok(())
    }

    /// Today's name for a field or member that `version` knew as `name`.
    ///
    /// If a rename gave that name to something else, the value is set aside as `name@version`, which matches nothing.
    pub fn follow(&self, name: &str, version: u32) -> Str {
        if version == TypeTag::UNLISTED && self.names().any(|current| **current == *name) {
            return name.into();
        }
        self.follow_until(name, version, u32::MAX)
    }

    /// As `follow`, but to the name that it had in version `until`.
    pub fn follow_until<'a>(&'a self, mut name: &'a str, version: u32, until: u32) -> Str {
        let steps = self.renames.chunk_by(|a, b| a.version == b.version);
        for step in steps.filter(|step| version < step[0].version && step[0].version <= until) {
            if let Some(rename) = step.iter().find(|rename| *rename.from == *name) {
                name = &rename.to;
            } else if version != TypeTag::UNLISTED && step.iter().any(|rename| *rename.to == *name) {
                return format!("{name}@{}", step[0].version - 1).into();
            }
        }
        name.into()
    }
}
