//! How a block differs from its template in anything that a view or a query can see.

use crate::collection::template::RowIndex;
use crate::collection::{MemberIndex, ROOT, Template};
use crate::schema::{DISABLED, TRANSFORM, TypeIndex, VISIBLE};

use super::columns::ColumnIndex;

/// The default is that of a block at the top of its collection, as its template has it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// A dormant block has nothing else in its signature.
    pub is_dormant: bool,
    pub has_parent: bool,
    /// Whether the layer places an object under it.
    pub has_children: bool,
    /// Whether one of its members has another parent than in the template.
    pub is_reshaped: bool,
    /// Whether one of them has left the instance, so that its world matrix follows something else.
    pub has_left_members: bool,
    /// As `Extra::absent`.
    pub absent: Vec<bool>,
    /// Its root if that lies under an object that is off. If it is reshaped, every object that is off.
    pub off: Vec<MemberIndex>,
    /// The objects whose components are not those of the template, in the template's order. Sorted.
    pub customised: Vec<MemberIndex>,
    /// The components of those objects, by object and type. Those of one type are in their object's order.
    pub components: Vec<Component>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Component {
    pub object: MemberIndex,
    pub ty: TypeIndex,
    pub holder: Holder,
}

/// What holds the row of a component.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Member(MemberIndex),
    /// An own component, whose row lies beside those of its object's block.
    Guest {
        column: ColumnIndex,
        size: u32,
    },
}

impl Holder {
    /// The column, and the row among a block's rows in it.
    #[inline]
    fn cell(self, template: &Template) -> (ColumnIndex, RowIndex) {
        match self {
            Self::Member(index) => {
                let member = &template.shape.members[index];
                (ColumnIndex::new(member.table.map_or(0, |table| table.index())), member.row)
            }
            Self::Guest { column, .. } => (column, RowIndex::new(0)),
        }
    }
}

impl Signature {
    pub fn is_absent(&self, index: MemberIndex) -> bool {
        self.absent.get(index.index()) == Some(&true)
    }

    /// An object's first component of a type.
    #[inline]
    pub fn first_component(&self, template: &Template, object: MemberIndex, ty: TypeIndex) -> Option<Holder> {
        if self.customised.binary_search(&object).is_ok() {
            let first = self.components.partition_point(|it| (it.object, it.ty) < (object, ty));
            return self.components.get(first).filter(|it| (it.object, it.ty) == (object, ty)).map(|it| it.holder);
        }
        template.components_of(object, ty).find(|index| !self.is_absent(*index)).map(Holder::Member)
    }

    /// The column and the row of a present object's struct of a type. A world matrix has none.
    #[inline]
    pub fn cell(&self, template: &Template, object: MemberIndex, ty: TypeIndex) -> Option<(ColumnIndex, RowIndex)> {
        let member = &template.shape.members[object];
        match ty {
            _ if self.is_dormant || member.tag.is_some() || self.is_absent(object) => None,
            TRANSFORM | VISIBLE => Some((ColumnIndex::new(ty.index()), member.row)),
            _ => Some(self.first_component(template, object, ty)?.cell(template)),
        }
    }

    /// For each member, whether it is off. Empty if none is.
    pub fn members_off(&self, template: &Template) -> Vec<bool> {
        let may_be_disabled =
            template.tables.iter().any(|it| it.ty == DISABLED) || self.components.iter().any(|it| it.ty == DISABLED);
        if self.is_dormant || (self.off.is_empty() && !may_be_disabled) {
            return Vec::new();
        }
        let mut off = vec![false; template.shape.members.len()];
        for index in &self.off {
            off[index.index()] = true;
        }
        if !self.is_reshaped {
            for (index, member) in template.shape.members.iter_enumerated().filter(|(_, it)| it.tag.is_none()) {
                let is_below_off = index != ROOT && off[member.parent.index()];
                off[index.index()] |= is_below_off || self.first_component(template, index, DISABLED).is_some();
            }
        }
        off
    }
}
