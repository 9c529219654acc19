//! Conversions: changes to a struct that a rename cannot express. Two branches may give one version number to
//! different changes, so a tag names each conversion that its value has been through by a stamp.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::{Kind, Schema, Segment, Type, TypeDef, TypeTag, Value};
use crate::base::{OrderBy, Result, Str, fail};

#[derive(Clone, Debug, PartialEq)]
pub struct Conversion {
    /// The version that made it. Zero means the one being defined.
    pub version: u32,
    pub rule: Rule,
    /// The versions that the types on the way to `to` had then, so that their later changes reach the value too.
    pub uses: BTreeMap<Str, u32>,
}

/// What becomes of the values at or below one path.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub from: Str,
    pub to: Str,
    /// The type of the component on the same object that `to` is a path in, if it is not this one.
    pub component: Option<Str>,
    pub scale: f64,
    pub offset: f64,
    /// New values by the text of old ones. Others stay as they are.
    pub map: BTreeMap<Str, Value>,
    /// The name of the host's converter.
    pub callback: Option<Str>,
}

/// Why a value is held under a name that matches no field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    ForCallback,
    /// It is converted, and only its collection can find the other component.
    ForMove,
}

impl Conversion {
    /// A plain move.
    pub fn new(version: u32, from: &str, to: &str) -> Self {
        Self { version, rule: Rule::new(from, to), uses: BTreeMap::new() }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} to {:?}", self.from, self.to)?;
        self.component.iter().try_for_each(|component| write!(out, " of {component}"))?;
        match &self.callback {
            Some(callback) => write!(out, " by {callback:?}"),
            None if self.scales() => write!(out, ", times {} plus {}", self.scale, self.offset),
            None if self.map.is_empty() => Ok(()),
            None => write!(out, " by {}", Value::map(self.map.clone())),
        }
    }
}

impl Waiting {
    pub(super) fn name(self, stamp: &str) -> Str {
        format!("{}{stamp}", self.prefix()).into()
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::ForCallback => "@convert-",
            Self::ForMove => "@move-",
        }
    }

    /// Whether a path, or a message that quotes one, has such a name in it.
    pub fn is_in(self, text: &str) -> bool {
        text.contains(self.prefix())
    }
}

impl Rule {
    pub fn new(from: &str, to: &str) -> Self {
        let (component, map, callback) = Default::default();
        Self { from: from.into(), to: to.into(), component, scale: 1.0, offset: 0.0, map, callback }
    }

    pub fn scales(&self) -> bool {
        (self.scale, self.offset) != (1.0, 0.0)
    }

    pub(super) fn check(&self) -> Result<()> {
        for path in [&self.from, &self.to] {
            let segments = Segment::parse_all(path)?;
            let is_plain = |name: &Str| !name.contains(|c: char| c.is_control() || ".[]#:@$\"".contains(c));
            if matches!(segments.first(), Some(Segment::Index(_)))
                || segments.iter().any(|segment| matches!(segment, Segment::Name(name) if !is_plain(name)))
                || segments.iter().any(|segment| matches!(segment, Segment::Index(at) if *at > LARGEST_INDEX))
            {
                fail!(InvalidArgument, "{path:?} is not the path of a field, such as fov, lens.fov or sides[0]");
            }
        }
        if (self.from.is_empty() || self.to.is_empty()) && self.callback.is_none() {
            fail!(InvalidArgument, "only a callback can take or give the whole struct");
        }
        if !self.scale.is_finite() || !self.offset.is_finite() {
            fail!(InvalidArgument, "its scale and offset must be finite");
        }
        let methods = [self.scales(), !self.map.is_empty(), self.callback.is_some()];
        match methods.into_iter().filter(|is_given| *is_given).count() {
            0 if self.from == self.to && self.component.is_none() => fail!(InvalidArgument, "it changes nothing"),
            0 | 1 => Ok(()),
            _ => fail!(InvalidArgument, "it can have a scale and offset, a map or a callback, but only one of them"),
        }
    }

    /// Scales each number in a value.
    pub(super) fn scaled(&self, value: &Value) -> Value {
        match *value {
            Value::Int(whole) => Value::Float(whole as f64 * self.scale + self.offset),
            Value::Float(number) => Value::Float(number * self.scale + self.offset),
            _ => value.map_children(&mut |child| self.scaled(child)),
        }
    }

    /// The text that a stamp is the checksum of. It is part of the file format.
    fn spelling(&self) -> String {
        let Self { from, to, scale, offset, .. } = self;
        let [component, callback] = [&self.component, &self.callback].map(|name| name.as_deref().unwrap_or_default());
        let (map, scale, offset) = (Value::Map(Arc::new(self.map.clone())), scale.to_bits(), offset.to_bits());
        format!("{from}\n{to}\n{component}\n{scale:016x}\n{offset:016x}\n{map}\n{callback}")
    }
}

/// The largest index that a conversion may name, since an array grows to hold it.
pub const LARGEST_INDEX: usize = 65_535;

impl TypeDef {
    /// The stamp of each conversion. It leaves out the version, which two processes may count differently.
    pub fn stamps(&self) -> Vec<Str> {
        let stamp = |(at, Conversion { rule, .. }): (usize, &Conversion)| {
            self.stamp(rule, self.conversions[..at].iter().filter(|earlier| earlier.rule == *rule).count())
        };
        self.conversions.iter().enumerate().map(stamp).collect()
    }

    fn stamp(&self, rule: &Rule, repeat: usize) -> Str {
        let first_name = self.former_names.first().map_or(&self.name, |rename| &rename.from);
        let text = format!("{first_name}\n{}\n{repeat}", rule.spelling());
        format!("{:08x}", crc32fast::hash(text.as_bytes())).into()
    }

    /// The stamps of its plain moves, made the other way. Files have those from a merge in which two names for one
    /// field conflicted, before the conflict was settled for the other name.
    fn opposite_stamps(&self) -> impl Iterator<Item = Str> {
        let moves = self.conversions.iter().map(|it| &it.rule).filter(|rule| **rule == Rule::new(&rule.from, &rule.to));
        moves.map(|rule| self.stamp(&Rule::new(&rule.to, &rule.from), 0))
    }

    /// Whether this version has several changes. They may come from two branches, and a file may have had only some.
    pub fn shares_version(&self, version: u32) -> bool {
        self.dates().filter(|date| *date == version).count() > 1
    }

    /// Whether the field that a conversion starts from is gone, so that a value under its name must be an old one.
    pub(super) fn has_given_up(&self, rule: &Rule) -> bool {
        let head = rule.from.split(['.', '[']).next().unwrap_or_default();
        !head.is_empty() && self.names().all(|name| **name != *head)
    }

    /// Dates the new conversions, and puts them after the `earlier` ones that they do not repeat.
    pub(super) fn complete_conversions(&mut self, earlier: &[Conversion]) -> Result<()> {
        let mut all = earlier.to_vec();
        for mut conversion in std::mem::take(&mut self.conversions) {
            if conversion.version == 0 {
                conversion.version = self.version;
            }
            let Conversion { version, rule, .. } = &conversion;
            if !(2..=self.version).contains(version) {
                let (from, newest) = (&rule.from, self.version);
                fail!(InvalidArgument, "the conversion of {from:?} is dated {version}; it must be from 2 to {newest}");
            }
            if !all.iter().any(|known| (&known.version, &known.rule) == (version, rule)) {
                all.push(conversion);
            }
        }
        all.order_by_key(|conversion| conversion.version);
        self.conversions = all;
        Ok(())
    }
}

impl Schema {
    pub fn moves_between_components(&self) -> bool {
        self.types().iter().flat_map(|ty| &ty.def.conversions).any(|conversion| conversion.rule.component.is_some())
    }

    /// Whether a value has been through a conversion that its type does not list, as after a cherry-pick or a revert.
    pub fn lacks_conversion_of(&self, tag: &TypeTag) -> bool {
        let is_known = |stamp: &Str| {
            self.types().iter().any(|ty| ty.stamps.contains(stamp) || ty.def.opposite_stamps().any(|it| it == *stamp))
        };
        self.find_stored(&tag.name, tag.version)
            .is_some_and(|ty| *ty.tag != *tag && !tag.converted.iter().all(is_known))
    }

    /// The types that a conversion's value lands in or passes on its way there, with today's versions.
    pub(super) fn uses_of(&self, holder: &Type, rule: &Rule) -> BTreeMap<Str, u32> {
        let other = rule.component.as_ref().map(|name| self.find(name));
        let (Some(holder), mut uses) = (other.map_or(Some(holder), |it| it.map(Arc::as_ref)), BTreeMap::new()) else {
            return BTreeMap::new();
        };
        uses.extend(other.flatten().map(|ty| (ty.name().clone(), ty.def.version)));
        let head = rule.to.split(['.', '[']).next().unwrap_or_default();
        let fields = holder.def.fields().iter().filter(|field| head.is_empty() || *field.name == *head);
        for inner in fields.filter_map(|field| self.find(field.kind.type_name()?)) {
            uses.insert(inner.name().clone(), inner.def.version);
            uses.extend(inner.tag.uses.clone());
        }
        uses
    }

    /// The terms that the result of a conversion of `holder` is written in. `ty` is the type that it lands in.
    pub fn terms_after(&self, holder: &Type, at: usize, ty: &Type) -> Arc<TypeTag> {
        let Conversion { version, uses, .. } = &holder.def.conversions[at];
        let mut tag = TypeTag { uses: uses.clone(), ..TypeTag::new(ty.name().clone(), ty.def.version) };
        for (name, version) in uses {
            let Some(used) = self.find_stored(name, *version) else { continue };
            let is_past = |it: &Conversion| it.version <= *version && !used.def.has_given_up(&it.rule);
            let past = used.def.conversions.iter().zip(&used.stamps).filter(|(conversion, _)| is_past(conversion));
            tag.converted.extend(past.map(|(_, stamp)| stamp.clone()));
            if used.index == ty.index {
                (tag.name, tag.version) = (name.clone(), *version);
            }
        }
        if ty.index == holder.index {
            let former = holder.def.former_names.iter().find(|rename| *version < rename.version);
            (tag.name, tag.version) = (former.map_or(holder.name(), |rename| &rename.from).clone(), *version);
            tag.converted.extend(holder.stamps[..=at].iter().cloned());
        }
        Arc::new(tag)
    }

    /// The conversion that a path, or a message that quotes one, is held back for: its type, and its place there.
    pub fn awaited_by(&self, text: &str, waiting: Waiting) -> Option<(&Arc<Type>, usize)> {
        let (_, stamp) = text.split_once(waiting.prefix())?;
        self.types().iter().find_map(|ty| Some((ty, ty.stamps.iter().position(|own| stamp.starts_with(&**own))?)))
    }

    /// Why a value under this name or path takes no effect, if a conversion holds it back.
    pub fn why_waiting(&self, path: &str) -> Option<String> {
        let rule = |waiting| self.awaited_by(path, waiting).map(|(ty, at)| &ty.def.conversions[at].rule);
        if let Some(Rule { from, callback: Some(callback), .. }) = rule(Waiting::ForCallback) {
            return Some(format!("its {from:?} needs the host's converter {callback:?}"));
        }
        let Rule { from, component: Some(component), .. } = rule(Waiting::ForMove)? else { return None };
        Some(format!("its {from:?} waits to move to a {component:?} component"))
    }

    /// A scaled number as a field of this kind would store it.
    pub fn fitted(&self, kind: &Kind, value: &Value) -> Value {
        match (kind, value) {
            (Kind::Int { .. }, Value::Float(number)) if number.abs() < 1e19 => Value::Int(number.round() as i128),
            (Kind::F32, Value::Float(number)) if (*number as f32).is_finite() => Value::from_f32(*number as f32),
            (_, Value::Typed(typed)) => value.map_children(&mut |inner| self.fitted(&typed.kind, inner)),
            (_, Value::Map(entries)) => Value::map(entries.iter().map(|(name, entry)| {
                let field = self.struct_of(kind).and_then(|ty| ty.field(name).ok());
                (name.clone(), self.fitted(field.map_or(&Kind::Any, |(field, _)| &field.kind), entry))
            })),
            _ => value.map_children(&mut |item| self.fitted(kind.indexed().unwrap_or(&Kind::Any), item)),
        }
    }
}
