//! UID registries as the host holds them.

use parking_lot::Mutex;

use crate::base::Result;
use crate::cache::CollectionRef;
use crate::identity::UidRegistry;

pub enum Uids {
    /// The entities are the host's own numbers.
    Alone(Mutex<UidRegistry<u64>>),
    /// The entities are a scene's handles. It keeps their pairs by UUID, which outlasts a handle.
    Attached(CollectionRef),
}

/// Runs a call that involves no entity on either kind of registry.
macro_rules! on_either {
    ($uids:expr, $($call:tt)+) => {
        match $uids {
            Uids::Alone(uids) => uids.lock().$($call)+,
            Uids::Attached(scene) => scene.with_play(|_, play| play.uids.$($call)+),
        }
    };
}

impl Uids {
    pub fn get_or_assign(&self, entity: Option<u64>) -> Result<u32> {
        match self {
            Uids::Alone(uids) => uids.lock().get_or_assign(entity),
            Uids::Attached(scene) => scene.with_play(|collection, play| {
                let thing = entity.map(|handle| collection.thing(handle)).transpose()?;
                play.uids.get_or_assign(thing.map(|loc| collection.uuid(loc)))
            }),
        }
    }

    pub fn register(&self, entity: u64, uid: u32) -> Result<()> {
        match self {
            Uids::Alone(uids) => uids.lock().register(entity, uid),
            Uids::Attached(scene) => {
                scene.with_play(|collection, play| play.uids.register(collection.uuid(collection.thing(entity)?), uid))
            }
        }
    }

    pub fn uid(&self, entity: u64) -> Result<Option<u32>> {
        match self {
            Uids::Alone(uids) => Ok(uids.lock().uid(entity)),
            Uids::Attached(scene) => {
                scene.with_play(|collection, play| Ok(play.uids.uid(collection.uuid(collection.thing(entity)?))))
            }
        }
    }

    pub fn entity(&self, uid: u32) -> Option<u64> {
        match self {
            Uids::Alone(uids) => uids.lock().entity(uid),
            Uids::Attached(scene) => scene.with_play(|collection, play| {
                collection.find_uuid(play.uids.entity(uid)?).map(|loc| collection.handle(loc))
            }),
        }
    }

    /// The registered UIDs, rising.
    pub fn list(&self) -> Vec<u32> {
        on_either!(self, pairs().map(|(uid, _)| uid).collect())
    }

    pub fn release(&self, uid: u32) {
        on_either!(self, release(uid));
    }

    pub fn reset(&self) {
        on_either!(self, reset());
    }

    pub fn max(&self) -> u32 {
        on_either!(self, max())
    }

    pub fn set_max(&self, max: u32) -> Result<()> {
        on_either!(self, set_max(max))
    }
}
