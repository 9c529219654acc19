//! The reverts of a portable save.
//!
//! A revert uncovers what the level inherits. Once a patch has wrapped or unpacked the instance, the override lies in
//! another layer, and the same revert uncovers something else. So the save also sets what the game showed, and has a
//! witness of the prefab that the thing was in, by which a load tells which of the two to use.

use uuid::Uuid;

use super::{ByUuid, Located};
use crate::collection::Loc;
use crate::edit::Editor;
use crate::format::Reverts;
use crate::identity::{Id, derive};
use crate::layer::{Attr, Holder, Instance, ObjectField, Record, Struct, Unit, identified};
use crate::schema::{Kind, Value};

/// A revert that found no override of the level to take back.
pub struct Doubt {
    pub uuid: Uuid,
    pub attr: Attr,
    /// Sets the attribute as the game showed it, if the save says.
    pub shown: Option<Record>,
}

/// The key in `reverts` that says that the thing was in an instance of this prefab, or in none.
pub fn witness(thing: Uuid, instance: Option<&Instance>) -> Uuid {
    derive(thing, instance.map_or(Uuid::nil(), |instance| instance.prefab.id))
}

/// Adds to the records what each revert showed, and to the reverts their witnesses.
pub fn describe(editor: &Editor, located: &Located, records: &mut ByUuid, reverts: &mut Reverts) {
    let mut witnesses = Vec::new();
    for (uuid, attrs) in reverts.iter_mut() {
        let loc = located.get(uuid).copied();
        witnesses.push(witness(*uuid, loc.and_then(|loc| editor.collection.instance(loc)).map(AsRef::as_ref)));
        let (Some(loc), Some(record)) = (loc, records.get_mut(uuid)) else { continue };
        // Where an order has taken the place of a reverted one, it is set in earnest.
        attrs.retain(|attr| match attr {
            Attr::Position => record.position.is_none() || !editor.collection.is_placed(loc),
            _ => true,
        });
        for attr in attrs.iter().filter(|_| editor.collection.instance(loc).is_some()) {
            if let Some(shown) = shown(editor, loc, attr) {
                record.copy(&shown, attr);
            }
        }
    }
    reverts.retain(|_, attrs| !attrs.is_empty());
    reverts.extend(witnesses.into_iter().map(|witness| (witness, [Attr::Position].into())));
}

/// A record that sets the attribute as the layers give it now, in bare UUIDs. `None` if no record can.
pub fn shown(editor: &Editor, loc: Loc, attr: &Attr) -> Option<Record> {
    let (collection, mut record) = (&*editor.collection, Record::default());
    let resolver = collection.resolver(editor.schema);
    match attr {
        Attr::Position | Attr::Removed => return None,
        Attr::Parent => record.parent = Some(collection.id(collection.parent(loc)?).into()),
        Attr::Field(key) if !collection.is_component(loc) => {
            let value = match ObjectField::of(key)? {
                ObjectField::Axis(whole, axis) => {
                    let transform = resolver.transform(loc);
                    Value::from_f32(
                        if whole == Attr::Scale { transform.scale } else { transform.translation }[usize::from(axis)],
                    )
                }
                _ => return None,
            };
            record.fields.put(key.clone(), Some(value));
        }
        Attr::Field(key) => {
            let ty = resolver.type_of(loc)?;
            let leaf = ty.leaf(&key.path).filter(|leaf| !ty.leaves[*leaf].transient)?;
            let whole = resolver.value(loc, leaf);
            let value = match (&key.unit, &ty.leaves[leaf].kind) {
                (Unit::Entry(name), Kind::Bag) => whole.get(name).cloned().unwrap_or(Value::Null),
                (Unit::Element(id), Kind::List(_)) => identified(&whole).into_iter().find(|it| it.0 == *id)?.1,
                (Unit::Part(part), kind) => {
                    let holder = match &part.holder {
                        Holder::Entry(name) => whole.get(name)?.clone(),
                        Holder::Element(id) => identified(&whole).into_iter().find(|it| it.0 == *id)?.1,
                    };
                    let holder = Struct::of(editor.schema, key.unit.kind_within(Some(kind)), &holder)?;
                    holder.only(editor.schema, &part.path, holder.field(holder.ty.leaf(&part.path)?))
                }
                (_, Kind::Bag | Kind::List(_)) => return None,
                (Unit::Index(at), _) => Value::clone(whole.elements()?.get(usize::from(*at))?),
                (Unit::Whole, _) => whole,
                _ => return None,
            };
            record.fields.put(key.clone(), Some(value));
        }
        _ if collection.is_component(loc) => return None,
        Attr::Name => record.name = Some(collection.name(loc).clone()),
        Attr::Visible => record.visible = Some(resolver.visible(loc)),
        Attr::Translation | Attr::Rotation | Attr::Scale => record.set_transform(&resolver.transform(loc)),
    }
    Some(record.renamed(|id| Id::own(collection.uuid_of(id))))
}
