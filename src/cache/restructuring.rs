//! Variants and patches from nothing, bases, and objects that go from one scene to another.

use std::sync::Arc;

use uuid::Uuid;

use super::edit::Reach;
use super::{CacheRef, CollectionRef};
use crate::base::{Report, Result, fail};
use crate::collection::{Changes, Handle, ROOT};
use crate::edit::{Making, NewThing};
use crate::format::PrefabHead;
use crate::identity::{Id, IdMap, IdStep, PrefabKey};
use crate::layer::{Instance, Record};

impl CollectionRef {
    /// A prefab that sets nothing yet over this one: a variant of it, or a patch.
    pub fn create_derived(&self, key: PrefabKey, is_patch: bool) -> Result<CollectionRef> {
        let made = self.cache().open_by(|edit| {
            let (base, uuids) = (edit.cache.placeable(self.index())?, &edit.cache.context.uuids);
            let (id, template) = (uuids.next(), self.open().template().expect("it is a prefab"));
            edit.cache.check_key_is_free(id, &key, "the new prefab")?;
            // A patch names each member by the UUID that it has in the prefab.
            let root = if is_patch { template.shape.members[ROOT].uuid } else { uuids.next() };
            let ids = IdMap::new(root, vec![IdStep { seed: (!is_patch).then_some(root), pins: Default::default() }]);
            let instance = Some(Arc::new(Instance { prefab: base.clone(), ids }));
            let mut changes = Changes::default();
            changes.put(
                Id::own(root),
                Record { own: true, instance, label: Some(template.names[ROOT].clone()), ..Record::default() },
            );
            let head = PrefabHead { patches: is_patch.then_some(base), ..PrefabHead::new(key, root) };
            Ok((edit.make_prefab(id, head, |inside| inside.commit(changes))?, ()))
        });
        made.map(|(prefab, ())| prefab)
    }

    pub fn set_base(&self, base: &CollectionRef) -> Result<Report> {
        self.check_same_cache(base)?;
        self.cache().edit(|edit| {
            let base = edit.cache.placeable(base.index())?;
            edit.on(self.index(), |editor| editor.set_base(&base))
        })
    }

    /// Makes an instance of `prefab`, or else a component of this type, or else an object.
    pub fn make(&self, prefab: Option<&CollectionRef>, component: Option<&str>, making: &Making) -> Result<Handle> {
        prefab.map_or(Ok(()), |prefab| self.check_same_cache(prefab))?;
        self.edit_reaching(Reach::All, prefab.map(CollectionRef::index).as_slice(), |editor, prefabs| {
            let thing = match (prefabs.first(), component) {
                (Some(_), Some(_)) => fail!(InvalidArgument, "a thing cannot be both an instance and a component"),
                (Some(prefab), None) => NewThing::Instance(prefab),
                (None, Some(ty)) => NewThing::Component(ty),
                (None, None) => NewThing::Object,
            };
            editor.make(thing, making)
        })
    }

    /// Moves a subtree to under `parent` in another scene. Returns its handle there.
    pub fn transfer(&self, object: Handle, target: &CollectionRef, parent: Handle) -> Result<Handle> {
        self.check_same_cache(target)?;
        if let Some(prefab) = [self, target].into_iter().find(|it| it.open().is_prefab()) {
            fail!(WrongType, "{} is not a scene; use create, apply or duplicate", prefab.open().describe());
        }
        if self.is_same(target) {
            fail!(InvalidArgument, "the object is in that scene already; move it");
        }
        self.cache().edit(|edit| {
            let luggage = edit.on(self.index(), |editor| editor.pack_up(object))?;
            let moved = edit.on(target.index(), |editor| luggage.arrive(editor, parent))?;
            edit.on(self.index(), |editor| luggage.depart(editor)).map(|()| moved)
        })
    }
}

impl CacheRef {
    /// The open scene that has a present thing with this UUID, and that thing. Of several, the one opened first.
    pub fn find_in_scenes(&self, uuid: Uuid) -> Option<(CollectionRef, Handle)> {
        self.read(|cache| {
            cache.iter().filter(|(_, open)| !open.is_prefab()).find_map(|(index, _)| {
                let mut scene = cache.peek(index);
                let loc = scene.find_uuid(uuid)?;
                Some((self.handle_if_open(cache, index)?, scene.handle(loc)))
            })
        })
    }
}
