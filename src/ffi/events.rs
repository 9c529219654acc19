//! Change events.

use super::args::{Out, boolean};
use super::collection::{pf_collection, pf_handle, read};
use super::status::pf_status;
use crate::base::fail;

/// It is new: read all of it, the order of its children too. No other bit is set.
pub const PF_EVENT_CREATED: u32 = 1;
/// It is gone, and its handle is stale. Each of its descendants has an event too. No other bit is set.
pub const PF_EVENT_DESTROYED: u32 = 2;
pub const PF_EVENT_PARENT: u32 = 4;
/// Its children or components, or their order, may differ. With a zero handle, the collection's roots.
pub const PF_EVENT_CHILDREN: u32 = 8;
/// Its name or, for a component, the name of its type.
pub const PF_EVENT_NAME: u32 = 16;
pub const PF_EVENT_TRANSFORM: u32 = 32;
/// Its own visibility flag.
pub const PF_EVENT_VISIBLE: u32 = 64;
/// A component's value, or the layout of its type.
pub const PF_EVENT_VALUE: u32 = 128;
pub const PF_EVENT_LINK: u32 = 256;

/// How one object or component differs from what the last poll left you with. Read the new state with the getters.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_event {
    pub handle: pf_handle,
    /// PF_EVENT_ bits. Later versions may set more.
    pub what: u32,
    pub reserved: u32,
}

/// Switches a collection's events on or off. The first poll after switching on reports everything as created.
#[unsafe(no_mangle)]
pub extern "C" fn pf_events_enable(collection: Option<&pf_collection>, enabled: u32) -> pf_status {
    read(collection, |_, collection| boolean(enabled, "enabled").map(|on| collection.listen(on)))
}

/// Takes the events that fit, and sets `count` to the number that were waiting; the rest wait for the next poll. There
/// is at most one for each thing: creations first, parents before children, then changes, then destructions. Edits,
/// propagation, undo, type changes and reloads all send them; runtime writes do not. Fails with PF_ERROR_REFUSED if
/// events are off.
#[unsafe(no_mangle)]
pub extern "C" fn pf_events_poll(
    collection: Option<&pf_collection>,
    mut events: Out<pf_event>,
    item_size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    read(collection, |schema, collection| {
        let mut room = events.items(item_size, capacity, "events")?;
        let Some((taken, waiting)) = collection.poll(schema, capacity) else {
            fail!(Refused, "events are off; enable them on the collection first")
        };
        for event in taken {
            room.push(|| pf_event { handle: event.handle, what: event.what, reserved: 0 });
        }
        count.offer(|| waiting);
        Ok(())
    })
}
