//! A query gives what the getters give.

use std::collections::BTreeMap;

use prefabric::cache::{CollectionRef, QueryRef};
use prefabric::collection::{Collection, Handle, LONGEST_RUN, Loc, Presence, Query, Strided, Term};
use prefabric::schema::{DISABLED, DataId, Schema, TRANSFORM, VISIBLE, WORLD};

use crate::dice::Dice;

/// For each object that matches, its bytes of each term.
type Matches = BTreeMap<Handle, Vec<Option<Vec<u8>>>>;

pub struct DrawnQuery {
    collection: CollectionRef,
    terms: Vec<(DataId, Presence)>,
    includes_off: bool,
    pub query: QueryRef,
}

impl DrawnQuery {
    pub fn new(collection: &CollectionRef, dice: &mut Dice) -> Self {
        let schema = collection.cache().types().schema();
        let used = schema.types().iter().filter(|ty| ty.index <= DISABLED || !Schema::is_built_in(ty.name()));
        let types: Vec<_> = used.filter(|ty| ty.is_struct()).collect();
        let draw_term = |dice: &mut Dice| {
            let ty = if dice.one_in(3) { &schema.types()[WORLD] } else { dice.pick(&types).unwrap() };
            let field = dice.pick(&ty.leaves.raw).filter(|_| dice.one_in(3)).map(|leaf| leaf.path);
            let presences = [Presence::Required, Presence::Optional, Presence::Optional, Presence::Excluded];
            let presence = dice.pick(&presences[..if ty.index <= WORLD { 3 } else { 4 }]).unwrap();
            (schema.data_id(ty.name(), field.as_deref().unwrap_or_default()).unwrap(), presence)
        };
        let terms: Vec<_> = (0..dice.below(4)).map(|_| draw_term(dice)).collect();
        let term = |(id, presence): &_| Term::new(schema.data(*id).unwrap(), *presence, false).unwrap();
        let includes_off = dice.one_in(4);
        let query = QueryRef::new(collection, Query::new(terms.iter().map(term).collect(), includes_off));
        Self { collection: collection.clone(), terms, includes_off, query }
    }

    /// Compares it with the getters, and leaves it open.
    pub fn open_and_check(&mut self) {
        let schema = self.collection.cache().types().schema();
        let sizes: Vec<usize> = self.terms.iter().map(|(id, _)| schema.data(*id).unwrap().range().len()).collect();
        let (runs, mut found) = (self.query.open().unwrap(), Matches::new());
        for (count, values) in runs.counts.iter().zip(runs.values.chunks_exact(1 + sizes.len())) {
            assert!((1..=LONGEST_RUN).contains(count));
            for nth in 0..*count {
                let object = Handle::from_ne_bytes(read(&values[0], nth, 8).unwrap().try_into().unwrap());
                let row = values[1..].iter().zip(&sizes).map(|(values, size)| read(values, nth, *size));
                assert!(found.insert(object, row.collect()).is_none(), "an object comes twice");
            }
        }
        let expected = self.collection.peek(|schema, collection| self.by_getters(schema, collection));
        assert!(found.keys().eq(expected.keys()), "the query has {:x?}, not {:x?}", found.keys(), expected.keys());
        for ((object, found), expected) in found.iter().zip(expected.values()) {
            for (((id, _), found), expected) in self.terms.iter().zip(found).zip(expected) {
                let data = schema.data(*id).unwrap();
                // The two zeros are the same matrix.
                let floats = |bytes: &Option<Vec<u8>>| bytes.as_ref().map(|it| floats(it));
                let is_same =
                    if data.ty.index == WORLD { floats(found) == floats(expected) } else { found == expected };
                assert!(is_same, "{data} of {object:#x} is {found:?}, not {expected:?}");
            }
        }
    }

    fn by_getters(&self, schema: &Schema, collection: &Collection) -> Matches {
        let is_off = |loc| collection.lineage(loc).any(|above| !collection.components_of(above, DISABLED).is_empty());
        let row_of = |object: Loc| {
            let value = |(id, presence): &(DataId, Presence)| match (value(schema, collection, object, *id), presence) {
                (None, Presence::Required) | (Some(_), Presence::Excluded) => None,
                (value, _) => Some(value),
            };
            Some((collection.handle(object), self.terms.iter().map(value).collect::<Option<_>>()?))
        };
        let objects = collection.subtree(None, false).into_iter();
        objects.filter(|loc| self.includes_off || !is_off(*loc)).filter_map(row_of).collect()
    }
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.chunks_exact(4).map(bytemuck::pod_read_unaligned).collect()
}

#[allow(unsafe_code)]
fn read(values: &Strided, nth: usize, size: usize) -> Option<Vec<u8>> {
    // SAFETY: the query is open, its run has this many values, and no other thread uses its collection.
    let bytes = || unsafe { std::slice::from_raw_parts(values.start.add(nth * values.stride), size) }.to_vec();
    (!values.start.is_null()).then(bytes)
}

/// What the list of an object's components gives, which the lookup by type must find too.
fn value(schema: &Schema, collection: &Collection, object: Loc, id: DataId) -> Option<Vec<u8>> {
    let data = schema.data(id).unwrap();
    let by_handle = collection.cell(collection.handle(object), data.ty.index);
    assert_eq!(by_handle, collection.cell_of(object, data.ty.index), "where an object has its {data}");
    let holder = match data.ty.index {
        WORLD => return Some(bytemuck::bytes_of(&collection.world_matrix(object)).to_vec()),
        TRANSFORM | VISIBLE => object,
        ty => {
            let first = collection.components_of(object, ty).first().copied();
            assert_eq!(collection.component_of(object, ty), first, "the first {data} of an object");
            first?
        }
    };
    Some(collection.raw_bytes(holder, data.ty)[data.range()].to_vec())
}

/// Some steps go by with no query, so that several edits wait to be regrouped.
pub fn agree_with_the_getters(collections: &[CollectionRef], dice: &mut Dice) {
    for collection in collections {
        if dice.one_in(2) {
            DrawnQuery::new(collection, dice).open_and_check();
        }
    }
}
