//! Patches, for mods.

use super::args::{Out, Text, required};
use super::prefab::{pf_prefab, produce};
use super::report::pf_report;
use super::status::{call, pf_status};
use crate::base::Report;

/// Makes a patch: a layer over `prefab` that reaches all its instances, and leaves its file alone. Edit, save and load
/// it as any prefab; it cannot be placed. Patches take effect in the order that they are made or loaded, and stay until
/// pf_prefab_remove_patch. Fails with PF_ERROR_CONFLICT if the key is taken.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_create_patch(
    prefab: Option<&pf_prefab>,
    key: Text,
    patch: Out<*mut pf_prefab>,
) -> pf_status {
    produce(patch, Out(std::ptr::null_mut()), || {
        Ok((required(prefab, "prefab")?.inside.collection.create_derived(key.prefab_key("key")?, true)?, Report::new()))
    })
}

/// Lists a prefab's patches in order as PF_ENTRY_PREFAB, then a PF_ENTRY_PATCH_CONFLICT for each value that two set.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_patches(prefab: Option<&pf_prefab>, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| {
        report.required("report")?;
        report.report(required(prefab, "prefab")?.inside.collection.patches());
        Ok(())
    })
}

/// Takes a patch off its prefab, and leaves its file alone. What scenes and games say about its additions becomes
/// orphans, until it is loaded again. Fails with PF_ERROR_WRONG_TYPE for any other prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_remove_patch(patch: Option<&pf_prefab>) -> pf_status {
    call(|| required(patch, "patch")?.inside.collection.remove_patch())
}
