//! Changing types in four steps, for a host that reloads code or keeps structs of its own.

use std::ffi::c_void;

use super::args::{In, Out, Text, known_flags, owned, required};
use super::component::check_size;
use super::report::pf_report;
use super::status::{call, free, pf_status};
use super::type_def::{definitions, pf_type_def};
use super::types::pf_types;
use crate::base::fail;
use crate::cache::Types;
use crate::retype::{HostValues, Reinstancer};

/// One change of any number of types: add them, collect, define, run. Nothing changes before pf_reinstancer_run, so
/// freeing it earlier abandons the change. A call out of that order fails with PF_ERROR_REFUSED, and a failed call
/// leaves it as it was. Use it from one thread at a time. pf_types_redefine does all four steps in one call.
pub struct pf_reinstancer {
    reinstancer: Reinstancer,
}

/// How far a re-instancer has come.
pub type pf_stage = u32;

/// It takes the types that will change.
pub const PF_STAGE_ADDING: pf_stage = 1;
/// It has collected, and old values are being saved: add your own now.
pub const PF_STAGE_SAVING: pf_stage = 2;
/// It has new definitions, and can take more or run.
pub const PF_STAGE_DEFINING: pf_stage = 3;
/// It has run, and your values can be read back.
pub const PF_STAGE_DONE: pf_stage = 4;

/// Makes pf_reinstancer_run report what it would do, and change nothing.
pub const PF_REINSTANCER_DRY_RUN: u32 = 1;

/// An array of structs that you keep yourself, in their old layout.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_host_values {
    pub struct_size: u32,
    /// The size of one struct.
    pub size: u32,
    pub type_name: Text,
    pub values: In<c_void>,
    pub count: usize,
    /// The struct that they were made from, or NULL for the type's old defaults. A field counts as set if it differs
    /// from this. The other fields follow the archetype, which is itself re-instanced over the new defaults.
    pub archetype: In<c_void>,
    /// NULL, or a byte for each struct. Where it is not zero, all of that struct's fields count as set.
    pub always_modified: In<u8>,
}

/// Starts a change of types. You own the re-instancer, which keeps the registry alive.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_create(
    types: Option<&pf_types>,
    mut reinstancer: Out<*mut pf_reinstancer>,
) -> pf_status {
    call(|| {
        let (types, place) = (required(types, "types")?, reinstancer.required("reinstancer")?);
        place.write(owned(pf_reinstancer { reinstancer: Reinstancer::new(&types.types) }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_free(reinstancer: Option<Box<pf_reinstancer>>) {
    free(reinstancer);
}

/// Step 1: names a struct or enum that may change. One that gets no new definition stays as it is. Fails with
/// PF_ERROR_NOT_FOUND for an unknown type, and PF_ERROR_INVALID_ARGUMENT for one of the library's.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_add_type(reinstancer: Option<&mut pf_reinstancer>, type_name: Text) -> pf_status {
    call(|| required(reinstancer, "reinstancer")?.reinstancer.add_type(type_name.get("type_name")?))
}

/// Step 2: fixes the old definitions, and finds their users in every prefab and scene. `count`, which may be NULL,
/// gets the number of components that use an added type, or have an instanced struct or bag that could. You may go on
/// editing: the run takes prefabs and scenes as they are then.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_collect(reinstancer: Option<&mut pf_reinstancer>, mut count: Out<usize>) -> pf_status {
    call(|| required(reinstancer, "reinstancer")?.reinstancer.collect().map(|found| count.offer(|| found)))
}

/// Adds structs of your own, after collecting and before defining. It copies them and retains their pf_values, so you
/// may free them at once. `index`, which may be NULL, gets their number for pf_reinstancer_values; they count from
/// zero. Fails with PF_ERROR_NOT_FOUND for an unknown type, PF_ERROR_WRONG_TYPE for an enum or a wrong size,
/// PF_ERROR_BAD_HANDLE for a dead pf_value, and PF_ERROR_LIMIT past 2 GiB.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_add_values(
    reinstancer: Option<&mut pf_reinstancer>,
    values: In<pf_host_values>,
    mut index: Out<usize>,
) -> pf_status {
    call(|| {
        let added = required(reinstancer, "reinstancer")?.reinstancer.add_values(|schema| {
            let given = values.get("values")?;
            let ty = schema.get(given.type_name.get("type_name")?)?;
            if !ty.is_struct() {
                fail!(WrongType, "{:?} is an enum; add the struct that holds it", ty.name());
            }
            check_size(ty.name(), ty.size, given.size as usize)?;
            let rows = given.values.bytes(HostValues::measure(ty, given.count)?, "values")?;
            let archetype = (!given.archetype.is_null()).then(|| given.archetype.bytes(ty.size, "archetype"));
            let marks = if given.always_modified.is_null() { 0 } else { given.count };
            let marks = given.always_modified.slice(marks, "always_modified")?;
            HostValues::copy(schema, ty, (rows, given.count), archetype.transpose()?, marks)
        })?;
        index.offer(|| added);
        Ok(())
    })
}

/// Step 3: sets new definitions, of added types and of types that are not registered yet. It copies what it needs.
/// Call it as often as you like, but give a struct that changes size together with those that hold it by value. Fails
/// with PF_ERROR_REFUSED if one changes a type that was not added, or as pf_types_redefine does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_define(
    reinstancer: Option<&mut pf_reinstancer>,
    defs: In<pf_type_def>,
    count: usize,
) -> pf_status {
    call(|| required(reinstancer, "reinstancer")?.reinstancer.define(|schema| definitions(defs, count, schema)))
}

/// Step 4: changes the registry and re-instances every value, all or none. `flags` are PF_REINSTANCER_ bits. The report
/// has PF_ENTRY_VALUE_ and PF_ENTRY_TYPE_RENAMED entries. Fails with PF_ERROR_BUSY while a view is open on a collection
/// that it reaches; PF_ERROR_CONFLICT if another call has changed, since collecting, a type that was added or that
/// your definitions or values use; and PF_ERROR_LIMIT if your values would grow past 2 GiB.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_run(
    reinstancer: Option<&mut pf_reinstancer>,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let dry_run = known_flags(flags, PF_REINSTANCER_DRY_RUN)? != 0;
        required(reinstancer, "reinstancer")?.reinstancer.run(dry_run).map(|entries| report.report(entries))
    })
}

/// After the run, copies out up to `capacity` of the structs that you added as `index`, in their new layout of `size`
/// bytes. `count`, which may be NULL, gets their full number. The pf_values in them are borrowed until the re-instancer
/// is freed. Fails with PF_ERROR_NOT_FOUND for an unknown index, and PF_ERROR_WRONG_TYPE for a wrong size.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_values(
    reinstancer: Option<&pf_reinstancer>,
    index: usize,
    mut values: Out<c_void>,
    size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    call(|| {
        let (stride, total, bytes) = required(reinstancer, "reinstancer")?.reinstancer.result(index)?;
        check_size(&"the new struct", stride, size)?;
        values.bytes(&bytes[..total.min(capacity) * stride], "values")?;
        count.offer(|| total);
        Ok(())
    })
}

/// Its stage; zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_stage(reinstancer: Option<&pf_reinstancer>) -> pf_stage {
    reinstancer.map_or(0, |reinstancer| reinstancer.reinstancer.stage() as u32)
}

/// Whether the type with this old or new name is being re-instanced: 1 from its adding until the run, and otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_is_changing(
    reinstancer: Option<&pf_reinstancer>,
    type_name: Text,
    mut changing: Out<u32>,
) -> pf_status {
    call(|| {
        let reinstancer = &required(reinstancer, "reinstancer")?.reinstancer;
        changing.set("changing", reinstancer.is_changing(type_name.get("type_name")?).into())
    })
}

/// Copies of the registry before the change, and with the definitions set so far; either output may be NULL. You own
/// them, and changing one affects nothing else. A type has the same index in both. The old one reads the pf_values
/// that were made before the run, also after it.
#[unsafe(no_mangle)]
pub extern "C" fn pf_reinstancer_definitions(
    reinstancer: Option<&pf_reinstancer>,
    mut old_types: Out<*mut pf_types>,
    mut new_types: Out<*mut pf_types>,
) -> pf_status {
    call(|| {
        let reinstancer = &required(reinstancer, "reinstancer")?.reinstancer;
        old_types.offer(|| owned(Types::from(reinstancer.old_schema().clone()).into()));
        new_types.offer(|| owned(Types::from(reinstancer.new_schema().clone()).into()));
        Ok(())
    })
}
