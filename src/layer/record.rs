use std::cmp::Ordering;
use std::sync::Arc;

use uuid::Uuid;

use super::{FieldKey, Fields, ObjectField};
use crate::base::{Attribute, Str, Transform};
use crate::identity::{Id, IdMap, PrefabKey, PrefabRef};
use crate::schema::{Reference, TypeTag};

/// The parent of a collection's roots. Only a member that has left its instance names it; an own root has no parent.
pub const TOP: Id = Id::own(Uuid::nil());

/// Some attributes set on an ID. An own thing and an override on a member are both this.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// Whether the record makes the thing exist. Otherwise it overrides something that a prefab brings.
    pub own: bool,
    /// Set for a component.
    pub ty: Option<Arc<TypeTag>>,
    pub instance: Option<Arc<Instance>>,
    /// The name that the target had when the record was written, for people and for placeholders.
    pub label: Option<Str>,
    pub name: Option<Str>,
    pub visible: Option<bool>,
    pub translation: Option<Floats<3>>,
    pub rotation: Option<Floats<4>>,
    pub scale: Option<Floats<3>>,
    /// For a component, its object.
    pub parent: Option<Reference>,
    /// Whether that parent may lie outside the member's instance.
    pub leaves: bool,
    pub position: Option<Position>,
    /// The inherited siblings around the position's anchor, and the anchor, as they were when it was set.
    pub neighbours: Option<Arc<Vec<Uuid>>>,
    pub removed: bool,
    pub do_not_save: bool,
    pub fields: Fields,
}

/// `Eq` lets two `Arc`s of the same one compare equal without a look at its pins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub prefab: PrefabRef,
    pub ids: IdMap,
}

/// Compared as they would be saved: NaN equals itself, and the two zeros differ.
#[derive(Clone, Copy, Debug)]
pub struct Floats<const N: usize>(pub [f32; N]);

impl<const N: usize> PartialEq for Floats<N> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(a, b)| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()))
    }
}

/// A place among siblings. Anchors are inherited siblings, so the order holds when a prefab changes its own; ranks
/// order whatever shares an anchor, so placing one thing rewrites no other.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub anchor: Anchor,
    pub rank: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Anchor {
    Start,
    /// The UUID of a sibling in the prefab.
    After(Uuid),
    End,
}

impl Default for Position {
    fn default() -> Self {
        Self { anchor: Anchor::End, rank: 0.0 }
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        self.anchor.cmp(&other.anchor).then(self.rank.total_cmp(&other.rank))
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Position {}

/// The smallest thing that a record can set, and so the unit of overriding, applying and merging.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Attr {
    Name,
    Visible,
    Translation,
    Rotation,
    Scale,
    Parent,
    Position,
    Removed,
    Field(FieldKey),
}

impl Attr {
    pub const PLAIN: [Attr; 8] = [
        Attr::Name,
        Attr::Visible,
        Attr::Translation,
        Attr::Rotation,
        Attr::Scale,
        Attr::Parent,
        Attr::Position,
        Attr::Removed,
    ];

    pub fn attribute(&self) -> Attribute {
        match self {
            Attr::Name => Attribute::Name,
            Attr::Visible => Attribute::Visible,
            Attr::Translation => Attribute::Translation,
            Attr::Rotation => Attribute::Rotation,
            Attr::Scale => Attribute::Scale,
            Attr::Parent => Attribute::Parent,
            Attr::Position => Attribute::Position,
            Attr::Removed => Attribute::Removed,
            Attr::Field(_) => Attribute::Field,
        }
    }

    pub fn path(&self) -> String {
        match self {
            Attr::Field(key) => key.to_string(),
            _ => String::new(),
        }
    }

    /// Whether it says where an instance root stands, and not what it is.
    pub fn places_a_root(&self) -> bool {
        match self {
            Attr::Field(key) => matches!(ObjectField::of(key), Some(ObjectField::Axis(..))),
            _ => *self != Attr::Visible,
        }
    }
}

impl Record {
    /// The `weight` of a record with no name, pins or fields.
    pub const LEAST_WEIGHT: usize = 256;

    pub fn own_object(name: &str) -> Self {
        Self { own: true, name: Some(name.into()), ..Self::default() }
    }

    pub fn parent_id(&self) -> Option<Id> {
        self.parent.as_ref().map(|parent| parent.id)
    }

    /// Drops what means nothing beside the rest, so that an edit which clears a parent or a position need not.
    pub fn tidy(&mut self) {
        self.parent.take_if(|parent| self.own && parent.id == TOP);
        self.leaves &= !self.own && self.parent.is_some();
        let follows = |among: &[Uuid]| match self.position {
            Some(Position { anchor: Anchor::After(it), .. }) => among.contains(&it),
            _ => false,
        };
        if self.neighbours.as_ref().is_some_and(|among| !follows(among)) {
            self.neighbours = None;
        }
    }

    pub fn set_transform(&mut self, transform: &Transform) {
        self.translation = Some(Floats(transform.translation));
        self.rotation = Some(Floats(transform.rotation));
        self.scale = Some(Floats(transform.scale));
    }

    /// The transform that results where the record sets only some of it.
    pub fn transform_over(&self, inherited: Transform) -> Transform {
        let mut transform = Transform {
            translation: self.translation.map_or(inherited.translation, |floats| floats.0),
            rotation: self.rotation.map_or(inherited.rotation, |floats| floats.0),
            scale: self.scale.map_or(inherited.scale, |floats| floats.0),
        };
        for (attr, axis, value) in self.axes() {
            *if attr == Attr::Scale { &mut transform.scale[axis] } else { &mut transform.translation[axis] } = value;
        }
        transform
    }

    pub fn has(&self, attr: &Attr) -> bool {
        !self.agrees(&Record::default(), attr)
    }

    pub fn attrs(&self) -> impl Iterator<Item = Attr> {
        let fields = self.fields.iter().map(|(key, _)| Attr::Field(key.clone()));
        Attr::PLAIN.into_iter().filter(|attr| self.has(attr)).chain(fields)
    }

    /// Whether it is an override with nothing left in it.
    pub fn says_nothing(&self) -> bool {
        !self.own && self.attrs().next().is_none()
    }

    pub fn agrees(&self, other: &Record, attr: &Attr) -> bool {
        match attr {
            Attr::Name => self.name == other.name,
            Attr::Visible => self.visible == other.visible,
            Attr::Translation => self.translation == other.translation,
            Attr::Rotation => self.rotation == other.rotation,
            Attr::Scale => self.scale == other.scale,
            Attr::Parent => self.parent == other.parent && (self.leaves == other.leaves || self.parent.is_none()),
            Attr::Position => {
                self.position == other.position && (self.neighbours == other.neighbours || self.position.is_none())
            }
            Attr::Removed => self.removed == other.removed,
            Attr::Field(key) => self.fields.get(key) == other.fields.get(key),
        }
    }

    /// Sets the attribute as `other` has it, or clears it if `other` does not set it.
    pub fn copy(&mut self, other: &Record, attr: &Attr) {
        match attr {
            Attr::Name => self.name = other.name.clone(),
            Attr::Visible => self.visible = other.visible,
            Attr::Translation => self.translation = other.translation,
            Attr::Rotation => self.rotation = other.rotation,
            Attr::Scale => self.scale = other.scale,
            Attr::Parent => (self.parent, self.leaves) = (other.parent.clone(), other.leaves),
            Attr::Position => (self.position, self.neighbours) = (other.position, other.neighbours.clone()),
            Attr::Removed => self.removed = other.removed,
            Attr::Field(key) => self.fields.put(key.clone(), other.fields.get(key).cloned()),
        }
    }

    pub fn clear(&mut self, attr: &Attr) {
        self.copy(&Record::default(), attr);
    }

    /// Roughly how much memory it holds. The limit on bytes counts this, so no size here depends on the platform.
    pub fn weight(&self) -> usize {
        const PIN_OR_KEY: usize = 48;
        let pins = self.instance.as_ref().map_or(0, |instance| PIN_OR_KEY * instance.ids.pinned_results().count());
        let fields: usize = self.fields.iter().map(|(_, value)| PIN_OR_KEY + value.weight()).sum();
        Self::LEAST_WEIGHT + self.name.as_ref().map_or(0, |name| name.len()) + pins + fields
    }

    /// The prefabs that its fields name: the field, the UUID, and the key if it has a sound one.
    pub fn named_prefabs(&self) -> Vec<(&FieldKey, Uuid, Option<PrefabKey>)> {
        let mut named = Vec::new();
        for (field, value) in self.fields.iter() {
            value.visit_prefabs(&mut |id, key| named.push((field, id, key.and_then(|key| key.parse().ok()))));
        }
        named
    }

    /// Visits what its fields refer to, and the parent that it overrides.
    pub fn visit_targets(&self, visit: &mut dyn FnMut(Id)) {
        if let Some(parent) = self.parent_id().filter(|parent| !self.own && *parent != TOP) {
            visit(parent);
        }
        for (_, value) in self.fields.iter() {
            value.visit_references(&mut |reference| visit(reference.id));
        }
    }

    /// A copy with its parent and references under other IDs.
    pub fn renamed(&self, mut rename: impl FnMut(Id) -> Id) -> Record {
        // Compiled once, for all its callers.
        self.renamed_by(&mut rename)
    }

    fn renamed_by(&self, rename: &mut dyn FnMut(Id) -> Id) -> Record {
        let mut reference = |old: &Reference| {
            let id = rename(old.id);
            Reference { id, label: old.label.clone().filter(|_| id.is_member()) }
        };
        let parent = self.parent.as_ref().map(|old| if old.id == TOP { old.clone() } else { reference(old) });
        let fields = self.fields.map_values(&mut |value| value.map_references(&mut |old| Some(reference(old))));
        Record { parent, fields, ..self.clone() }
    }
}
