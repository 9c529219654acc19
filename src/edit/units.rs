//! The edits of a list or a bag that `Collection::commit_unit` can make.

use uuid::Uuid;

use super::Editor;
use super::fields::part_at;
use crate::base::{Result, Str};
use crate::collection::{Loc, RecentLeaf, UnitEdit};
use crate::layer::{FieldKey, Fields, Holder, Part, Struct, Unit};
use crate::schema::{Kind, Leaf, LeafIndex, Segment, Update, Value};

impl Editor<'_> {
    /// Says whether it has made the update. `path` starts inside the leaf.
    pub(super) fn update_unit(
        &mut self,
        (loc, index): (Loc, LeafIndex),
        leaf: &Leaf,
        path: &[Segment],
        update: &Update,
    ) -> Result<bool> {
        let Some(mut recent) = self.collection.take_recent_leaf(self.schema, loc, index) else { return Ok(false) };
        let Some(fields) = self.collection.record(loc).map(|record| &record.fields) else { return Ok(false) };
        let edit = match (&leaf.kind, path, update) {
            (Kind::List(_), [], Update::Insert(at, id)) if *at == recent.elements.len() && recent.is_chained => {
                self.append_element(&mut recent, leaf, *id)?
            }
            (Kind::List(_), [Segment::Index(at), rest @ ..], Update::Set(..)) if *at < recent.elements.len() => {
                self.set_element(&mut recent, (leaf, fields), *at, rest, update)?
            }
            (Kind::Bag, [Segment::Name(name)], Update::Set(Some(_), _) | Update::Set(None, Value::Typed(_))) => {
                self.set_entry((leaf, fields), name, update)?
            }
            _ => None,
        };
        let Some(edit) = edit else { return Ok(false) };
        let Some(committed) = self.collection.commit_unit(self.env(), &recent, edit, &self.approval())? else {
            return Ok(false);
        };
        self.note(committed);
        self.collection.note_recent_leaf(self.schema, loc, index, recent.elements, recent.is_chained);
        Ok(true)
    }

    /// Makes an update to a list or bag of at most one unit, as it would be made to the whole.
    fn updated_alone(&self, leaf: &Leaf, old: &Value, path: &[Segment], update: &Update) -> Result<Value> {
        let new = self.schema.updated(&leaf.kind, old, path, update)?;
        self.schema.inspect(&leaf.kind, &new)?;
        let key_of = |id| self.prefabs.key_of(id).map(|key| key.as_str().into());
        Ok(self.schema.with_keys(&leaf.kind, new, &|| old.clone(), &key_of))
    }

    fn append_element(&self, recent: &mut RecentLeaf, leaf: &Leaf, id: Uuid) -> Result<Option<UnitEdit>> {
        let alone = self.updated_alone(leaf, &Value::List([].into()), &[], &Update::Insert(0, id))?;
        let (Value::List(new), Some((last, _))) = (&alone, recent.elements.last()) else { return Ok(None) };
        let entries = vec![
            (FieldKey::new(&leaf.path, Unit::Added(id)), new[0].1.clone()),
            (FieldKey::new(&leaf.path, Unit::After(id)), Value::text(last.to_string())),
        ];
        recent.elements.push(new[0].clone());
        Ok(Some(UnitEdit { alone, place: (recent.elements.len() - 1, None), entries }))
    }

    fn set_element(
        &self,
        recent: &mut RecentLeaf,
        (leaf, fields): (&Leaf, &Fields),
        at: usize,
        rest: &[Segment],
        update: &Update,
    ) -> Result<Option<UnitEdit>> {
        let (old, id) = (Value::List([recent.elements[at].clone()].into()), recent.elements[at].0);
        let [added, edited] = [Unit::Added(id), Unit::Element(id)].map(|unit| FieldKey::new(&leaf.path, unit));
        let holder = Holder::Element(id);
        let element = leaf.kind.indexed().filter(|_| self.prefabs.has_fine_overrides());
        let part = element.and_then(|kind| part_at(self.schema, kind, holder.clone(), &recent.elements[at].1, rest));
        let key = match (&part, fields.get(&added), fields.get(&edited)) {
            (Some(_), ..) if recent.elements[at].1.has_references() => return Ok(None),
            (Some(part), ..) => FieldKey::new(&leaf.path, Unit::Part(part.clone().into())),
            _ if !fields.parts_of(&leaf.path, &holder).is_empty() => return Ok(None),
            (_, Some(old), None) if !old.has_references() => added,
            (_, None, old) if !old.is_some_and(Value::has_references) => edited,
            _ => return Ok(None),
        };
        // A failure is left to the whole, whose message has the element's true index.
        let Ok(alone) = self.updated_alone(leaf, &old, &[&[Segment::Index(0)], rest].concat(), update) else {
            return Ok(None);
        };
        let Value::List(new) = &alone else { return Ok(None) };
        let one_field = |part: &Part| {
            let whole = Struct::of(self.schema, element?, &new[0].1).filter(|it| it.ty.leaf(&part.path).is_some())?;
            Some(whole.only(self.schema, &part.path, whole.given(&part.path)?))
        };
        let Some(value) = part.as_ref().map_or(Some(new[0].1.clone()), one_field) else { return Ok(None) };
        recent.elements[at] = new[0].clone();
        Ok(Some(UnitEdit { entries: vec![(key, value)], alone, place: (at, Some(old)) }))
    }

    /// A prefab may get its key from the rest of the bag, so an entry that names one is left to the whole.
    fn set_entry(&self, (leaf, fields): (&Leaf, &Fields), name: &Str, update: &Update) -> Result<Option<UnitEdit>> {
        let key = FieldKey::new(&leaf.path, Unit::Entry(name.clone()));
        let alone =
            self.updated_alone(leaf, &Value::Map(Default::default()), &[Segment::Name(name.clone())], update)?;
        let names_a_prefab = |value: &Value| {
            let mut found = false;
            value.visit_prefabs(&mut |_, _| found = true);
            found
        };
        let is_plain = !fields.get(&key).is_some_and(Value::has_references)
            && !names_a_prefab(&alone)
            && fields.parts_of(&leaf.path, &Holder::Entry(name.clone())).is_empty();
        let entries = alone.get(name).filter(|_| is_plain).map(|entry| vec![(key, entry.clone())]);
        Ok(entries.map(|entries| UnitEdit { alone, place: (0, None), entries }))
    }
}
