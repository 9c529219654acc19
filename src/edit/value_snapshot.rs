//! Keeping the values of some things as they are, while the layers that give them are rearranged.

use super::Editor;
use crate::base::{Result, Str, Transform};
use crate::collection::{Changes, Collection, Loc};
use crate::identity::Id;
use crate::layer::{Attr, Forced, Record};
use crate::schema::{Kind, Schema, Value};

#[derive(Default)]
pub struct ValueSnapshot(Vec<(Id, Values)>);

enum Values {
    Object(Str, bool, Transform),
    Component(Vec<Value>),
}

/// A record that sets all that an object has.
fn whole(name: &str, visible: bool, transform: &Transform) -> Record {
    let mut record = Record { visible: Some(visible), ..Record::own_object(name) };
    record.set_transform(transform);
    record
}

impl ValueSnapshot {
    pub fn of(schema: &Schema, collection: &Collection, things: &[Loc]) -> Self {
        let resolver = collection.resolver(schema);
        let values = |loc: Loc| match collection.is_component(loc) {
            true => {
                let leaves = resolver.type_of(loc).into_iter().flat_map(|ty| ty.leaves.indices());
                Values::Component(leaves.map(|leaf| resolver.value(loc, leaf)).collect())
            }
            false => Values::Object(collection.name(loc).clone(), resolver.visible(loc), resolver.transform(loc)),
        };
        Self(things.iter().map(|loc| (collection.id(*loc), values(*loc))).collect())
    }
}

impl Editor<'_> {
    /// Records each value that differs from the snapshot. `rename` gives today's IDs.
    pub(super) fn restore_values(&mut self, snapshot: &ValueSnapshot, rename: &dyn Fn(Id) -> Id) -> Result<()> {
        let (collection, mut changes) = (&*self.collection, Changes::default());
        let resolver = collection.resolver(self.schema);
        let forced = Forced { is_fine: self.prefabs.has_fine_overrides(), ..Forced::default() };
        for (id, values) in &snapshot.0 {
            let Some(loc) = collection.locate(rename(*id)) else { continue };
            match values {
                Values::Object(name, visible, transform) => {
                    let then = whole(name, *visible, transform);
                    let now = whole(collection.name(loc), resolver.visible(loc), &resolver.transform(loc));
                    for attr in Attr::PLAIN.iter().filter(|attr| !then.agrees(&now, attr)) {
                        let record = changes.edit_at(collection, loc);
                        record.copy(&then, attr);
                        record.clear_axes(attr);
                    }
                }
                Values::Component(values) => {
                    for (index, leaf) in resolver.type_of(loc).into_iter().flat_map(|ty| ty.stored_leaves()) {
                        let then = values[index.index()].map_references(&mut |it| Some(rename(it.id).into()));
                        let now = resolver.value(loc, index);
                        // Overrides elsewhere name a list's elements, so those must keep their identities too.
                        let is_list = matches!(leaf.kind, Kind::List(_));
                        if then != now && (is_list || !self.schema.reads_alike(&leaf.kind, &then, &now)) {
                            let fields = &mut changes.edit_at(collection, loc).fields;
                            fields.record(self.schema, leaf, &resolver.inherited(loc, index), &then, &forced);
                        }
                    }
                }
            }
        }
        self.commit(changes)
    }
}
