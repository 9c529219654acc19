//! Structs to which later versions can add fields, so that a program and the library may disagree on their size.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::{MaybeUninit, offset_of};

use super::args::{In, Out};
use crate::base::{Result, fail};

/// A struct to which later versions can add fields. It begins with `uint32_t struct_size`, unless it is only ever
/// written through `Items`.
///
/// # Safety
/// The type is `repr(C)`, has no implicit padding at its end, and is valid as all zeros.
pub unsafe trait Growable: Copy {
    /// Its size when it was first released, which is the least that a program may pass.
    const FIRST_SIZE: usize;
}

/// Where a field ends, with the padding that would follow it at the end of the struct.
const fn end_of<T, Field>(offset: usize, _: fn(&T) -> &Field) -> usize {
    (offset + size_of::<Field>()).next_multiple_of(align_of::<T>())
}

/// Each struct, with the field that it ended at when it was first released.
macro_rules! growable {
    ($($module:ident::$name:ident.$last:ident,)*) => {
        $(
            // SAFETY: each is a `repr(C)` struct of numbers and pointers that may be null.
            unsafe impl Growable for super::$module::$name {
                const FIRST_SIZE: usize = end_of(offset_of!(Self, $last), |it: &Self| &it.$last);
            }
        )*

        #[cfg(all(test, target_os = "linux", target_pointer_width = "64"))]
        const FIRST_SIZES: &[(&str, usize)] = &[$((stringify!($name), super::$module::$name::FIRST_SIZE),)*];
    };
}

growable! {
    assets::pf_prefab_info.path,
    cache::pf_cache_options.key_rules,
    collection::pf_placed.reserved,
    common::pf_limits.reserved,
    data::pf_initial.stride,
    document::pf_document_options.limits,
    document_animation::pf_animation.duration,
    document_animation::pf_channel.pointer,
    document_parts::pf_node.weight_count,
    document_parts::pf_scene.root_count,
    document_parts::pf_skin.joint_count,
    document_parts::pf_camera.z_far,
    document_parts::pf_light.outer_cone_angle,
    events::pf_event.reserved,
    document_read::pf_material.alpha_cutoff,
exposed::pf_exposed.path,
    hooks::pf_allocator.deallocate,
    hooks::pf_file_info.version,
    hooks::pf_file_system.remove,
    inspect::pf_provenance.prefab,
    mesh::pf_mesh_info.morph_target_count,
    mesh::pf_primitive.index_count,
    mesh::pf_stream.element_count,
    query::pf_term.size,
    reimport::pf_known_part.index,
    reimport::pf_reimport_options.mapping_count,
    reinstancer::pf_host_values.always_modified,
    remap::pf_remap_row.link,
    report::pf_entry.message,
    restructuring::pf_make_options.reserved_pointer,
    template::pf_template_member.reserved,
    template::pf_template_column.indirect_reference_count,
    type_def::pf_field_def.default_json,
    type_def::pf_member_def.value,
    type_def::pf_rename_def.to,
    type_def::pf_conversion_def.callback,
    type_def::pf_attributes_def.json,
    type_def::pf_type_def.rename_count,
    type_listing::pf_attributes.reserved,
    type_listing::pf_type_info.layout,
}

/// No struct will grow this large, so a larger `struct_size` is uninitialised memory.
const LARGEST_STRUCT: usize = 4096;

fn check_struct_size<T: Growable>(size: usize, name: &str) -> Result<()> {
    if !(T::FIRST_SIZE..=LARGEST_STRUCT).contains(&size) {
        fail!(InvalidArgument, "the struct_size of `{name}` is {size}; set it to sizeof the struct");
    }
    Ok(())
}

impl<T: Growable> In<T> {
    /// Reads options, where NULL and all zeros mean the defaults.
    pub(super) fn options(&self, name: &str) -> Result<T> {
        if self.is_null() || In(self.0.cast::<c_void>()).bytes(T::FIRST_SIZE, name)?.iter().all(|&byte| byte == 0) {
            // SAFETY: `Growable` types are valid as zeros.
            return Ok(unsafe { std::mem::zeroed() });
        }
        self.get(name)
    }

    pub(super) fn get(&self, name: &str) -> Result<T> {
        Ok(self.each(1, name)?[0])
    }

    /// Reads an array whose stride is the `struct_size` of its first element.
    pub(super) fn each(&self, count: usize, name: &str) -> Result<Vec<T>> {
        self.collect(count, name)
    }

    /// As `each`, into any list.
    #[inline]
    pub(super) fn collect<List: FromIterator<T>>(&self, count: usize, name: &str) -> Result<List> {
        if count == 0 {
            return Ok(List::from_iter([]));
        }
        let size = In(self.0.cast::<u32>()).slice(1, name)?[0] as usize;
        check_struct_size::<T>(size, name)?;
        let (start, known) = (In(self.0.cast::<c_void>()), size.min(size_of::<T>()));
        let read = |bytes: &[u8]| {
            if bytes[..4] != (size as u32).to_ne_bytes() {
                fail!(InvalidArgument, "the elements of `{name}` differ in struct_size");
            }
            if bytes[known..].iter().any(|&byte| byte != 0) {
                fail!(Unsupported, "`{name}` sets a field that this version of the library does not have");
            }
            let mut value = MaybeUninit::<T>::zeroed();
            // SAFETY: both sides hold `known` bytes, which the host wrote as a `T`; the rest stays zero.
            unsafe {
                std::ptr::copy_nonoverlapping(bytes.as_ptr(), value.as_mut_ptr().cast(), known);
                Ok(value.assume_init())
            }
        };
        start.bytes(count.saturating_mul(size), name)?.chunks_exact(size).map(read).collect()
    }
}

/// An output array of structs that may have another size in the host's version of the header.
pub struct Items<'a, T> {
    room: std::slice::ChunksExactMut<'a, MaybeUninit<u8>>,
    item: PhantomData<T>,
}

impl<T: Growable> Items<'_, T> {
    /// Writes the next item if there is room. Fields that only the host knows become zero.
    #[inline]
    pub(super) fn push(&mut self, item: impl FnOnce() -> T) {
        let Some(place) = self.room.next() else { return };
        let item = item();
        // SAFETY: they are the bytes of `item`, and `MaybeUninit` allows for its padding.
        let bytes = unsafe { std::slice::from_raw_parts((&raw const item).cast(), size_of::<T>()) };
        match place.split_at_mut_checked(bytes.len()) {
            Some((known, unknown)) => {
                known.copy_from_slice(bytes);
                unknown.fill(MaybeUninit::new(0));
            }
            None => place.copy_from_slice(&bytes[..place.len()]),
        }
    }
}

impl<T: Growable> Out<T> {
    pub(super) fn items(&mut self, item_size: usize, capacity: usize, name: &str) -> Result<Items<'_, T>> {
        if capacity > 0 && !(T::FIRST_SIZE..=LARGEST_STRUCT).contains(&item_size) {
            fail!(InvalidArgument, "the size of one of `{name}` is given as {item_size}; pass sizeof the struct");
        }
        // SAFETY: `Out` is a transparent pointer, whatever it points at.
        let bytes = unsafe { &mut *std::ptr::from_mut(self).cast::<Out<u8>>() };
        let room = bytes.slice(capacity.saturating_mul(item_size), name)?;
        Ok(Items { room: room.chunks_exact_mut(item_size.max(1)), item: PhantomData })
    }

    /// Fills as much as the host's version of the struct has, and leaves its `struct_size` alone.
    pub(super) fn fill(&mut self, value: T, name: &str) -> Result<()> {
        let size = In(self.0.cast::<u32>().cast_const()).slice(1, name)?[0] as usize;
        check_struct_size::<T>(size, name)?;
        let (from, to) = ((&raw const value).cast::<u8>(), self.0.cast::<u8>());
        // SAFETY: the host's struct holds `size` bytes, ours `size_of::<T>()`, and both at least four.
        unsafe { std::ptr::copy_nonoverlapping(from.add(4), to.add(4), size.min(size_of::<T>()) - 4) };
        Ok(())
    }
}

#[cfg(all(test, target_os = "linux", target_pointer_width = "64"))]
mod tests {
    use std::collections::BTreeMap;

    /// The snapshot never loses a line, so the least size that it has for a struct is the first.
    #[test]
    fn first_sizes_are_those_of_the_abi_snapshot() {
        let mut released = BTreeMap::new();
        for line in include_str!("../../tests/golden/abi.txt").lines() {
            if let ["struct", name, "has", "at", "least", size, "bytes"] = line.split(' ').collect::<Vec<_>>()[..] {
                let size: usize = size.parse().unwrap();
                released.entry(name).and_modify(|least: &mut usize| *least = size.min(*least)).or_insert(size);
            }
        }
        assert_eq!(BTreeMap::from_iter(super::FIRST_SIZES.iter().copied()), released);
    }
}
