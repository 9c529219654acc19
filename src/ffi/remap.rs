//! Links, and the ID remapper.

use uuid::Uuid;

use super::args::{In, Out, required};
use super::cache::pf_cache;
use super::common::pf_uuid;
use super::status::{call, pf_status};
use crate::base::fail;
use crate::edit::Row;
use crate::identity::Link;

/// Where a thing comes from, one level down. All zeros for a scene's own things; a prefab's own link to themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct pf_link {
    /// Its UUID in that prefab. All zeros for a placeholder.
    pub object_id: pf_uuid,
    /// The prefab's UUID.
    pub resource_id: pf_uuid,
}

impl From<Link> for pf_link {
    fn from(link: Link) -> Self {
        Self { object_id: link.object.into(), resource_id: link.prefab.into() }
    }
}

/// An object or component of a hierarchy. A component's parent is its object.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_remap_row {
    pub struct_size: u32,
    pub id: pf_uuid,
    /// For a root: all zeros, or a UUID that no row has.
    pub parent: pf_uuid,
    pub link: pf_link,
}

/// The ID remapper, for a host with a scene graph of its own. `remapped[i]` gets the UUID, parent and link that
/// `rows[i]` would have inside the prefab `target`, which need not exist yet; so the two `id` columns are the map from
/// instance to prefab. A row whose links lead to the target gets its original UUID back, and any other a new one.
/// It loads the prefabs that the rows link to, and changes none. The two arrays have one struct_size, and may be one.
/// Fails with PF_ERROR_CONFLICT if two rows have one UUID, and PF_ERROR_CYCLE if parents form a loop.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_remap(
    cache: Option<&pf_cache>,
    target: pf_uuid,
    rows: In<pf_remap_row>,
    count: usize,
    mut remapped: Out<pf_remap_row>,
) -> pf_status {
    call(|| {
        let some = |id: pf_uuid| Some(Uuid::from(id)).filter(|id| !id.is_nil());
        let Some(target) = some(target) else { fail!(InvalidArgument, "`target` is all zeros") };
        let row = |row: &pf_remap_row| {
            let link = some(row.link.resource_id).map(|prefab| Link { object: row.link.object_id.into(), prefab });
            Row { id: row.id.into(), parent: some(row.parent), link }
        };
        let given = rows.each(count, "rows")?;
        let struct_size = given.first().map_or(0, |row| row.struct_size);
        let rows: Vec<Row> = given.iter().map(row).collect();
        let mut out = remapped.items(struct_size as usize, count, "remapped")?;
        for row in required(cache, "cache")?.cache.remap(target, &rows)? {
            out.push(|| pf_remap_row {
                struct_size,
                id: row.id.into(),
                parent: row.parent.unwrap_or_default().into(),
                link: row.link.into(),
            });
        }
        Ok(())
    })
}
