//! Everything that a host can see of a collection.

use std::collections::HashSet;

use prefabric::cache::CollectionRef;
use prefabric::collection::{Collection, Loc, ROOT};
use prefabric::edit::read_field;
use prefabric::identity::{Id, Link};
use prefabric::schema::{Decoder, Schema};
use uuid::Uuid;

#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    pub uuid: Uuid,
    pub parent: Option<Uuid>,
    pub is_component: bool,
    /// Its name and values.
    pub content: String,
    pub link: Option<Link>,
    pub handle: u64,
}

/// Depth first. With `saved_only`, it is what a file would hold: no handles, and nothing marked "do not save".
pub fn snapshot(collection: &CollectionRef, saved_only: bool) -> Vec<Thing> {
    collection.read(|schema, collection| {
        let mut locs = Vec::new();
        collection.walk(None, true, (), |loc, ()| (!saved_only || is_saved(collection, loc)).then(|| locs.push(loc)));
        let shown: HashSet<Loc> = locs.iter().copied().collect();
        let thing = |loc: Loc| Thing {
            uuid: collection.uuid(loc),
            parent: collection.parent(loc).map(|parent| collection.uuid(parent)),
            is_component: collection.is_component(loc),
            content: format!("{} {}", collection.name(loc), values(schema, collection, loc, &shown)),
            link: collection.link(loc),
            handle: if saved_only { 0 } else { collection.handle(loc) },
        };
        let things: Vec<Thing> = locs.into_iter().map(thing).collect();
        assert_eq!(things.iter().map(|thing| thing.uuid).collect::<HashSet<_>>().len(), things.len(), "UUIDs repeat");
        things
    })
}

/// A member that has left its instance is saved only if that is.
fn is_saved(collection: &Collection, loc: Loc) -> bool {
    let root = collection.left_with(loc).map(|_| loc.at(ROOT));
    collection.record(loc).is_none_or(|record| !record.do_not_save)
        && std::iter::successors(root, |it| collection.parent(*it))
            .all(|above| collection.record(above).is_none_or(|record| !record.do_not_save))
}

fn values(schema: &Schema, collection: &Collection, loc: Loc, shown: &HashSet<Loc>) -> String {
    if !collection.is_component(loc) {
        return format!("{:?} {}", collection.transform(loc), collection.visible(loc));
    }
    let references = |handle| {
        Ok(collection
            .find(handle)
            .filter(|target| shown.contains(target))
            .map(|target| Id::own(collection.uuid(target)).into()))
    };
    let part = read_field(schema, collection, loc, "").unwrap();
    Decoder { schema, references: &references, sparse: false }.read(&part.kind, &part.bytes).unwrap().to_string()
}

pub fn subtree(things: &[Thing], top: Uuid) -> Vec<Thing> {
    let mut inside = HashSet::from([top]);
    let mut is_inside = |thing: &Thing| {
        thing.uuid == top || (thing.parent.is_some_and(|parent| inside.contains(&parent)) && inside.insert(thing.uuid))
    };
    things.iter().filter(|thing| is_inside(thing)).cloned().collect()
}

pub fn without_links(things: Vec<Thing>) -> Vec<Thing> {
    things.into_iter().map(|thing| Thing { link: None, ..thing }).collect()
}

#[track_caller]
pub fn assert_same(got: &[Thing], expected: &[Thing], why: &str) {
    if let Some(at) = (0..got.len().max(expected.len())).find(|at| got.get(*at) != expected.get(*at)) {
        panic!(
            "{why}: thing {at} of {} is\n  {:?}\nexpected, of {},\n  {:?}",
            got.len(),
            got.get(at),
            expected.len(),
            expected.get(at)
        );
    }
}
