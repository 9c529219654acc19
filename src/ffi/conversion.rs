//! Conversions: what a rename cannot express.

use std::ffi::c_void;
use std::sync::Arc;

use super::args::{Out, Text, required};
use super::cache::pf_sink;
use super::status::{PF_OK, c_string, call, pf_status};
use super::type_def::pf_conversion_def;
use super::types::pf_types;
use crate::base::Limits;
use crate::schema::{Converter, Value};

/// Converts a stored value for the conversions that name it as their `callback`. `json` is the value at `from`; of a
/// struct, it has only the fields that one layer sets. Write the JSON of the value for `to` with pf_sink_write, and
/// return PF_OK. After any other status, or text that is not JSON, the old value is kept as an orphan. It may be asked
/// about one value more than once, on any thread, with locks held, so it must call nothing else in the library.
pub type pf_converter = Option<extern "C" fn(user: *mut c_void, json: Text, sink: &mut pf_sink) -> pf_status>;

/// Supplies the converter with this name, or with NULL withdraws it. It must stay callable until then, or while the
/// registry or any of its caches lives. Values that are loaded without it wait, and are converted at their next load.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_set_converter(
    types: Option<&pf_types>,
    name: Text,
    converter: pf_converter,
    user: *mut c_void,
) -> pf_status {
    call(|| {
        let user = user.expose_provenance();
        let converter = converter.map(|convert| -> Converter {
            Arc::new(move |value| {
                let (json, mut sink) = (c_string(&value.to_string()), pf_sink::new(Limits::default()));
                let status = convert(std::ptr::with_exposed_provenance_mut(user), Text::lend(&json), &mut sink);
                Value::from_json(str::from_utf8(sink.bytes()).ok().filter(|_| status == PF_OK)?).ok()
            })
        });
        required(types, "types")?.types.schema().set_converter(name.get("name")?, converter);
        Ok(())
    })
}

/// Describes one of a type's conversions, in the order that they apply. Its text is borrowed until this pf_types is
/// freed. Fails with PF_ERROR_NOT_FOUND for an unknown type or an index past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_conversion_at(
    types: Option<&pf_types>,
    type_name: Text,
    index: usize,
    mut conversion: Out<pf_conversion_def>,
) -> pf_status {
    call(|| {
        let types = required(types, "types")?;
        let found = types.lender.conversion(&types.types.schema(), type_name.get("type_name")?, index)?;
        conversion.fill(found, "conversion")
    })
}
