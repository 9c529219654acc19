//! A prefab's flat template, for spawning into storage of your own.

use std::ffi::{CString, c_char, c_void};

use super::args::{In, Out, Text, owned, required};
use super::common::pf_uuid;
use super::document::PF_NO_INDEX;
use super::prefab::pf_prefab;
use super::report::pf_report;
use super::status::{c_string, call, free, pf_status};
use crate::cache::FlatTemplate;
use crate::collection::{MemberIndex, TableIndex, Template};
use crate::identity::derive;
use crate::schema::Type;

/// A prefab with all its nesting and overrides resolved. It never changes, whatever becomes of the prefab or its types.
/// A reference in its bytes, also inside a pf_value, is the index of a member plus one, or zero for null.
pub struct pf_template {
    inner: FlatTemplate,
    names: Vec<CString>,
    columns: Vec<Column>,
}

struct Column {
    type_name: CString,
    /// The rows begin at `start`, which is aligned for their type.
    storage: Vec<u8>,
    start: usize,
    owners: Vec<u32>,
    references: Vec<usize>,
    indirect_references: Vec<usize>,
}

impl Column {
    fn new(template: &Template, index: TableIndex, ty: &Type) -> Self {
        let (table, members) = (&template.tables[index], &template.shape.members);
        let mut storage = vec![0u8; table.bytes.len() + ty.align];
        let start = storage.as_ptr().addr().wrapping_neg() % ty.align.max(1);
        storage[start..][..table.bytes.len()].copy_from_slice(&table.bytes);
        let owner = |at: &MemberIndex| if members[*at].tag.is_some() { members[*at].parent } else { *at }.raw();
        let mut indirect_references = Vec::new();
        for (member, leaf) in template.unshared_leaves.keys().map(|(at, leaf)| (&members[*at], *leaf)) {
            if member.table == Some(index) {
                let row = table.span(member.row).start;
                indirect_references.extend(ty.leaves[leaf].range.clone().step_by(8).map(|offset| row + offset));
            }
        }
        Self {
            type_name: c_string(ty.name()),
            storage,
            start,
            owners: table.members.iter().map(owner).collect(),
            references: table.references.iter().map(|(offset, _)| *offset).collect(),
            indirect_references,
        }
    }
}

/// An object or component of a template.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_template_member {
    /// Its UUID in the prefab.
    pub id: pf_uuid,
    /// For a component, the name of its type.
    pub name: Text,
    /// The index of its parent or, for a component, of its object. It is lower than its own; PF_NO_INDEX for the root.
    pub parent: u32,
    /// Where its bytes are. Zero for an object, which also has the same row in column one. PF_NO_INDEX for a component
    /// whose type is not registered.
    pub column: u32,
    pub row: u32,
    pub reserved: u32,
}

/// The structs of one type in a template. Column zero is "pf.Transform" and column one is "pf.Visible".
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_template_column {
    pub type_name: Text,
    /// `count` structs of `size` bytes, aligned for their type. The template keeps each pf_value in them alive.
    pub data: In<c_void>,
    pub size: usize,
    pub count: usize,
    /// For each row, the index of the member that is its object.
    pub owners: In<u32>,
    /// The offsets in `data` of the references that are not null, in order.
    pub references: In<usize>,
    pub reference_count: usize,
    /// The offsets in `data` of the pf_values that may hold such references, which you must copy to rewrite.
    pub indirect_references: In<usize>,
    pub indirect_reference_count: usize,
}

/// Flattens a prefab as it is now; you own the result. The report warns of what the template lacks: the members of a
/// missing prefab, and the bytes of a type that is not registered.
#[unsafe(no_mangle)]
pub extern "C" fn pf_template_create(
    prefab: Option<&pf_prefab>,
    mut flat: Out<*mut pf_template>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let (prefab, place) = (required(prefab, "prefab")?, flat.required("flat")?);
        let (inner, warnings) = prefab.inside.collection.flat_template()?;
        let FlatTemplate { schema, template } = &inner;
        let names = template.names.iter().map(|name| c_string(name)).collect();
        let tables = template.tables.iter_enumerated();
        let columns = tables.map(|(index, table)| Column::new(template, index, &schema.types()[table.ty])).collect();
        place.write(owned(pf_template { inner, names, columns }));
        report.report(warnings);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_template_free(flat: Option<Box<pf_template>>) {
    free(flat);
}

/// Lists the objects and components, depth first from the root, with each object's components before its children.
/// Their names are borrowed until the template is freed.
#[unsafe(no_mangle)]
pub extern "C" fn pf_template_members(
    flat: Option<&pf_template>,
    mut members: Out<pf_template_member>,
    item_size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    call(|| {
        let (flat, mut room) = (required(flat, "flat")?, members.items(item_size, capacity, "members")?);
        for (index, member) in flat.inner.template.shape.members.iter().enumerate() {
            room.push(|| pf_template_member {
                id: member.uuid.into(),
                name: Text::lend(&flat.names[index]),
                parent: if index == 0 { PF_NO_INDEX } else { member.parent.raw() },
                column: member.table.map_or(PF_NO_INDEX, TableIndex::raw),
                row: member.row.raw(),
                reserved: 0,
            });
        }
        count.offer(|| flat.names.len());
        Ok(())
    })
}

/// Lists the columns. All that they point at is borrowed until the template is freed.
#[unsafe(no_mangle)]
pub extern "C" fn pf_template_columns(
    flat: Option<&pf_template>,
    mut columns: Out<pf_template_column>,
    item_size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    call(|| {
        let (flat, mut room) = (required(flat, "flat")?, columns.items(item_size, capacity, "columns")?);
        for (column, table) in flat.columns.iter().zip(&flat.inner.template.tables) {
            room.push(|| pf_template_column {
                type_name: Text::lend(&column.type_name),
                data: In::lend(&column.storage[column.start..]).untyped(),
                size: table.stride,
                count: column.owners.len(),
                owners: In::lend(&column.owners),
                references: In::lend(&column.references),
                reference_count: column.references.len(),
                indirect_references: In::lend(&column.indirect_references),
                indirect_reference_count: column.indirect_references.len(),
            });
        }
        count.offer(|| flat.columns.len());
        Ok(())
    })
}

/// As pf_field_get_json, for the member at an index. References are UUIDs in the prefab. This is the way to read a bag
/// that holds references. Fails with PF_ERROR_NOT_FOUND if there is no such member or the path leads nowhere.
#[unsafe(no_mangle)]
pub extern "C" fn pf_template_get_json(
    flat: Option<&pf_template>,
    member: u32,
    path: Text,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| text.text(capacity, length, &required(flat, "flat")?.inner.value(member, path.get("path")?)?.to_string()))
}

/// The UUID that a member has in a new instance, from the instance's UUID and its own in the prefab. The root member
/// is the exception: it takes the instance's UUID.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uuid_derive(instance: pf_uuid, in_prefab: pf_uuid, mut id: Out<pf_uuid>) -> pf_status {
    call(|| id.set("id", derive(instance.into(), in_prefab.into()).into()))
}
