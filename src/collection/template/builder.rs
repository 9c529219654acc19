//! Making a template, member by member.

use std::sync::Arc;

use oxc_index::{IndexVec, index_vec};
use uuid::Uuid;

use super::{
    FormerUuids, Interface, Member, MemberIndex, MemberNumber, Numbering, OVERHEAD_BYTES, ROOT, RowIndex, Shape, Table,
    TableIndex, Template,
};
use crate::base::{Size, Str, Transform};
use crate::schema::{Schema, TRANSFORM, Type, TypeTag, VISIBLE, Value};

/// Takes members in the order that `Shape::members` has them.
pub struct TemplateBuilder<'a> {
    schema: &'a Schema,
    shape: Shape,
    names: IndexVec<MemberIndex, Str>,
    values: IndexVec<MemberIndex, Arc<[Value]>>,
    tables: IndexVec<TableIndex, Table>,
    no_values: Arc<[Value]>,
}

impl Template {
    /// The template of an own object, or of a placeholder.
    pub fn bare_object(schema: &Schema) -> Self {
        let mut builder = TemplateBuilder::new(schema, None);
        builder.add_object(Uuid::nil(), ROOT, ROOT, "".into(), &Transform::IDENTITY, true);
        builder.finish(&mut Numbering::for_root_alone())
    }

    /// The template of an own component: the defaults of its type.
    pub fn bare_component(schema: &Schema, tag: &Arc<TypeTag>) -> Self {
        let mut builder = TemplateBuilder::new(schema, None);
        let defaults = schema.component(&tag.name).map(|ty| ty.defaults.clone()).unwrap_or_default();
        builder.add_component(Uuid::nil(), ROOT, ROOT, tag, defaults);
        builder.finish(&mut Numbering::for_root_alone())
    }
}

impl<'a> TemplateBuilder<'a> {
    pub fn new(schema: &'a Schema, prefab: Option<Uuid>) -> Self {
        let (names, values, tables, no_values) = Default::default();
        Self { schema, shape: Shape { prefab, ..Shape::default() }, names, values, tables, no_values }
    }

    pub fn add_object(
        &mut self,
        uuid: Uuid,
        parent: MemberIndex,
        scope: MemberIndex,
        name: Str,
        transform: &Transform,
        visible: bool,
    ) -> MemberIndex {
        let types = self.schema.types();
        let (table, row) = self.add_row(&types[TRANSFORM], bytemuck::bytes_of(transform));
        self.add_row(&types[VISIBLE], &[u8::from(visible)]);
        self.shape.objects += 1;
        let member = Member { scope, table: Some(table), row, ..unfinished(uuid, parent) };
        self.add(member, name, self.no_values.clone())
    }

    pub fn add_component(
        &mut self,
        uuid: Uuid,
        object: MemberIndex,
        scope: MemberIndex,
        tag: &Arc<TypeTag>,
        values: Arc<[Value]>,
    ) -> MemberIndex {
        let mut member = Member { scope, tag: Some(tag.clone()), ..unfinished(uuid, object) };
        if let Ok(ty) = self.schema.component(&tag.name) {
            let (table, row) = self.add_row(ty, &[]);
            (member.table, member.row) = (Some(table), row);
        }
        self.add(member, tag.name.clone(), values)
    }

    pub fn set_former_uuids(&mut self, former_uuids: Vec<FormerUuids>, borrowed: Vec<Uuid>) {
        (self.shape.former_uuids, self.shape.borrowed) = (former_uuids, borrowed);
    }

    pub fn index_of(&self, uuid: Uuid) -> Option<MemberIndex> {
        self.shape.index_of(uuid)
    }

    pub fn set_interface(&mut self, interface: Interface) {
        self.shape.interface = interface;
    }

    pub fn mark_incomplete(&mut self) {
        self.shape.incomplete = true;
    }

    fn add_row(&mut self, ty: &Type, bytes: &[u8]) -> (TableIndex, RowIndex) {
        let index = self.tables.position(|table| table.ty == ty.index).unwrap_or_else(|| {
            let (members, bytes, references) = Default::default();
            self.tables.push(Table { ty: ty.index, stride: ty.size, members, bytes, references })
        });
        let table = &mut self.tables[index];
        let row = table.members.push(self.shape.members.next_idx());
        table.bytes.extend_from_slice(bytes);
        table.bytes.resize(table.members.len() * table.stride, 0);
        (index, row)
    }

    fn add(&mut self, member: Member, name: Str, values: Arc<[Value]>) -> MemberIndex {
        self.shape.by_uuid.insert(member.uuid, self.shape.members.next_idx());
        self.names.push(name);
        self.values.push(values);
        self.shape.members.push(member)
    }

    pub fn finish(self, numbering: &mut Numbering) -> Template {
        let Self { schema, mut shape, names, values, tables, .. } = self;
        for member in &mut shape.members {
            member.number = numbering.number(member.uuid);
        }
        (shape.numbering, shape.by_number) = (numbering.id, index_vec![None; numbering.known().len()]);
        for index in shape.members.indices().rev() {
            let member = &mut shape.members[index];
            member.end = member.end.max(index + 1);
            shape.by_number[member.number] = Some(index);
            let (parent, end) = (member.parent, member.end);
            shape.members[parent].end = shape.members[parent].end.max(end);
        }
        let shape = Arc::new(shape);
        let rows: u64 = tables.iter().map(|table| table.bytes.len() as u64).sum();
        let size = Size { objects: shape.objects as u64, bytes: OVERHEAD_BYTES + rows };
        let mut template = Template { shape: shape.clone(), names, values, tables, size, ..Template::default() };
        for (index, member) in shape.members.iter_enumerated().filter(|(_, member)| member.tag.is_some()) {
            let Some(table) = member.table else { continue };
            for (leaf, _) in schema.types()[template.tables[table].ty].stored_leaves() {
                template.encode(schema, index, leaf);
            }
        }
        template
    }
}

/// A member with no row, whose number and end `finish` fills in.
fn unfinished(uuid: Uuid, parent: MemberIndex) -> Member {
    let (number, row) = (MemberNumber::new(0), RowIndex::new(0));
    Member { uuid, number, parent, end: ROOT, scope: ROOT, tag: None, table: None, row }
}
