//! The type registry: creating it, defining types, and the types file.

use std::ffi::c_void;

use super::args::{In, Out, Text, owned, required};
use super::buffer::pf_buffer;
use super::common::pf_limits;
use super::report::pf_report;
use super::status::{call, free, pf_status};
use super::type_def::{definitions, pf_type_def};
use super::type_listing::Lender;
use crate::base::{Limits, Report, Result, fail};
use crate::cache::Types;
use crate::format::read_types;

/// A registry of your structs and enums. Other calls name them, and the kinds of fields, by text.
pub struct pf_types {
    pub(super) types: Types,
    pub(super) lender: Lender,
}

impl From<Types> for pf_types {
    fn from(types: Types) -> Self {
        Self { types, lender: Lender::default() }
    }
}

/// Creates a registry that holds only the library's own types, whose names start with "pf.". You own it.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_create(mut types: Out<*mut pf_types>) -> pf_status {
    call(|| {
        types.required("types")?.write(owned(Types::default().into()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_types_free(types: Option<Box<pf_types>>) {
    free(types);
}

/// Registers new types, all or none, and copies what it needs. They may use each other in any order, and repeating a
/// registered definition does nothing. Fails with PF_ERROR_CONFLICT if one differs from the registered type;
/// PF_ERROR_NOT_FOUND if a kind names an unknown type; PF_ERROR_WRONG_TYPE if a size or default does not fit its kind;
/// PF_ERROR_CYCLE if a struct holds itself by value; and PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_define(types: Option<&pf_types>, defs: In<pf_type_def>, count: usize) -> pf_status {
    call(|| {
        let changed = required(types, "types")?.types.change(|schema| {
            let mut defs = definitions(defs, count, schema)?;
            let next = schema.with(defs.clone())?;
            let mut pairs = schema.types().iter().zip(next.types());
            if let Some((old, _)) = pairs.find(|(old, new)| old.laid_out_def() != new.laid_out_def()) {
                fail!(
                    Conflict,
                    "type {:?} is registered with another definition; redefine it to change it",
                    old.name()
                );
            }
            defs.retain(|def| schema.find(&def.name).is_none());
            Ok(defs)
        });
        changed.map(drop)
    })
}

/// As pf_types_define, but a definition may also change or rename a registered type. Every value that uses it is
/// re-instanced, and the report says how. Fails with PF_ERROR_CONFLICT if a version is lower than its history needs.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_redefine(
    types: Option<&pf_types>,
    defs: In<pf_type_def>,
    count: usize,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        report.report(required(types, "types")?.types.change(|schema| definitions(defs, count, schema))?);
        Ok(())
    })
}

/// Writes your types, with their versions and renames, to a types file, atomically. Fails with PF_ERROR_NOT_FOUND if
/// the folder is missing, or PF_ERROR_IO.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_save(types: Option<&pf_types>, path: Text) -> pf_status {
    call(|| required(types, "types")?.types.save_file(path.path("path")?))
}

/// As pf_types_save, to a buffer that you own.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_save_memory(types: Option<&pf_types>, mut buffer: Out<*mut pf_buffer>) -> pf_status {
    call(|| {
        let bytes = required(types, "types")?.types.save_bytes()?;
        buffer.required("buffer")?.write(owned(bytes.into()));
        Ok(())
    })
}

fn load(types: &Types, bytes: &[u8], limits: &Limits) -> Result<Report> {
    let loaded = read_types(bytes, limits)?;
    types.change(|schema| schema.merge_loaded(loaded))
}

/// Adds the types of a types file, all or none. A registered type of the same or a later version keeps its definition
/// and gains the file's renames; an earlier one is redefined, which the report describes. `limits` may be NULL. Fails
/// with PF_ERROR_NOT_FOUND, PF_ERROR_IO, PF_ERROR_DAMAGED, PF_ERROR_TOO_NEW, PF_ERROR_LIMIT, or as pf_types_redefine.
/// pf_cache_reload follows the file from now on, and the types that came from it change with it at any version.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_load(
    types: Option<&pf_types>,
    path: Text,
    limits: In<pf_limits>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let (types, path, limits) = (&required(types, "types")?.types, path.path("path")?, limits.limits()?);
        report.report(types.load_file(path, &limits)?);
        Ok(())
    })
}

/// As pf_types_load, from the bytes of the file.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_load_memory(
    types: Option<&pf_types>,
    bytes: In<c_void>,
    size: usize,
    limits: In<pf_limits>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        report.report(load(&required(types, "types")?.types, bytes.bytes(size, "bytes")?, &limits.limits()?)?);
        Ok(())
    })
}
