//! Parameters and public names.

use super::args::{Out, Text, required};
use super::collection::{peek, pf_collection, pf_handle, pf_object};
use super::prefab::pf_prefab;
use super::status::{call, pf_status};
use super::type_listing::Lender;

/// Makes the parameter `name`, new or not, drive the field `path` of a component in the prefab, or the parameter `path`
/// of a nested instance's root. With a NULL `path`, it gives the object or component the public name `name`. Fails
/// with PF_ERROR_WRONG_TYPE if the parameter has another kind or the path is not a whole field, and PF_ERROR_CONFLICT
/// if another parameter drives that.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_expose(prefab: Option<&pf_prefab>, name: Text, thing: pf_handle, path: Text) -> pf_status {
    call(|| {
        let (name, path) = (name.get("name")?, path.optional("path")?);
        required(prefab, "prefab")?.inside.collection.edit(|editor| match path {
            Some(path) => editor.expose(name, editor.collection.thing(thing)?, path),
            None => editor.set_public_name(name, Some(editor.collection.thing(thing)?)),
        })
    })
}

/// Takes back a pf_prefab_expose with the same arguments or, with a `thing` of zero, the whole parameter `name`. Fails
/// with PF_ERROR_NOT_FOUND if the prefab exposes no such thing.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_unexpose(
    prefab: Option<&pf_prefab>,
    name: Text,
    thing: pf_handle,
    path: Text,
) -> pf_status {
    call(|| {
        let (name, path) = (name.get("name")?, path.optional("path")?);
        required(prefab, "prefab")?.inside.collection.edit(|editor| match path {
            _ if thing == 0 => editor.unexpose(name, None),
            Some(path) => editor.unexpose(name, Some((editor.collection.thing(thing)?, path))),
            None => editor.set_public_name(name, None),
        })
    })
}

/// Renames a parameter. Instances keep their values, also in closed files. Fails with PF_ERROR_NOT_FOUND, and with
/// PF_ERROR_CONFLICT if the new name is taken.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_rename_parameter(prefab: Option<&pf_prefab>, from: Text, to: Text) -> pf_status {
    call(|| {
        let inside = &required(prefab, "prefab")?.inside.collection;
        inside.edit(|editor| editor.rename_parameter(from.get("from")?, to.get("to")?))
    })
}

/// One field that a parameter drives, or one public name. Its text is borrowed while the cache or its scenes live.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_exposed {
    /// The component that has the field, or what has the public name. Zero if this collection has removed it.
    pub thing: pf_handle,
    pub name: Text,
    /// The field; NULL for a public name.
    pub path: Text,
}

/// Lists what the root of an instance, a nested instance or a prefab exposes: each parameter by name, once for each
/// field that it drives at any depth, and then the public names. Any other object has none.
/// A parameter's value is at the path "parameters.NAME" of that root, for the pf_field_ calls.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_exposed(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut exposed: Out<pf_exposed>,
    item_size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    let lender = collection.map(|it| it.collection.cache().context().attachments.get::<Lender>());
    peek(collection, |schema, collection| {
        let (lender, root, mut found) = (required(lender, "collection")?, collection.object(object)?, Vec::new());
        for parameter in collection.parameters(schema, root) {
            for field in &parameter.fields {
                let path = collection.resolver(schema).type_of(field.component).map(|ty| &ty.leaves[field.leaf].path);
                found.push((
                    field.component,
                    lender.text(&parameter.name),
                    path.map_or(Text::NULL, |it| lender.text(it)),
                ));
            }
        }
        found.extend(collection.public_names(root).iter().map(|(name, thing)| (*thing, lender.text(name), Text::NULL)));
        let mut items = exposed.items(item_size, capacity, "exposed")?;
        for &(loc, name, path) in &found {
            items.push(|| pf_exposed {
                thing: if collection.is_present(loc) { collection.handle(loc) } else { 0 },
                name,
                path,
            });
        }
        count.offer(|| found.len());
        Ok(())
    })
}

/// The object or component with a public name, in the instance or prefab with this root; or zero.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_find_public(
    collection: Option<&pf_collection>,
    object: pf_object,
    name: Text,
    mut found: Out<pf_handle>,
) -> pf_status {
    peek(collection, |_, collection| {
        let thing = collection.find_public(collection.object(object)?, &name.get("name")?.into());
        found.found("found", collection, thing.filter(|loc| collection.is_present(*loc)))
    })
}
