//! Parameters are stored by key and matched by name, and the two differ after a rename. So when an instance gets
//! another prefab, what this layer says to its parameters moves to the keys that have their names there.

use super::Editor;
use crate::base::{Result, Str};
use crate::collection::{Changes, Collection};
use crate::identity::Id;
use crate::layer::ObjectField;

/// The key and the name of each parameter that the root of an instance has.
pub(super) struct ParameterNames(Id, Vec<(Str, Str)>);

impl ParameterNames {
    pub fn of(collection: &Collection, root: Id) -> Self {
        let parameters = collection.locate(root).into_iter().flat_map(|root| collection.inherited_parameters(root));
        Self(root, parameters.map(|it| (it.key, it.name)).collect())
    }

    fn names(&self) -> impl Iterator<Item = &Str> {
        self.1.iter().map(|(_, name)| name)
    }

    fn has_name(&self, name: &Str) -> bool {
        self.names().any(|own| own == name)
    }

    /// With no parameter of that name, it is the key that one would get, so the value waits for it as an orphan.
    fn key_for(&self, name: &Str) -> Str {
        let known = self.1.iter().find(|(_, own)| own == name).map(|(key, _)| key.clone());
        let is_free = |key: &Str| self.1.iter().all(|(taken, _)| taken != key);
        known.or_else(|| candidate_keys(name).find(is_free)).unwrap_or_default()
    }
}

/// The keys that a new parameter may get, in order.
pub(super) fn candidate_keys(name: &str) -> impl Iterator<Item = Str> {
    (1..).map(move |nth| if nth == 1 { name.into() } else { format!("{name}~{nth}").into() })
}

/// Whether it is one of the later `candidate_keys` of that name.
fn is_key_for(key: &str, name: &str) -> bool {
    key.rsplit_once('~').is_some_and(|(start, nth)| start == name && nth.parse::<u32>().is_ok())
}

impl Editor<'_> {
    pub(super) fn rekey_parameters(&mut self, before: &ParameterNames) -> Result<()> {
        let (collection, root, mut changes) = (&*self.collection, before.0, Changes::default());
        let (now, mut moved) = (ParameterNames::of(collection, root), Vec::new());
        for (field, value) in collection.layer().get(root).into_iter().flat_map(|record| record.object_fields()) {
            let (old, with_key): (_, fn(Str) -> ObjectField) = match &field {
                ObjectField::Argument(key) => (key, ObjectField::Argument),
                ObjectField::Passed(key) => (key, ObjectField::Passed),
                _ => continue,
            };
            let known = before.1.iter().find(|(key, _)| key == old).map(|(_, name)| name);
            // An orphan's key is the only name that it has. It yields to the value that had that name in effect.
            let awaited = || now.names().find(|name| *name == old || (is_key_for(old, name) && !before.has_name(name)));
            let Some(name) = known.or_else(awaited) else { continue };
            let new = now.key_for(name);
            if new != *old {
                changes.edit(collection, root).fields.put(field.key(), None);
                moved.push((with_key(new).key(), value.clone()));
            }
        }
        for (key, value) in moved {
            changes.edit(collection, root).fields.put(key, Some(value));
        }
        if changes.is_empty() { Ok(()) } else { self.commit(changes) }
    }
}
