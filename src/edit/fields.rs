//! Writing the values of components and objects, and capturing runtime writes.

use smallvec::SmallVec;

use super::{Editor, read_field};
use crate::base::pool::Slot;
use crate::base::{CollectTree, Result, Transform, fail};
use crate::collection::LeafWrite;
use crate::collection::{Aspect, Changes, Collection, Handle, Loc};
use crate::layer::{Attr, Floats, Forced, Holder, Part, Record, Struct, identified, identify};
use crate::schema::{
    Decoder, Kind, Leaf, LeafIndex, Reference, Schema, Segment, TRANSFORM, Type, Update, VISIBLE, Value,
};

/// Reads the host's bytes, whose references must be null or name something in the collection.
fn decode<T>(schema: &Schema, collection: &Collection, read: impl FnOnce(&Decoder) -> Result<T>) -> Result<T> {
    let references = |handle| collection.thing(handle).map(|target| Some(collection.reference(target)));
    read(&Decoder { schema, references: &references, sparse: true })
}

fn decode_leaf(schema: &Schema, collection: &Collection, leaf: &Leaf, row: &[u8]) -> Result<Value> {
    let value = decode(schema, collection, |decoder| decoder.read(&leaf.kind, &row[leaf.range.clone()]));
    value.map_err(|error| error.within(format_args!("field {:?}", leaf.path)))
}

/// The leaves in which `bytes` differ from what a getter would return.
fn changed_leaves<'t>(collection: &Collection, loc: Loc, ty: &'t Type, bytes: &[u8]) -> Vec<(LeafIndex, &'t Leaf)> {
    let raw = collection.raw_bytes(loc, ty);
    let mut shown = raw.to_vec();
    collection.clear_absent(&mut shown, &ty.references);
    let differs = |leaf: &Leaf, from: &[u8]| bytes[leaf.range.clone()] != from[leaf.range.clone()];
    ty.leaves.iter_enumerated().filter(|(_, leaf)| differs(leaf, &shown) && differs(leaf, raw)).collect()
}

fn write_leaves(
    schema: &Schema,
    collection: &mut Collection,
    loc: Loc,
    ty: &Type,
    leaves: &[(LeafIndex, &Leaf)],
    row: &[u8],
) -> Result<()> {
    let write =
        |(index, leaf): &(LeafIndex, &Leaf)| LeafWrite { loc, ty, leaf: *index, bytes: &row[leaf.range.clone()] };
    collection.write_runtime(schema, &leaves.iter().map(write).collect::<SmallVec<[_; 4]>>())
}

/// As `Editor::set_struct`, but a runtime write.
pub fn set_struct_at_runtime(
    schema: &Schema,
    collection: &mut Collection,
    loc: Loc,
    ty: &Type,
    bytes: &[u8],
) -> Result<()> {
    let changed = changed_leaves(collection, loc, ty, bytes);
    for (_, leaf) in &changed {
        let is_always_valid = leaf.kind.float_count().is_some() || matches!(leaf.kind, Kind::F32 | Kind::F64);
        if !leaf.transient && !is_always_valid {
            decode_leaf(schema, collection, leaf, bytes)?;
        }
    }
    write_leaves(schema, collection, loc, ty, &changed, bytes)
}

/// Sets a leaf of `pf.Transform` or `pf.Visible` from its bytes.
fn set_object_leaf(record: &mut Record, aspect: Aspect, bytes: &[u8]) {
    match aspect {
        Aspect::TRANSLATION => record.translation = Some(Floats(bytemuck::pod_read_unaligned(bytes))),
        Aspect::ROTATION => record.rotation = Some(Floats(bytemuck::pod_read_unaligned(bytes))),
        Aspect::Transform(_) => record.scale = Some(Floats(bytemuck::pod_read_unaligned(bytes))),
        _ => record.visible = Some(bytes[0] != 0),
    }
    match aspect {
        Aspect::TRANSLATION => record.clear_axes(&Attr::Translation),
        Aspect::SCALE => record.clear_axes(&Attr::Scale),
        _ => {}
    }
}

/// The field of a struct that a path into it leads to: a leaf, or a struct around some.
pub fn part_at(schema: &Schema, kind: &Kind, holder: Holder, value: &Value, path: &[Segment]) -> Option<Part> {
    let (ty, mut text) = (Struct::of(schema, kind, value).filter(|_| !path.is_empty())?.ty, String::new());
    for segment in path {
        if ty.leaf(&text).is_none() {
            segment.append_to(&mut text);
        }
    }
    Some(Part { holder, path: text.into() })
}

impl Editor<'_> {
    /// Reads the host's bytes, whose references must be null or name something in the collection.
    pub fn decode<T>(&self, read: impl FnOnce(&Decoder) -> Result<T>) -> Result<T> {
        decode(self.schema, self.collection, read)
    }

    /// Reads live bytes, where a reference may have outlived its target.
    fn decode_live(&self, kind: &Kind, bytes: &[u8]) -> Result<Value> {
        let references = |handle| Ok(self.collection.find(handle).map(|target| self.collection.reference(target)));
        Decoder { schema: self.schema, references: &references, sparse: true }.read(kind, bytes)
    }

    /// Makes a value from JSON storable: its references are UUIDs, and its instanced structs have no versions yet.
    pub fn admit(&mut self, value: &Value) -> Value {
        let value = value.map_references(&mut |target| {
            let found = self.collection.locate_uuid(self.collection.uuid_of(target.id));
            Some(found.map_or_else(|| Reference::from(target.id), |loc| self.collection.reference(loc)))
        });
        self.schema.migrate_value(None, &Kind::Any, &value)
    }

    /// What an update of a list or bag records even if it changes nothing. `path` starts inside the leaf.
    fn forced_by(&self, kind: &Kind, current: &Value, path: &[Segment], update: &Update) -> Forced {
        let element = |at: usize| if let Value::List(items) = current { items.get(at) } else { None };
        let (holder, value) = match (path.first(), update) {
            (None, Update::Set(..)) => return Forced { everything: true, ..Forced::default() },
            (None, Update::Move { from, .. }) => {
                return Forced { moved: element(*from).into_iter().map(|it| it.0).collect_tree(), ..Forced::default() };
            }
            (Some(Segment::Name(name)), _) => (Some(Holder::Entry(name.clone())), current.get(name)),
            (Some(Segment::Index(at)), _) => element(*at).map(|(id, value)| (Holder::Element(*id), value)).unzip(),
            _ => (None, None),
        };
        let (mut forced, kind) = (Forced::default(), kind.indexed().unwrap_or(&Kind::Any));
        let part = holder.clone().zip(value).filter(|_| self.prefabs.has_fine_overrides());
        match (part.and_then(|(holder, value)| part_at(self.schema, kind, holder, value, &path[1..])), holder) {
            (Some(part), _) => forced.parts.push(part.into()),
            (None, Some(Holder::Entry(name))) => _ = forced.entries.insert(name),
            (None, Some(Holder::Element(id))) => _ = forced.elements.insert(id),
            (None, None) => {}
        }
        forced
    }

    pub(super) fn record_leaf(
        &self,
        changes: &mut Changes,
        loc: Loc,
        ty: &Type,
        index: LeafIndex,
        mut value: Value,
        forced: &Forced,
    ) {
        let (leaf, resolver) = (&ty.leaves[index], self.collection.resolver(self.schema));
        let key_of = |id| self.prefabs.key_of(id).map(|key| key.as_str().into());
        value = self.schema.with_keys(&leaf.kind, value, &|| resolver.value(loc, index), &key_of);
        if let (Kind::List(_), Value::Array(items)) = (&leaf.kind, &value) {
            value = identify(
                &resolver.value(loc, index),
                &items.iter().collect::<Vec<_>>(),
                self.prefabs.has_fine_overrides(),
                || self.fresh_uuid(),
            );
        }
        let (inherited, is_fine) = (resolver.inherited(loc, index), self.prefabs.has_fine_overrides());
        // An own component with no default elements has nothing to hide.
        let may_inherit = !loc.is_root() || inherited.elements().is_some_and(|elements| !elements.is_empty());
        let forced = Forced { is_fine, is_exact: is_fine && forced.everything && may_inherit, ..forced.clone() };
        changes.edit_at(self.collection, loc).fields.record(self.schema, leaf, &inherited, &value, &forced);
        changes.touch(self.collection.id(loc), Aspect::Leaf(index));
    }

    /// Edits what a path names. It is recorded even if the value stays the same.
    pub fn update(&mut self, component: Loc, path: &str, update: &Update) -> Result<()> {
        let (schema, mut changes) = (self.schema, Changes::default());
        if let Some(path) = self.collection.object_path(schema, component, path)? {
            return self.update_object(component, path, update);
        }
        let ty = self.collection.known_type(schema, component)?;
        let target = schema.target(ty, path)?;
        let everything = Forced { everything: true, ..Forced::default() };
        let Some(index) = target.leaf else {
            let (value, mut leaves) = (schema.updated(&target.kind, &Value::Null, &[], update)?, Vec::new());
            ty.spread(&target.path, &value, &mut leaves);
            for (index, value) in leaves {
                self.record_leaf(&mut changes, component, ty, index, value, &everything);
            }
            return self.commit(changes);
        };
        if ty.leaves[index].transient {
            fail!(WrongType, "{path:?} is transient, so it can only be set from bytes, as a whole");
        }
        if self.update_unit((component, index), &ty.leaves[index], &target.rest, update)? {
            return Ok(());
        }
        let current = self.collection.resolver(schema).value(component, index);
        let value = schema.updated(&target.kind, &current, &target.rest, update)?;
        schema.inspect(&target.kind, &value)?;
        let axis = target.rest.first().and_then(|segment| segment.axis_of(&target.kind));
        if let Some((axis, numbers)) = axis.zip(value.elements()).filter(|_| !component.is_root()) {
            let fields = &mut changes.edit_at(self.collection, component).fields;
            fields.record_axis(schema, &ty.leaves[index], axis as u16, numbers[axis]);
            changes.touch(self.collection.id(component), Aspect::Leaf(index));
            return self.commit(changes);
        }
        let forced = self.forced_by(&target.kind, &current, &target.rest, update);
        self.record_leaf(&mut changes, component, ty, index, value, &forced);
        let earlier = self.inverses.len();
        self.commit(changes)?;
        // With more than one commit, values have moved to other components.
        if matches!(ty.leaves[index].kind, Kind::List(_) | Kind::Bag) && self.inverses.len() <= earlier + 1 {
            let is_list = matches!(ty.leaves[index].kind, Kind::List(_));
            let elements = is_list.then(|| identified(&self.collection.resolver(schema).value(component, index)));
            let is_chained = target.rest.is_empty() && matches!(update, Update::Insert(..));
            self.collection.note_recent_leaf(schema, component, index, elements.unwrap_or_default(), is_chained);
        }
        Ok(())
    }

    /// Sets what a path names from the host's bytes of that kind.
    pub fn set_bytes(&mut self, component: Loc, path: &str, kind: &Kind, bytes: &[u8]) -> Result<()> {
        let schema = self.schema;
        if self.collection.is_component(component) {
            let ty = self.collection.known_type(schema, component)?;
            let target = schema.target(ty, path)?;
            let is_whole = target.rest.is_empty() && target.kind == *kind;
            if let Some(leaf) = target.leaf.filter(|leaf| ty.leaves[*leaf].transient && is_whole) {
                return self.collection.write_runtime(schema, &[LeafWrite { loc: component, ty, leaf, bytes }]);
            }
        }
        let is_instanced =
            || read_field(schema, self.collection, component, path).is_ok_and(|part| part.kind == Kind::Any);
        let update = match schema.struct_of(kind).is_some() && is_instanced() {
            true => Update::Set(None, self.decode(|decoder| decoder.read_instance(kind, bytes))?),
            false => Update::Set(Some(kind.clone()), self.decode(|decoder| decoder.read(kind, bytes))?),
        };
        self.update(component, path, &update)
    }

    /// Writes a whole struct, `pf.Transform` included, and records the fields that changed.
    pub fn set_struct(&mut self, loc: Loc, ty: &Type, bytes: &[u8]) -> Result<()> {
        let (transient, stored): (Vec<_>, Vec<_>) =
            changed_leaves(self.collection, loc, ty, bytes).into_iter().partition(|(_, leaf)| leaf.transient);
        let mut changes = Changes::default();
        for (index, leaf) in stored {
            match ty.index {
                TRANSFORM | VISIBLE => self.record_object_leaf(
                    &mut changes,
                    loc,
                    Aspect::of_leaf(ty.index, index),
                    &bytes[leaf.range.clone()],
                ),
                _ => {
                    let value = decode_leaf(self.schema, self.collection, leaf, bytes)?;
                    self.record_leaf(&mut changes, loc, ty, index, value, &Forced::default());
                }
            }
        }
        self.commit(changes)?;
        write_leaves(self.schema, self.collection, loc, ty, &transient, bytes)
    }

    pub(super) fn record_object_leaf(&self, changes: &mut Changes, object: Loc, aspect: Aspect, bytes: &[u8]) {
        set_object_leaf(changes.edit_at(self.collection, object), aspect, bytes);
        changes.touch(self.collection.id(object), aspect);
    }

    /// Sets visibility, translation, rotation or scale. It is recorded even if the value stays the same.
    pub fn set_object_aspect(&mut self, object: Loc, aspect: Aspect, bytes: &[u8]) -> Result<()> {
        let mut changes = Changes::default();
        self.record_object_leaf(&mut changes, object, aspect, bytes);
        self.commit(changes)
    }

    pub fn set_transform(&mut self, object: Loc, transform: &Transform) -> Result<()> {
        self.set_struct(object, &self.schema.types()[TRANSFORM], bytemuck::bytes_of(transform))
    }

    /// Turns the runtime writes to one object and its components, or to everything, into edits.
    pub fn capture(&mut self, object: Option<Loc>) -> Result<()> {
        let changes = self.captured(object)?;
        self.commit(changes)
    }

    pub fn captured(&self, object: Option<Loc>) -> Result<Changes> {
        let (collection, mut writes, mut changes) = (&*self.collection, Vec::new(), Changes::default());
        let chosen: Option<Vec<Loc>> =
            object.map(|object| collection.components(object).into_iter().chain([object]).collect());
        let mut slots: Vec<Slot> =
            chosen.clone().unwrap_or_else(|| collection.owners().collect()).iter().map(|loc| loc.slot).collect();
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            collection.find_runtime_writes(self.schema, slot, &mut writes);
        }
        let wanted = |handle: Handle| {
            collection.find(handle).filter(|loc| chosen.as_ref().is_none_or(|chosen| chosen.contains(loc)))
        };
        for (loc, write) in writes.iter().filter_map(|write| Some((wanted(write.handle)?, write))) {
            let ty = &self.schema.types()[write.ty];
            for (index, leaf) in ty.stored_leaves() {
                let (live, resolved) = (&write.live[leaf.range.clone()], &write.resolved[leaf.range.clone()]);
                if live != resolved && write.ty <= VISIBLE {
                    self.record_object_leaf(&mut changes, loc, Aspect::of_leaf(write.ty, index), live);
                } else if live != resolved {
                    let value = self.decode_live(&leaf.kind, live);
                    let value = value.map_err(|error| {
                        error.within(format_args!("{} field {:?}", collection.describe(loc), leaf.path))
                    })?;
                    if self.decode_live(&leaf.kind, resolved).ok().as_ref() != Some(&value) {
                        self.record_leaf(&mut changes, loc, ty, index, value, &Forced::default());
                    }
                }
            }
        }
        Ok(changes)
    }
}
