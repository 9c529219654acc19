//! Direct access to all the components of one type.

use std::ffi::c_void;

use super::args::{Out, Text, known_flags, owned, required};
use super::collection::{pf_collection, pf_component, pf_object};
use super::component::check_size;
use super::status::{call, free, pf_status};
use crate::cache::View;

/// The live bytes of every component of one type in a collection. While it is open, a call from any thread that would
/// move or rewrite them fails with PF_ERROR_BUSY: an edit of that type's values, or any edit of the structure, in this
/// collection or in a prefab that it uses. Reading is allowed; keeping it apart from your own writes is up to you.
pub struct pf_view {
    view: View,
}

/// Structs that lie side by side.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_run {
    pub data: *mut c_void,
    pub count: usize,
}

/// Lets you write through the view. These are runtime writes: they record nothing, and last until an edit reaches the
/// same field. A pf_value that you write is not kept alive for you.
pub const PF_VIEW_WRITE: u32 = 1;

/// Opens a view. `size` is that of your struct, and `flags` are PF_VIEW_ bits. Every object has a "pf.Transform", which
/// is a pf_transform, and a "pf.Visible", which is one byte. Fails with PF_ERROR_NOT_FOUND or PF_ERROR_WRONG_TYPE.
#[unsafe(no_mangle)]
pub extern "C" fn pf_view_open(
    collection: Option<&pf_collection>,
    type_name: Text,
    size: usize,
    flags: u32,
    mut view: Out<*mut pf_view>,
) -> pf_status {
    call(|| {
        let (name, writable, out) =
            (type_name.get("type_name")?, known_flags(flags, PF_VIEW_WRITE)? != 0, view.required("view")?);
        let view = required(collection, "collection")?.collection.open_view(name, writable)?;
        check_size(&name, view.stride, size)?;
        out.write(owned(pf_view { view }));
        Ok(())
    })
}

/// Lists the runs that together hold the structs, in no particular order. They are valid until the view is freed.
#[unsafe(no_mangle)]
pub extern "C" fn pf_view_runs(
    view: Option<&pf_view>,
    mut runs: Out<pf_run>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| {
        runs.list(
            capacity,
            count,
            required(view, "view")?.view.runs.iter().map(|run| pf_run { data: run.start.cast(), count: run.count }),
        )
    })
}

/// Lists the component that each struct is, run after run. For "pf.Transform" and "pf.Visible" it lists the objects.
#[unsafe(no_mangle)]
pub extern "C" fn pf_view_components(
    view: Option<&pf_view>,
    mut components: Out<pf_component>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| {
        let View { collection, ty, .. } = &required(view, "view")?.view;
        collection.peek(|_, collection| {
            components.list(capacity, count, collection.viewed(*ty).map(|loc| collection.handle(loc)))
        })
    })
}

/// Lists the object that each struct belongs to, run after run.
#[unsafe(no_mangle)]
pub extern "C" fn pf_view_objects(
    view: Option<&pf_view>,
    mut objects: Out<pf_object>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| {
        let View { collection, ty, .. } = &required(view, "view")?.view;
        collection.peek(|_, collection| {
            let object = |loc| collection.is_component(loc).then(|| collection.parent(loc)).flatten().unwrap_or(loc);
            objects.list(capacity, count, collection.viewed(*ty).map(|loc| collection.handle(object(loc))))
        })
    })
}

/// Closes the view.
#[unsafe(no_mangle)]
pub extern "C" fn pf_view_free(view: Option<Box<pf_view>>) {
    free(view);
}
