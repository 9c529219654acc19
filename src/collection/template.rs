//! A prefab, flattened so that an instance is a few block copies and one pass over its references.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use uuid::Uuid;

use super::blocks::MOST_MEMBERS;
use crate::base::{Result, Str, Transform, fail};
use crate::identity::Id;
use crate::schema::heap::Held;
use crate::schema::{Encoder, Schema, TRANSFORM, Type, TypeTag, VISIBLE, Value, read_handle};

#[derive(Clone, Default)]
pub struct Template {
    pub shape: Arc<Shape>,
    /// For each member, its name; for a component, that of its type.
    pub names: Vec<Str>,
    /// For each component, the value of each leaf. References name members by their UUID in the prefab.
    pub values: Vec<Arc<[Value]>>,
    pub parts: Vec<Part>,
    /// The members and leaves that hold references behind a heap handle, which each instance must encode for itself.
    pub deep: BTreeSet<(u32, usize)>,
    held: HashMap<(u32, usize), Vec<Held>>,
}

/// What an edit of a value leaves as it is.
#[derive(Default)]
pub struct Shape {
    /// `None` for the one-member templates of own things and placeholders.
    pub prefab: Option<Uuid>,
    pub numbering: u64,
    /// Depth first, the root at index zero, and each object's components before its children.
    pub members: Vec<Member>,
    pub objects: usize,
    /// Whether a prefab inside it is missing, so that it has members that nobody can list.
    pub incomplete: bool,
    by_uuid: HashMap<Uuid, u32>,
    by_number: Vec<u32>,
}

pub struct Member {
    pub uuid: Uuid,
    /// Its part of a handle, which stays the same while the prefab changes.
    pub number: u32,
    pub parent: u32,
    /// The index after its last descendant.
    pub end: u32,
    /// The root of its innermost instance, which it cannot leave.
    pub scope: u32,
    /// Set for a component.
    pub tag: Option<Arc<TypeTag>>,
    /// Which part holds its row; `None` if its type is unknown. An object has the same row in the first two parts.
    pub part: Option<u32>,
    pub row: u32,
}

/// The rows of one type.
#[derive(Clone)]
pub struct Part {
    pub ty: usize,
    pub stride: usize,
    pub members: Vec<u32>,
    pub bytes: Vec<u8>,
    /// The offset of each reference that is not null, and the number of its target. Sorted.
    pub references: Vec<(usize, u32)>,
}

/// Gives each UUID that a prefab has ever held a number of its own.
pub struct Numbering {
    id: u64,
    numbers: HashMap<Uuid, u32>,
}

impl Numbering {
    pub fn new(root: Uuid) -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(1);
        Self { id: ISSUED.fetch_add(1, Ordering::Relaxed), numbers: HashMap::from([(root, 0)]) }
    }

    pub fn known(&self) -> impl Iterator<Item = Uuid> {
        self.numbers.keys().copied()
    }

    pub fn check_room(&self, more: usize) -> Result<()> {
        if self.numbers.len() + more > MOST_MEMBERS {
            fail!(
                Limit,
                "a prefab can hold {MOST_MEMBERS} objects and components, counting those it has lost since it was loaded"
            );
        }
        Ok(())
    }

    fn number(&mut self, uuid: Uuid) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(uuid).or_insert(next)
    }
}

impl Shape {
    pub fn index_of(&self, uuid: Uuid) -> Option<u32> {
        self.by_uuid.get(&uuid).copied()
    }

    pub fn index_of_number(&self, number: u32) -> Option<u32> {
        self.by_number.get(number as usize).copied().filter(|index| *index != u32::MAX)
    }

    /// The component or child object of the same parent that comes just before a member other than the root.
    pub fn previous(&self, index: u32) -> Option<&Member> {
        let parent = self.members[index as usize].parent;
        let climb = std::iter::successors(Some(index - 1), |above| Some(self.members[*above as usize].parent));
        let mut earlier = climb.take_while(|above| *above != parent).map(|above| &self.members[above as usize]);
        earlier.find(|member| member.parent == parent)
    }

    /// The components and child objects of a member, in order.
    pub fn below(&self, index: u32) -> impl Iterator<Item = u32> {
        let end = self.members[index as usize].end;
        let within = move |child: u32| (child < end).then_some(child);
        std::iter::successors(within(index + 1), move |child| within(self.members[*child as usize].end))
    }
}

impl Template {
    /// The template of an own object, or of a placeholder.
    pub fn bare_object(schema: &Schema) -> Self {
        let mut builder = TemplateBuilder::new(schema, None);
        builder.add_object(Uuid::nil(), 0, 0, "".into(), &Transform::IDENTITY, true);
        builder.finish(&mut Numbering { id: 0, numbers: HashMap::new() })
    }

    /// The template of an own component: the defaults of its type.
    pub fn bare_component(schema: &Schema, tag: &Arc<TypeTag>) -> Self {
        let mut builder = TemplateBuilder::new(schema, None);
        let defaults = schema.component(&tag.name).map(|ty| ty.defaults.clone()).unwrap_or_default();
        builder.add_component(Uuid::nil(), 0, tag, defaults);
        builder.finish(&mut Numbering { id: 0, numbers: HashMap::new() })
    }

    pub fn row(&self, part: usize, index: u32) -> &[u8] {
        let part = &self.parts[part];
        &part.bytes[self.shape.members[index as usize].row as usize * part.stride..][..part.stride]
    }

    pub fn row_mut(&mut self, part: usize, index: u32) -> &mut [u8] {
        let part = &mut self.parts[part];
        &mut part.bytes[self.shape.members[index as usize].row as usize * part.stride..][..part.stride]
    }

    pub fn set_value(&mut self, schema: &Schema, index: u32, leaf: usize, value: Value) {
        Arc::make_mut(&mut self.values[index as usize])[leaf] = value;
        self.encode(schema, index, leaf);
    }

    fn encode(&mut self, schema: &Schema, index: u32, leaf_index: usize) {
        let (shape, key) = (&*self.shape, (index, leaf_index));
        let member = &shape.members[index as usize];
        let Some(part) = member.part.map(|part| &mut self.parts[part as usize]) else { return };
        let leaf = &schema.types()[part.ty].leaves[leaf_index];
        let start = member.row as usize * part.stride + leaf.range.start;
        let out = &mut part.bytes[start..][..leaf.range.len()];

        let bound = Cell::new(false);
        let number_plus_one = |id: &Id| {
            let target = shape.index_of(id.owner).map(|target| u64::from(shape.members[target as usize].number) + 1);
            bound.set(bound.get() || target.is_some());
            target.unwrap_or(0)
        };
        let mut encoder = Encoder::new(schema, &number_plus_one);
        if encoder.write(&leaf.kind, &self.values[index as usize][leaf_index], out).is_err() {
            out.fill(0);
        }

        let mut offsets = Vec::new();
        schema.reference_offsets(&leaf.kind, 0, &mut offsets);
        let targets =
            offsets.iter().filter_map(|at| Some((start + at, read_handle(&out[*at..]).checked_sub(1)? as u32)));
        let place = |offset| part.references.partition_point(|(at, _)| *at < offset);
        let replaced = place(start)..place(start + leaf.range.len());
        part.references.splice(replaced, targets);
        _ = if bound.get() && offsets.is_empty() { self.deep.insert(key) } else { self.deep.remove(&key) };
        _ = if encoder.held.is_empty() { self.held.remove(&key) } else { self.held.insert(key, encoder.held) };
    }
}

/// Takes members in the order that `Shape::members` has them.
pub struct TemplateBuilder<'a> {
    schema: &'a Schema,
    shape: Shape,
    names: Vec<Str>,
    values: Vec<Arc<[Value]>>,
    parts: Vec<Part>,
    no_values: Arc<[Value]>,
}

impl<'a> TemplateBuilder<'a> {
    pub fn new(schema: &'a Schema, prefab: Option<Uuid>) -> Self {
        let (names, values, parts, no_values) = Default::default();
        Self { schema, shape: Shape { prefab, ..Shape::default() }, names, values, parts, no_values }
    }

    pub fn add_object(
        &mut self,
        uuid: Uuid,
        parent: u32,
        scope: u32,
        name: Str,
        transform: &Transform,
        visible: bool,
    ) -> u32 {
        let types = self.schema.types();
        let (part, row) = self.add_row(&types[TRANSFORM], bytemuck::bytes_of(transform));
        self.add_row(&types[VISIBLE], &[u8::from(visible)]);
        self.shape.objects += 1;
        let member = Member { uuid, number: 0, parent, end: 0, scope, tag: None, part: Some(part), row };
        self.add(member, name, self.no_values.clone())
    }

    pub fn add_component(&mut self, uuid: Uuid, object: u32, tag: &Arc<TypeTag>, values: Arc<[Value]>) -> u32 {
        let (part, row) = self.schema.component(&tag.name).ok().map(|ty| self.add_row(ty, &[])).unzip();
        let member = Member {
            uuid,
            number: 0,
            parent: object,
            end: 0,
            scope: 0,
            tag: Some(tag.clone()),
            part,
            row: row.unwrap_or(0),
        };
        self.add(member, tag.name.clone(), values)
    }

    pub fn mark_incomplete(&mut self) {
        self.shape.incomplete = true;
    }

    fn add_row(&mut self, ty: &Type, bytes: &[u8]) -> (u32, u32) {
        let index = self.parts.iter().position(|part| part.ty == ty.index).unwrap_or_else(|| {
            self.parts.push(Part {
                ty: ty.index,
                stride: ty.size,
                members: Vec::new(),
                bytes: Vec::new(),
                references: Vec::new(),
            });
            self.parts.len() - 1
        });
        let part = &mut self.parts[index];
        part.members.push(self.shape.members.len() as u32);
        part.bytes.extend_from_slice(bytes);
        part.bytes.resize(part.members.len() * part.stride, 0);
        (index as u32, part.members.len() as u32 - 1)
    }

    fn add(&mut self, member: Member, name: Str, values: Arc<[Value]>) -> u32 {
        let index = self.shape.members.len() as u32;
        self.shape.by_uuid.insert(member.uuid, index);
        self.shape.members.push(member);
        self.names.push(name);
        self.values.push(values);
        index
    }

    pub fn finish(self, numbering: &mut Numbering) -> Template {
        let Self { schema, mut shape, names, values, parts, .. } = self;
        shape.members.iter_mut().for_each(|member| member.number = numbering.number(member.uuid));
        (shape.numbering, shape.by_number) = (numbering.id, vec![u32::MAX; numbering.numbers.len()]);
        for index in (0..shape.members.len()).rev() {
            let member = &mut shape.members[index];
            member.end = member.end.max(index as u32 + 1);
            shape.by_number[member.number as usize] = index as u32;
            let (parent, end) = (member.parent as usize, member.end);
            shape.members[parent].end = shape.members[parent].end.max(end);
        }
        let shape = Arc::new(shape);
        let mut template =
            Template { shape: shape.clone(), names, values, parts, deep: BTreeSet::new(), held: HashMap::new() };
        for (index, member) in shape.members.iter().enumerate().filter(|(_, member)| member.tag.is_some()) {
            let ty = member.part.map(|part| &schema.types()[template.parts[part as usize].ty]);
            ty.iter()
                .flat_map(|ty| ty.stored_leaves())
                .for_each(|(leaf, _)| template.encode(schema, index as u32, leaf));
        }
        template
    }
}
