//! The three-way merge of a types file. Both branches' histories are kept, under the versions that their files carry.

use std::collections::BTreeSet;

use super::names::UNSET;
use super::{Conflict, ConflictKind, Side, Three};
use crate::base::{CollectTree, OrderBy, Str};
use crate::schema::{Attributes, Body, Conversion, EnumMember, FieldDef, Kind, Rename, TypeDef};

struct Merge<'a> {
    /// Which side to take in the conflict with this index.
    choose: &'a dyn Fn(usize) -> Side,
    conflicts: Vec<Conflict>,
    /// The name of the type that is being merged.
    current: Str,
}

pub fn merge_types(
    [base, ours, theirs]: [&[TypeDef]; 3],
    choose: &dyn Fn(usize) -> Side,
) -> (Vec<TypeDef>, Vec<Conflict>) {
    let mut merge = Merge { choose, conflicts: Vec::new(), current: Str::default() };
    let base_name = |def: &TypeDef| {
        let is_earlier = |old: &&TypeDef| name_at(def, old.version) == old.name && first_name(def) == first_name(old);
        base.iter().find(is_earlier).map(|old| old.name.clone())
    };
    let rows = line_up(Three { base, ours, theirs }, |def| &def.name, [&base_name, &base_name]);
    let mut renamed = Vec::new();
    let mut merged: Vec<TypeDef> = Vec::new();
    for row in rows {
        let Some(def) = merge.definition(row) else { continue };
        renamed.extend(row.all().into_iter().flatten().map(|side| (side.name.clone(), def.name.clone())));
        merged.push(def);
    }
    // One side may have added a field of a type that the other has renamed.
    let names: BTreeSet<Str> = merged.iter().map(|def| def.name.clone()).collect_tree();
    for field in merged.iter_mut().flat_map(TypeDef::fields_mut) {
        let gone = field.kind.type_name().filter(|name| !names.contains(*name));
        if let Some((_, name)) = renamed.iter().find(|(old, _)| Some(old) == gone) {
            field.kind = field.kind.with_type_name(name);
        }
    }
    (merged, merge.conflicts)
}

fn name_at(def: &TypeDef, version: u32) -> Str {
    def.former_names.iter().find(|rename| version < rename.version).map_or(&def.name, |rename| &rename.from).clone()
}

fn first_name(def: &TypeDef) -> Str {
    name_at(def, 0)
}

type BaseName<'a, T> = &'a dyn Fn(&T) -> Option<Str>;

/// The three versions of each item, in our order and then theirs. `base_names` give, for ours and for theirs, the name
/// that an item had in the base.
fn line_up<'a, T>(
    sides: Three<&'a [T]>,
    name: impl Fn(&T) -> &Str,
    base_names: [BaseName<T>; 2],
) -> Vec<Three<Option<&'a T>>> {
    // Each row goes by its name in the base, or else by its new name.
    let mut rows: Vec<(_, Three<Option<&T>>)> = Vec::new();
    for (is_ours, items, base_name) in [(true, sides.ours, base_names[0]), (false, sides.theirs, base_names[1])] {
        for item in items {
            let old = base_name(item);
            let base = sides.base.iter().find(|it| Some(name(it)) == old.as_ref());
            let key = (base.is_some(), old.unwrap_or_else(|| name(item).clone()));
            match rows.iter_mut().find(|(known, _)| !is_ours && *known == key) {
                Some((_, row)) => row.theirs = Some(item),
                None if is_ours => rows.push((key, Three { base, ours: Some(item), theirs: None })),
                None => rows.push((key, Three { base, ours: None, theirs: Some(item) })),
            }
        }
    }
    rows.into_iter().map(|(_, row)| row).collect()
}

impl Merge<'_> {
    /// The side that changed it; if both did, the one that is chosen for the conflict.
    fn pick<T: PartialEq + Copy>(&mut self, what: &str, sides: Three<T>, text: impl Fn(T) -> String) -> T {
        sides.pick().unwrap_or_else(|| match self.conflict(ConflictKind::Value, what, sides.map(text)) {
            Side::Ours => sides.ours,
            Side::Theirs => sides.theirs,
        })
    }

    fn conflict(&mut self, kind: ConflictKind, what: &str, values: Three<String>) -> Side {
        let field = Some(what.to_owned()).filter(|what| !what.is_empty());
        self.conflicts.push(Conflict::new(kind, self.current.to_string(), field, values));
        (self.choose)(self.conflicts.len() - 1)
    }

    /// For an item that a side lacks. One that was deleted there and changed here stays, unless the deletion is chosen.
    fn one_sided<'t, T>(
        &mut self,
        what: &str,
        row: Three<Option<&'t T>>,
        same: impl Fn(&T, &T) -> bool,
    ) -> Option<&'t T> {
        let (kept, Some(base)) = (row.ours.or(row.theirs)?, row.base) else { return row.ours.or(row.theirs) };
        if same(kept, base) {
            return None;
        }
        let mut values = row.map(|side| if side.is_some() { "changed it" } else { "deleted" }.to_owned());
        values.base = "present".into();
        match self.conflict(ConflictKind::Value, what, values) {
            Side::Ours => row.ours,
            Side::Theirs => row.theirs,
        }
    }

    fn definition(&mut self, row: Three<Option<&TypeDef>>) -> Option<TypeDef> {
        self.current = row.ours.or(row.theirs)?.name.clone();
        let (Some(ours), Some(theirs)) = (row.ours, row.theirs) else {
            return self.one_sided("", row, |a, b| a == b).cloned();
        };
        if let Some(def) = row.pick() {
            return def.cloned();
        }
        let empty = TypeDef { version: 1, ..TypeDef::of_fields(&ours.name, Vec::new()) };
        let sides = Three { base: row.base.unwrap_or(&empty), ours, theirs };
        let is_enum = |def: &TypeDef| matches!(def.body, Body::Enum { .. });
        if is_enum(ours) != is_enum(theirs) {
            let text = |def: &TypeDef| if is_enum(def) { "an enum" } else { "a struct" }.to_owned();
            let side = self.conflict(ConflictKind::Value, "", sides.map(text));
            return Some(if side == Side::Ours { ours } else { theirs }.clone());
        }
        let name = self.pick("(name)", sides.map(|def| &def.name), ToString::to_string).clone();
        let mut merged = TypeDef { version: ours.version.max(theirs.version), ..TypeDef::of_fields(&name, Vec::new()) };
        merged.former_names = (if name == ours.name { ours } else { theirs }).former_names.clone();
        merged.attributes = self.attributes("", sides.map(|def| Some(&def.attributes)));
        merged.body = self.body(sides);
        self.history(sides, &mut merged);
        Some(merged)
    }

    fn body(&mut self, sides: Three<&TypeDef>) -> Body {
        let base_name = |side: &TypeDef, name: &Str| {
            sides.base.names().find(|old| side.follow(old, sides.base.version) == *name).cloned()
        };
        if let Body::Enum { base: ours, .. } = &sides.ours.body {
            let kinds = sides.map(|def| if let Body::Enum { base, .. } = &def.body { base } else { ours });
            let base = self.pick("(kind)", kinds, Kind::to_string).clone();
            let [ours, theirs] =
                [sides.ours, sides.theirs].map(|side| move |it: &EnumMember| base_name(side, &it.name));
            let rows = line_up(sides.map(TypeDef::members), |member| &member.name, [&ours, &theirs]);
            return Body::Enum { base, members: rows.into_iter().filter_map(|row| self.member(row)).collect() };
        }
        let [ours, theirs] = [sides.ours, sides.theirs].map(|side| move |it: &FieldDef| base_name(side, &it.name));
        let rows = line_up(sides.map(TypeDef::fields), |field| &field.name, [&ours, &theirs]);
        let rows: Vec<_> = rows.into_iter().filter_map(|row| Some((row, self.field(row)?))).collect();

        // A side's layout holds if it has just these fields. Otherwise only the merged code knows the layout.
        let layout = |def: &TypeDef, of: for<'f> fn(&Three<Option<&'f FieldDef>>) -> Option<&'f FieldDef>| {
            let Body::Struct { size, align, fields } = &def.body else { return None };
            let is_alike = |own: &&FieldDef, merged: &FieldDef| own.kind == merged.kind;
            let offsets = rows.iter().map(|(row, merged)| Some(of(row).filter(|own| is_alike(own, merged))?.offset));
            Some((*size, *align, offsets.collect::<Option<Vec<_>>>().filter(|it| it.len() == fields.len())?))
        };
        let layouts = Three {
            base: layout(sides.base, |it| it.base),
            ours: layout(sides.ours, |it| it.ours),
            theirs: layout(sides.theirs, |it| it.theirs),
        };
        let layout =
            layouts.as_ref().pick().and_then(Option::as_ref).or(layouts.ours.as_ref()).or(layouts.theirs.as_ref());
        let (size, align, offsets) = layout.cloned().unwrap_or((0, 0, vec![0; rows.len()]));
        let fields = rows.into_iter().zip(offsets).map(|((_, field), offset)| FieldDef { offset, ..field }).collect();
        Body::Struct { size, align, fields }
    }

    fn field(&mut self, row: Three<Option<&FieldDef>>) -> Option<FieldDef> {
        let name = row.base.or(row.ours).or(row.theirs)?.name.clone();
        let Some(ours) = row.theirs.and(row.ours) else {
            let same = |a: &FieldDef, b: &FieldDef| FieldDef { offset: b.offset, ..a.clone() } == *b;
            return self.one_sided(&name, row, same).cloned();
        };
        let text = |value: Option<String>| value.unwrap_or(UNSET.into());
        let names = row.map(|field| field.map(|it| &it.name));
        let kinds = row.map(|field| field.map(|it| (&it.kind, it.transient)));
        let defaults = row.map(|field| field.and_then(|it| it.default.as_ref()));
        let (kind, transient) =
            self.pick(&format!("{name} (kind)"), kinds, |it| text(it.map(|(kind, _)| kind.to_string())))?;
        Some(FieldDef {
            name: self.pick(&format!("{name} (name)"), names, |it| text(it.map(ToString::to_string)))?.clone(),
            kind: kind.clone(),
            offset: ours.offset,
            transient,
            default: self.pick(&format!("{name} (default)"), defaults, |it| text(it.map(ToString::to_string))).cloned(),
            attributes: self.attributes(&format!("{name} "), row.map(|field| field.map(|it| &it.attributes))),
        })
    }

    /// Each attribute merges alone. `owner` is how a conflict's name begins.
    fn attributes(&mut self, owner: &str, sides: Three<Option<&Attributes>>) -> Attributes {
        let names: BTreeSet<&Str> = sides.all().into_iter().flatten().flat_map(Attributes::keys).collect_tree();
        let mut merged = Attributes::new();
        for name in names {
            let values = sides.map(|attributes| attributes.and_then(|it| it.get(name)));
            let value =
                self.pick(&format!("{owner}({name})"), values, |it| it.map_or(UNSET.into(), ToString::to_string));
            merged.extend(value.map(|value| (name.clone(), value.clone())));
        }
        merged
    }

    fn member(&mut self, row: Three<Option<&EnumMember>>) -> Option<EnumMember> {
        let name = row.base.or(row.ours).or(row.theirs)?.name.clone();
        if row.ours.is_none() || row.theirs.is_none() {
            return self.one_sided(&name, row, |a, b| a.name == b.name).cloned();
        }
        let text = |value: Option<String>| value.unwrap_or(UNSET.into());
        let (names, values) = (row.map(|it| it.map(|it| &it.name)), row.map(|it| it.map(|it| it.value)));
        Some(EnumMember {
            name: self.pick(&format!("{name} (name)"), names, |it| text(it.map(ToString::to_string)))?.clone(),
            value: self.pick(&format!("{name} (value)"), values, |it| text(it.map(|it| it.to_string())))?,
        })
    }

    fn history(&mut self, sides: Three<&TypeDef>, merged: &mut TypeDef) {
        let Three { base, ours, theirs } = sides;
        let mut renames: Vec<Rename> = ours.renames.clone();
        for rename in theirs.renames.iter().filter(|it| !ours.renames.contains(it) && !base.renames.contains(it)) {
            let is_repeat =
                |own: &Rename| !base.renames.contains(own) && (&own.from, &own.to) == (&rename.from, &rename.to);
            if !ours.renames.iter().any(is_repeat) {
                renames.push(rename.clone());
            }
        }
        // Where the sides gave one field two names, values move on from the name that lost.
        let is_rival = |a: &Rename, b: &Rename| {
            a.from == b.from && a.to != b.to && !base.renames.contains(a) && !base.renames.contains(b)
        };
        let leads_to_a_field = |rename: &Rename| {
            let side = if ours.renames.contains(rename) { ours } else { theirs };
            merged.names().any(|name| *name == side.follow(&rename.to, rename.version))
        };
        let mut repairs = Vec::new();
        for lost in renames.iter().filter(|rename| !leads_to_a_field(rename)) {
            if let Some(winner) = renames.iter().find(|other| is_rival(lost, other) && leads_to_a_field(other)) {
                repairs.push((lost.clone(), winner.to.clone()));
            }
        }
        let version = merged.version;
        for (lost, winner) in repairs {
            renames.retain(|rename| *rename != lost);
            merged.version = version + 1;
            merged.conversions.push(Conversion::new(version + 1, &lost.to, &winner));
        }
        renames.order();
        merged.renames = renames;

        let is_new = |it: &&Conversion| !base.conversions.contains(it);
        let mut conversions = ours.conversions.clone();
        for new in theirs.conversions.iter().filter(is_new) {
            match ours.conversions.iter().filter(is_new).find(|own| own.rule.from == new.rule.from) {
                Some(own) if own.rule == new.rule => {}
                Some(own) => {
                    let values = Three { base: UNSET.into(), ours: own.rule.to_string(), theirs: new.rule.to_string() };
                    if self.conflict(ConflictKind::History, &new.rule.from, values) == Side::Theirs {
                        conversions.retain(|kept| kept != own);
                        conversions.push(new.clone());
                    }
                }
                None => conversions.push(new.clone()),
            }
        }
        conversions.order_by_key(|conversion| conversion.version);
        merged.conversions.splice(..0, conversions);
        self.report_names_used_again(sides, merged);
    }

    /// A file tells that it has missed a rename only by the old name, which is no proof if another field has it now.
    fn report_names_used_again(&mut self, sides: Three<&TypeDef>, merged: &TypeDef) {
        for (own, other, is_ours) in [(sides.ours, sides.theirs, true), (sides.theirs, sides.ours, false)] {
            let is_unseen = |rename: &&Rename| !other.renames.contains(rename) && rename.version <= other.version;
            for Rename { from, to, version } in own.renames.iter().filter(is_unseen) {
                if *version > sides.base.version
                    && own.names().any(|name| name == from)
                    && merged.names().any(|it| it == from)
                {
                    let renamed = format!("renamed it to {to} in version {version}, and used its name again");
                    let raised = format!("also has a version {version}, whose files would not follow that");
                    let (ours, theirs) = if is_ours { (renamed, raised) } else { (raised, renamed) };
                    self.conflict(ConflictKind::History, from, Three { base: UNSET.into(), ours, theirs });
                }
            }
        }
    }
}
