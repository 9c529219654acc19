//! Migration for types that have conversions. A struct's stored values are taken apart into pieces, each a path and a
//! value. At each struct on the way down, the pieces go through the conversions that they have missed, and then follow
//! the renames.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Drive, Kind, Rule, Schema, Segment, Type, TypeTag, Value, Waiting};
use crate::base::{CollectTree, OrderBy, Str, grouped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The whole of what its path names.
    Whole,
    /// One element of a list, or one entry of a bag.
    Item,
    /// The place or the removal of an element. It goes along, and is never converted.
    Marker,
    /// The link from a parameter to what its path names.
    Drive,
}

impl Role {
    fn holds_a_value(self) -> bool {
        matches!(self, Role::Whole | Role::Item)
    }
}

#[derive(Clone)]
pub struct Piece {
    /// Which of the caller's values it comes from.
    pub source: usize,
    pub role: Role,
    pub value: Value,
    /// The part of its path that is in today's terms. In the end that is all of it.
    pub path: Vec<Segment>,
    /// Set in the end if the last segment is an index into a leaf: the kind of that leaf.
    pub indexed: Option<Kind>,
    pub is_converted: bool,
    /// Whether it was held back, so that a value which has been set since outranks it.
    pub is_late: bool,
    /// The rest of its path, last segment first, each with the terms that it is written in.
    rest: Vec<(Segment, Arc<TypeTag>)>,
    value_terms: Arc<TypeTag>,
    is_scaled: bool,
    /// The elements of its value that conversions have read, and whether each went elsewhere.
    taken: BTreeMap<usize, bool>,
}

impl Piece {
    pub fn new(source: usize, role: Role, path: Vec<Segment>, value: Value, tag: &Arc<TypeTag>) -> Self {
        Self {
            source,
            role,
            value,
            path: Vec::new(),
            indexed: None,
            is_converted: false,
            is_late: false,
            rest: path.into_iter().rev().map(|segment| (segment, tag.clone())).collect(),
            value_terms: tag.clone(),
            is_scaled: false,
            taken: BTreeMap::new(),
        }
    }

    /// Where two pieces end at one place, the higher rank stands.
    pub fn rank(&self) -> u8 {
        if self.is_late { 0 } else { 1 + u8::from(self.is_converted) }
    }

    fn put_before(&mut self, path: &[Segment], terms: &Arc<TypeTag>) {
        self.rest.extend(path.iter().rev().map(|segment| (segment.clone(), terms.clone())));
    }

    fn part(&self, segment: Segment, value: &Value) -> Piece {
        let mut rest = vec![(segment, self.value_terms.clone())];
        rest.extend_from_slice(&self.rest);
        let (path, value_terms, taken) = (self.path.clone(), self.value_terms.clone(), BTreeMap::new());
        Piece { rest, value: value.clone(), path, indexed: None, value_terms, taken, ..*self }
    }

    /// One piece for each field or element of its value. `None` if it has neither.
    fn parts(&self) -> Option<Vec<Piece>> {
        match &self.value {
            _ if self.role != Role::Whole => None,
            Value::Map(entries) => {
                Some(entries.iter().map(|(name, entry)| self.part(Segment::Name(name.clone()), entry)).collect())
            }
            Value::Array(items) => {
                Some(items.iter().enumerate().map(|(at, item)| self.part(Segment::Index(at), item)).collect())
            }
            _ => None,
        }
    }

    fn head(&self) -> Option<(&Str, &Arc<TypeTag>)> {
        if let (Segment::Name(name), terms) = self.rest.last()? { Some((name, terms)) } else { None }
    }
}

impl Schema {
    /// Whether values of `ty` in these terms may have a conversion ahead of them.
    pub fn has_conversions_for(&self, tag: &TypeTag, ty: &Type) -> bool {
        ty.has_callbacks || !ty.tag.converted.is_subset(&tag.converted)
    }

    /// The pieces of a struct in today's terms. Each ends at a leaf, at an element of one, or where no field is.
    pub fn migrate_pieces(&self, ty: &Type, pieces: Vec<Piece>) -> Vec<Piece> {
        let mut done = Vec::new();
        self.migrate_below(Some(&Kind::Named(ty.name().clone())), pieces, &mut done);
        done
    }

    /// As `migrate_pieces`, for a struct that is stored as one value.
    pub(super) fn migrate_struct(&self, tag: &TypeTag, ty: &Type, value: &Value) -> Value {
        let whole = Piece::new(0, Role::Whole, Vec::new(), value.clone(), &Arc::new(tag.clone()));
        let (mut pieces, kind) = (self.migrate_pieces(ty, vec![whole]), Kind::Named(ty.name().clone()));
        pieces.order_by_key(|piece| (piece.path.len(), piece.rank()));
        let empty = Value::Map(Arc::default());
        pieces.iter().fold(empty, |whole, piece| self.with_part(&kind, whole, &piece.path, &piece.value))
    }

    /// `whole` with the value at a path replaced. What is missing on the way starts as its default.
    pub fn with_part(&self, kind: &Kind, whole: Value, path: &[Segment], part: &Value) -> Value {
        match (path, whole) {
            ([], _) => part.clone(),
            ([Segment::Name(name), rest @ ..], whole) => {
                let mut entries = if let Value::Map(map) = whole { Arc::unwrap_or_clone(map) } else { BTreeMap::new() };
                let field = self.struct_of(kind).and_then(|ty| Some(ty.field(name).ok()?.0));
                let kind = field.map_or(&Kind::Any, |field| &field.kind);
                let default = || field.filter(|_| !self.is_flattened(kind)).and_then(|field| field.default.clone());
                let inner = entries.remove(name).or_else(default).unwrap_or_else(|| self.zero(kind));
                entries.insert(name.clone(), self.with_part(kind, inner, rest, part));
                Value::Map(Arc::new(entries))
            }
            ([Segment::Index(at), rest @ ..], whole) => {
                let kind = kind.indexed().unwrap_or(&Kind::Any);
                let mut items: Vec<Value> = whole.elements().into_iter().flatten().cloned().collect();
                items.resize(items.len().max(at + 1), self.zero(kind));
                items[*at] = self.with_part(kind, std::mem::take(&mut items[*at]), rest, part);
                Value::Array(items.into())
            }
        }
    }

    /// `pieces` have one path so far, which leads to something of this kind, or with `None` to no field.
    fn migrate_below(&self, kind: Option<&Kind>, pieces: Vec<Piece>, done: &mut Vec<Piece>) {
        let Some(kind) = kind.filter(|kind| self.is_flattened(kind)) else {
            return done.extend(pieces.into_iter().map(|piece| self.finished(kind, piece)));
        };
        let spread = |pieces: Vec<Piece>| -> Vec<Piece> {
            let parts = |piece: Piece| piece.rest.is_empty().then(|| piece.parts()).flatten().unwrap_or(vec![piece]);
            pieces.into_iter().flat_map(parts).collect()
        };
        let (holder, mut pieces) = (self.struct_of(kind), spread(pieces));
        if let Some(holder) = holder {
            for at in 0..holder.stamps.len() {
                pieces = spread(self.convert(holder, at, pieces));
            }
            pieces.retain(|piece| !is_used_up(piece));
            self.rename_heads(holder, &mut pieces);
        }
        let mut by_head = Vec::new();
        for mut piece in pieces {
            match piece.rest.pop() {
                Some((head, _)) => {
                    piece.path.push(head.clone());
                    by_head.push((head, piece));
                }
                None => done.push(piece),
            }
        }
        for (head, group) in grouped(by_head) {
            let inner = match (&head, kind) {
                (Segment::Name(name), _) => holder.and_then(|holder| Some(&holder.field(name).ok()?.0.kind)),
                (Segment::Index(at), Kind::Fixed(element, length)) if *at < *length as usize => Some(&**element),
                (Segment::Index(_), _) => None,
            };
            self.migrate_below(inner, group, done);
        }
    }

    fn finished(&self, leaf: Option<&Kind>, mut piece: Piece) -> Piece {
        let element = leaf.and_then(Kind::indexed);
        let kind = match (&piece.rest[..], piece.role) {
            ([], Role::Whole) => leaf,
            ([], Role::Item) => element,
            ([(Segment::Index(_), _)], Role::Whole) if element.is_some() => {
                piece.indexed = leaf.cloned();
                element
            }
            _ => None,
        };
        let kind = kind.unwrap_or(&Kind::Any);
        piece.path.extend(piece.rest.drain(..).rev().map(|(segment, _)| segment));
        piece.value = self.migrate_value(Some(&piece.value_terms), kind, &piece.value);
        if piece.is_scaled {
            piece.value = self.fitted(kind, &piece.value);
        }
        piece
    }

    fn rename_heads(&self, holder: &Type, pieces: &mut [Piece]) {
        let dated = |(name, terms): (&Str, &Arc<TypeTag>)| {
            let version = self.written_version(Some(terms), holder);
            (holder.def.follow(name, version), version)
        };
        let set: BTreeSet<Str> = pieces.iter().filter_map(Piece::head).map(|head| dated(head).0).collect_tree();
        for piece in pieces {
            let Some((name, version)) = piece.head().map(dated) else { continue };
            let name = holder.guess(name, version, |name| set.contains(name));
            if let Some((head, _)) = piece.rest.last_mut() {
                *head = Segment::Name(name);
            }
        }
    }

    fn is_due(&self, holder: &Type, at: usize, terms: &TypeTag) -> bool {
        let (conversion, written) = (&holder.def.conversions[at], self.written_version(Some(terms), holder));
        let may_predate = written < conversion.version || holder.def.shares_version(conversion.version);
        !terms.converted.contains(&holder.stamps[at])
            && (holder.def.has_given_up(&conversion.rule) || (written != TypeTag::UNLISTED && may_predate))
    }

    /// Whether a stored field is the one that a conversion knew as `from`.
    fn is_source(&self, holder: &Type, at: usize, from: &Str, (name, terms): (&Str, &Arc<TypeTag>)) -> bool {
        let (def, conversion) = (&holder.def, &holder.def.conversions[at]);
        let written = self.written_version(Some(terms), holder);
        // A rename in the conversion's own version may have come before it.
        let follows_rename = conversion.rule.from == conversion.rule.to || def.has_given_up(&conversion.rule);
        let starts = [Some((name, written)), holder.missed_rename(name).map(|rename| (&rename.to, rename.version))];
        // Another branch may have renamed the field in the meantime.
        let is_renamed =
            written >= conversion.version && def.follow_until(from, conversion.version - 1, written) == *name;
        is_renamed
            || starts.into_iter().flatten().any(|(name, since)| {
                def.follow_until(name, since, conversion.version - 1) == *from
                    || (follows_rename && def.follow_until(name, since, conversion.version) == *from)
            })
    }

    /// Puts the pieces of a struct through one of its conversions.
    fn convert(&self, holder: &Type, at: usize, pieces: Vec<Piece>) -> Vec<Piece> {
        let (rule, held_back) = (&holder.def.conversions[at].rule, Waiting::ForCallback.name(&holder.stamps[at]));
        let [from, to] = [&rule.from, &rule.to].map(|path| Segment::parse_all(path).unwrap_or_default());
        let (mut sources, mut others) = (Vec::new(), Vec::new());
        for mut piece in pieces {
            match (piece.head(), from.first()) {
                (Some((name, _)), _) if *name == held_back => {
                    piece.rest.pop();
                    sources.push(Piece { is_late: true, ..piece });
                }
                (Some((name, terms)), _) if name.starts_with('@') || !self.is_due(holder, at, terms) => {
                    others.push(piece)
                }
                (Some(_), None) => sources.push(piece),
                (Some(head), Some(Segment::Name(name))) if self.is_source(holder, at, name, head) => {
                    select(piece, &from, rule.from != rule.to, &mut sources, &mut others)
                }
                _ => others.push(piece),
            }
        }
        if sources.is_empty() {
            return others;
        }
        let terms = self.terms_after(holder, at, holder);
        let destination = match (self.transform(holder, rule, &terms, &mut sources), &rule.component) {
            (None, _) => vec![Segment::Name(held_back)],
            (Some(()), Some(_)) => vec![Segment::Name(Waiting::ForMove.name(&holder.stamps[at]))],
            (Some(()), None) => to,
        };
        for mut piece in sources {
            piece.put_before(&destination, &terms);
            others.push(Piece { is_converted: true, ..piece });
        }
        others
    }

    /// Changes the values. `None`, with nothing changed, if the host's converter is missing or declines.
    fn transform(&self, holder: &Type, rule: &Rule, terms: &Arc<TypeTag>, pieces: &mut Vec<Piece>) -> Option<()> {
        if let Some(callback) = &rule.callback {
            let mut joined = self.joined(pieces);
            for piece in joined.iter_mut().filter(|piece| piece.role.holds_a_value() && piece.rest.is_empty()) {
                (piece.value, piece.value_terms) = (self.ask_host(callback, &piece.value)?, terms.clone());
            }
            *pieces = joined;
            return Some(());
        }
        for piece in pieces.iter_mut().filter(|piece| piece.role == Role::Drive) {
            piece.value = Drive::of(&piece.value).map_or(Value::Null, |drive| drive.through(rule).to_value());
        }
        let kind = [&rule.from, &rule.to].into_iter().find_map(|path| self.target(holder, path).ok()).map(|it| it.kind);
        for piece in pieces.iter_mut().filter(|piece| piece.role.holds_a_value()) {
            if rule.scales() {
                (piece.value, piece.is_scaled) = (rule.scaled(&piece.value), true);
            } else if !rule.map.is_empty() {
                // Members may have been renamed since, so both sides are compared, and left, in today's names.
                let kind = kind.as_ref().map_or(&Kind::Any, Kind::innermost);
                let today = |terms: &TypeTag, value: &Value| self.migrate_value(Some(terms), kind, value);
                let map =
                    rule.map.iter().map(|(old, new)| (today(terms, &Value::Text(old.clone())), today(terms, new)));
                let map: Vec<(Value, Value)> = map.collect();
                piece.value = mapped(&piece.value, &|value| {
                    let value = today(&piece.value_terms, value);
                    let text = if value.as_text().is_some() { value.clone() } else { Value::text(value.to_string()) };
                    map.iter().find(|(old, _)| *old == text).map_or(value, |(_, new)| new.clone())
                });
                piece.value_terms = holder.tag.clone();
            }
        }
        Some(())
    }

    /// A converter sees the fields of a struct together, as one value.
    fn joined(&self, pieces: &[Piece]) -> Vec<Piece> {
        let (fields, mut joined): (Vec<Piece>, Vec<Piece>) =
            pieces.iter().cloned().partition(|piece| piece.role == Role::Whole);
        let value = fields.iter().fold(Value::Null, |whole, piece| {
            let path: Vec<Segment> = piece.rest.iter().rev().map(|(segment, _)| segment.clone()).collect();
            self.with_part(&Kind::Any, whole, &path, &piece.value)
        });
        joined.extend(fields.into_iter().next().map(|first| Piece { value, rest: Vec::new(), ..first }));
        joined
    }
}

fn mapped(value: &Value, map: &impl Fn(&Value) -> Value) -> Value {
    if let Value::Array(_) = value { value.map_children(&mut |item| mapped(item, map)) } else { map(value) }
}

/// Sorts a piece whose first segment stands for that of `from` into what lies at or below `from`, without that path,
/// and the rest. An array is one value, so an element is copied out of it.
fn select(mut piece: Piece, from: &[Segment], moves: bool, sources: &mut Vec<Piece>, others: &mut Vec<Piece>) {
    let length = piece.rest.len();
    if !piece.rest.iter().rev().zip(from).skip(1).all(|((own, _), wanted)| own == wanted) {
        return others.push(piece);
    }
    match (from.get(length), &piece.value, piece.role) {
        (None, ..) => {
            piece.rest.truncate(length - from.len());
            sources.push(piece);
        }
        (Some(Segment::Name(_)), Value::Map(_), Role::Whole) => {
            for part in piece.parts().unwrap_or_default() {
                select(part, from, moves, sources, others);
            }
        }
        (Some(Segment::Index(at)), Value::Array(items), Role::Whole)
            if *at < items.len() && !piece.taken.contains_key(at) =>
        {
            select(piece.part(Segment::Index(*at), &items[*at]), from, moves, sources, others);
            piece.taken.insert(*at, moves);
            others.push(piece);
        }
        _ => others.push(piece),
    }
}

/// Whether every element of its array has moved elsewhere.
fn is_used_up(piece: &Piece) -> bool {
    let moved = piece.taken.values().filter(|has_moved| **has_moved).count();
    moved > 0 && matches!(&piece.value, Value::Array(items) if items.len() == moved)
}
