//! UID registries.

use super::args::{Out, owned, required};
use super::collection::pf_collection;
use super::status::{call, free, pf_status};
use crate::base::{Result, fail};
use crate::game::Uids;

/// Pairs of a non-zero 32-bit UID and a non-zero 64-bit entity, and the highest UID that the game has issued.
pub struct pf_uids {
    uids: Uids,
}

fn with(uids: Option<&pf_uids>, body: impl FnOnce(&Uids) -> Result<()>) -> pf_status {
    call(|| body(&required(uids, "uids")?.uids))
}

fn non_zero(entity: u64) -> Result<u64> {
    if entity == 0 {
        fail!(InvalidArgument, "zero is not an entity");
    }
    Ok(entity)
}

/// Makes an empty registry whose entities are numbers of your own.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_create(mut uids: Out<*mut pf_uids>) -> pf_status {
    call(|| {
        uids.required("uids")?.write(owned(pf_uids { uids: Uids::Alone(Default::default()) }));
        Ok(())
    })
}

/// Opens the registry of a scene, whose entities are the handles of its objects and components. A scene has one, which
/// lasts as long as it does and goes into its save games. Fails with PF_ERROR_WRONG_TYPE for the inside of a prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_attach(collection: Option<&pf_collection>, mut uids: Out<*mut pf_uids>) -> pf_status {
    call(|| {
        let (scene, uids) = (&required(collection, "collection")?.collection, uids.required("uids")?);
        scene.check_is_scene()?;
        uids.write(owned(pf_uids { uids: Uids::Attached(scene.clone()) }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_free(uids: Option<Box<pf_uids>>) {
    free(uids);
}

/// Gives the entity's UID. If it has none, the max goes up by one and that becomes its UID. With an `entity` of zero a
/// number is issued and nothing is registered. Fails with PF_ERROR_LIMIT when the UIDs have run out.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_assign(uids: Option<&pf_uids>, entity: u64, mut uid: Out<u32>) -> pf_status {
    with(uids, |uids| {
        uid.required("uid")?.write(uids.get_or_assign((entity != 0).then_some(entity))?);
        Ok(())
    })
}

/// Pairs an entity with a UID, releases the entity's earlier UID, and raises the max if need be. Fails with
/// PF_ERROR_CONFLICT if the UID belongs to another entity, even an absent one.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_register(uids: Option<&pf_uids>, entity: u64, uid: u32) -> pf_status {
    with(uids, |uids| uids.register(non_zero(entity)?, uid))
}

/// The entity that has a UID, or zero. A scene's pair outlives its object, and gives zero until that returns.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_find_entity(uids: Option<&pf_uids>, uid: u32, mut entity: Out<u64>) -> pf_status {
    with(uids, |uids| entity.set("entity", uids.entity(uid).unwrap_or(0)))
}

/// The UID of an entity, or zero. It assigns none.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_find_uid(uids: Option<&pf_uids>, entity: u64, mut uid: Out<u32>) -> pf_status {
    with(uids, |uids| uid.set("uid", uids.uid(non_zero(entity)?)?.unwrap_or(0)))
}

/// Lists the registered UIDs in rising order, with those of absent objects.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_list(
    uids: Option<&pf_uids>,
    mut items: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    with(uids, |uids| items.list(capacity, count, uids.list()))
}

/// Removes the pair that has this UID, if there is one. The number is not issued again.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_release(uids: Option<&pf_uids>, uid: u32) -> pf_status {
    call(|| required(uids, "uids").map(|uids| uids.uids.release(uid)))
}

/// Removes every pair, and keeps the max.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_reset(uids: Option<&pf_uids>) -> pf_status {
    call(|| required(uids, "uids").map(|uids| uids.uids.reset()))
}

/// The highest UID that has been issued or registered; zero at first.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_max(uids: Option<&pf_uids>, mut max: Out<u32>) -> pf_status {
    with(uids, |uids| max.set("max", uids.max()))
}

/// Restores the max. Fails with PF_ERROR_CONFLICT if a higher UID is registered.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uids_set_max(uids: Option<&pf_uids>, max: u32) -> pf_status {
    with(uids, |uids| uids.set_max(max))
}
