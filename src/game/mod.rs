//! Save games: the difference between a scene in play and its level, and laying that over the level again.
//!
//! A game is an ordinary collection that remembers the records it started with. Both sides are compared by UUID and
//! never by `Id`, since a level that is restructured keeps the first and changes the second.
//!
//! | Term | Meaning |
//! |---|---|
//! | Level | The records that the scene had when the game started |
//! | Save | What the game says over its level: records, and the level's attributes that it has reverted |
//! | Shelved | Part of a save that cannot be in the layer now. It is listed as an orphan, and saved again |
//! | Portable | Of a save: its order and its reverts mean the same however the level is divided into prefabs |
//! | Tombstone | The removal of a level's member that went missing from an instance which the save holds whole |

mod difference;
mod list_order;
mod losses;
mod overlay;
mod play;
mod restore;
mod reverts;
mod sibling_order;
mod snapshot;
mod tombstones;
mod uids;

use std::collections::BTreeMap;

use hashbrown::HashMap;
pub use snapshot::GameSnapshot;
pub use uids::Uids;
use uuid::Uuid;

use crate::base::{CollectTree, Entry, OrderBy, Report};
use crate::collection::{Collection, Loc};
use crate::edit::saved_records;
use crate::format::Reverts;
use crate::identity::{Id, derive};
use crate::layer::{Record, Records};
use crate::schema::Schema;

/// Records under the UUID of their thing. Their parents and references are bare UUIDs too.
type ByUuid = BTreeMap<Uuid, Record>;

/// What a game says over its level.
pub struct Save {
    pub records: Records,
    pub reverts: Reverts,
    pub is_portable: bool,
}

#[derive(Clone)]
pub struct Game {
    level: Flat,
    /// What the loaded save set. It stays set, even where the level says the same.
    loaded: ByUuid,
    /// What the loaded save reverted, unless it was portable. Such a save is written as it was until the game changes.
    plain_reverts: Option<Reverts>,
    tombstones: ByUuid,
    shelved: Vec<Shelved>,
}

/// A part of the loaded save that cannot be in the layer, since it would displace what the level says.
#[derive(Clone)]
struct Shelved {
    record: Record,
    /// Its `id` is the thing that the record is for.
    orphan: Entry,
}

/// A layer with UUIDs in place of IDs.
#[derive(Clone, Default)]
struct Flat {
    records: ByUuid,
    /// The IDs that it had for members.
    members: HashMap<Uuid, Id>,
}

impl Flat {
    /// `level` has the instances that the records name and do not hold.
    fn new(records: &Records, level: &ByUuid) -> Self {
        Self::of_sorted(&Vec::from_iter(records.iter().map(|(id, record)| (*id, record))), level)
    }

    fn of_sorted(records: &[(Id, &Record)], level: &ByUuid) -> Self {
        let owners = records.iter().filter(|(_, record)| record.own);
        let owners: HashMap<Uuid, &Record> = owners.map(|(id, record)| (id.owner, *record)).collect();
        let mut members = Vec::new();
        let mut bare = |id: Id| {
            if !id.is_member() {
                return id;
            }
            let uuid = uuid_of(id, owners.get(&id.owner).copied().or_else(|| level.get(&id.owner)));
            members.push((uuid, id));
            Id::own(uuid)
        };
        // Records are large, so they are put in order before they are copied.
        let mut in_order: Vec<(Uuid, &Record)> =
            records.iter().map(|(id, record)| (bare(*id).owner, *record)).collect();
        in_order.order_by_key(|(uuid, _)| *uuid);
        let joined = |namesakes: &[(Uuid, &Record)]| {
            let mut known = namesakes[0].1.renamed(&mut bare);
            for record in namesakes[1..].iter().map(|(_, record)| record.renamed(&mut bare)) {
                if record.own || !is_same_type(&known, &record) {
                    known = record;
                } else {
                    for attr in record.attrs() {
                        known.copy(&record, &attr);
                    }
                }
            }
            (namesakes[0].0, known)
        };
        let records = in_order.chunk_by(|a, b| a.0 == b.0).map(joined).collect_large_tree();
        Self { records, members: members.into_iter().collect() }
    }

    /// The ID that a UUID has in this layer.
    fn id(&self, uuid: Uuid) -> Id {
        self.members.get(&uuid).copied().unwrap_or(Id::own(uuid))
    }
}

fn uuid_of(id: Id, owner: Option<&Record>) -> Uuid {
    match owner.and_then(|owner| owner.instance.as_ref()) {
        _ if !id.is_member() => id.owner,
        Some(instance) => instance.ids.map(id.owner, id.member),
        None => derive(id.owner, id.member),
    }
}

fn is_same_type(a: &Record, b: &Record) -> bool {
    a.ty.as_ref().map(|tag| &tag.name) == b.ty.as_ref().map(|tag| &tag.name)
}

/// The UUIDs that these instances give to members in place of derived ones.
fn pinned<'a>(records: impl Iterator<Item = &'a Record>) -> impl Iterator<Item = Uuid> {
    records.filter_map(|record| record.instance.as_ref()).flat_map(|instance| instance.ids.pinned_results())
}

/// Where the things that a save has records for are in the collection.
type Located = HashMap<Uuid, Loc>;

impl Game {
    /// What the collection's layer says now is the level.
    pub fn start(collection: &Collection) -> Self {
        let level = Flat::new(&saved_records(collection), &ByUuid::new());
        Self { level, loaded: ByUuid::new(), plain_reverts: None, tombstones: ByUuid::new(), shelved: Vec::new() }
    }

    /// The level's instances. Loading may bring one back after its prefab was unloaded.
    pub fn instances(&self) -> impl Iterator<Item = (Id, Record)> {
        let instances = self.level.records.iter().filter(|(_, record)| record.used_prefab().is_some());
        instances.map(|(uuid, record)| (Id::own(*uuid), record.clone()))
    }

    /// The orphans that are not in the collection's layer.
    pub fn orphans(&self, collection: &Collection) -> Report {
        self.still_shelved(collection).map(|shelved| shelved.orphan.clone()).collect()
    }

    /// A shelved move is forgotten once the game moves or destroys the thing.
    fn still_shelved(&self, collection: &Collection) -> impl Iterator<Item = &Shelved> {
        let place = |record: &Record| (record.parent_id().map(|parent| collection.uuid_of(parent)), record.position);
        self.shelved.iter().filter(move |Shelved { orphan, .. }| {
            orphan.attribute.is_none()
                || collection.layer().own(orphan.id).map(place) == self.level.records.get(&orphan.id).map(place)
        })
    }

    /// Types may have changed since these records were put aside.
    fn migrate(&mut self, schema: &Schema) {
        let shelved = self.shelved.iter_mut().map(|shelved| &mut shelved.record);
        let records = self.level.records.values_mut().chain(self.loaded.values_mut()).chain(shelved);
        for record in records {
            record.migrate(schema);
        }
    }
}
