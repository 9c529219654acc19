//! A mirror that is fed only by change events equals the collection.

use std::collections::HashMap;

use prefabric::cache::CollectionRef;
use prefabric::collection::events::{Event, what};
use prefabric::identity::Link;

use crate::dice::Dice;
use crate::snapshot::snapshot;

/// What a host keeps of one thing. Handle zero holds the roots.
#[derive(Clone, Debug, Default, PartialEq)]
struct Kept {
    parent: u64,
    children: Vec<u64>,
    name: String,
    /// A component's value, or an object's transform.
    value: String,
    visible: String,
    link: Option<Link>,
}

fn read(collection: &CollectionRef) -> HashMap<u64, Kept> {
    let things = snapshot(collection, false);
    let handles: HashMap<_, _> = things.iter().map(|thing| (thing.uuid, thing.handle)).collect();
    let mut all = HashMap::from([(0, Kept::default())]);
    for thing in things {
        let parent = thing.parent.map_or(0, |parent| handles[&parent]);
        let (name, rest) = thing.content.split_once(' ').unwrap();
        let (value, visible) = if thing.is_component { (rest, "") } else { rest.rsplit_once(' ').unwrap() };
        let (name, value, visible) = (name.into(), value.into(), visible.into());
        all.insert(thing.handle, Kept { parent, children: Vec::new(), name, value, visible, link: thing.link });
        all.get_mut(&parent).unwrap().children.push(thing.handle);
    }
    all
}

struct Mirror {
    of: CollectionRef,
    kept: HashMap<u64, Kept>,
}

impl Mirror {
    fn new(of: &CollectionRef) -> Self {
        // Switching events off first makes the next poll report everything, whatever an earlier mirror took.
        of.read(|_, collection| collection.listen(false));
        of.read(|_, collection| collection.listen(true));
        Self { of: of.clone(), kept: HashMap::from([(0, Kept::default())]) }
    }

    /// Takes up to `most` events, and reads only what each says has changed.
    fn poll(&mut self, most: usize) {
        let (events, waiting) = self.of.read(|schema, collection| collection.poll(schema, most)).unwrap();
        let truth = read(&self.of);
        for Event { handle, what } in events {
            if what == what::DESTROYED {
                assert!(
                    !truth.contains_key(&handle) && self.kept.remove(&handle).is_some(),
                    "{handle} was not destroyed"
                );
                continue;
            }
            let now =
                truth.get(&handle).unwrap_or_else(|| panic!("event {what} is for {handle}, which is dead")).clone();
            if what == what::CREATED {
                assert!(self.kept.contains_key(&now.parent), "{handle} came before its parent");
                assert!(self.kept.insert(handle, now).is_none(), "{handle} was created twice");
                continue;
            }
            let kept = self.kept.get_mut(&handle).unwrap_or_else(|| panic!("{handle} changed before it was created"));
            let has = |bits: u32| what & bits != 0;
            has(what::PARENT).then(|| kept.parent = now.parent);
            has(what::CHILDREN).then(|| kept.children = now.children);
            has(what::NAME).then(|| kept.name = now.name);
            has(what::VALUE | what::TRANSFORM).then(|| kept.value = now.value);
            has(what::VISIBLE).then(|| kept.visible = now.visible);
            has(what::LINK).then(|| kept.link = now.link);
        }
        if waiting <= most {
            for (handle, now) in &truth {
                assert_eq!(self.kept.get(handle), Some(now), "mirror of {handle}");
            }
            assert_eq!(self.kept.len(), truth.len(), "the mirror keeps what is gone");
        }
    }
}

#[derive(Default)]
pub struct Mirrors(Vec<Mirror>);

impl Mirrors {
    /// Polls now and then, and sometimes only in part, so that events pile up and merge.
    pub fn follow(&mut self, collections: &[CollectionRef], dice: &mut Dice) {
        self.0.retain(|mirror| collections.iter().any(|collection| collection.is_same(&mirror.of)));
        for collection in collections {
            if self.0.iter().all(|mirror| !mirror.of.is_same(collection)) {
                self.0.push(Mirror::new(collection));
            }
        }
        for mirror in &mut self.0 {
            match dice.below(5) {
                0 | 1 => mirror.poll(usize::MAX),
                2 => mirror.poll(2),
                _ => {}
            }
        }
    }
}
