//! Changes of structure that are asked for while a query or a view is open, and made together afterwards.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::CollectionRef;
use super::edit::Reach;
use crate::base::{Result, fail, memory};
use crate::collection::{
    Batch, Collection, CollectionIndex, Handle, InitialValues, Loc, check_writable, hold_heap_values, root_lacks,
};
use crate::edit::Editor;
use crate::identity::{Id, PrefabRef};
use crate::schema::heap::Held;
use crate::schema::{DISABLED, Data, DataId, KeptData, Schema, TypeIndex};

enum Command {
    /// `prefab` is a place in `Commands::prefabs`, and `values` are places in `Commands::values`.
    Spawn {
        root: Handle,
        prefab: usize,
        parent: Handle,
        values: Range<usize>,
    },
    Add {
        component: Handle,
        object: Handle,
        ty: TypeIndex,
        values: Range<usize>,
    },
    Remove {
        object: Handle,
        ty: TypeIndex,
    },
    SetEnabled {
        object: Handle,
        is_enabled: bool,
    },
    Destroy(Handle),
}

/// A runtime write to something that a command makes.
struct PendingValue {
    id: DataId,
    data: KeptData,
    /// Its place in `Commands::bytes`.
    bytes: Range<usize>,
}

pub struct Commands {
    scene: CollectionRef,
    commands: Vec<Command>,
    /// The handles keep the prefabs loaded.
    prefabs: Vec<CollectionRef>,
    prefab_places: HashMap<CollectionIndex, usize>,
    /// The handles that have been promised to components.
    components: HashSet<Handle>,
    values: Vec<PendingValue>,
    bytes: Vec<u8>,
    held: Vec<Held>,
}

impl Commands {
    pub fn new(scene: &CollectionRef) -> Result<Self> {
        if scene.open().is_prefab() {
            fail!(WrongType, "{} is a prefab, and commands are for scenes", scene.open().describe());
        }
        let (commands, prefabs, prefab_places, components, values, bytes, held) = Default::default();
        Ok(Self { scene: scene.clone(), commands, prefabs, prefab_places, components, values, bytes, held })
    }

    /// Returns the handle that the instance's root will have.
    pub fn spawn(&mut self, prefab: &CollectionRef, parent: Handle, values: &[InitialValues]) -> Result<Handle> {
        self.scene.check_same_cache(prefab)?;
        if !values.is_empty() || !prefab.open().is_prefab() {
            self.check_values_fit(prefab, values)?;
        }
        self.check_not_component(parent)?;
        let (root, values) = self.promise(values)?;
        let prefab = *self.prefab_places.entry(prefab.index()).or_insert_with(|| {
            self.prefabs.push(prefab.clone());
            self.prefabs.len() - 1
        });
        memory::push(&mut self.commands, Command::Spawn { root, prefab, parent, values })?;
        Ok(root)
    }

    /// A value that the prefab has no place for is refused now, since it would hold up all the other commands later.
    fn check_values_fit(&self, prefab: &CollectionRef, values: &[InitialValues]) -> Result<()> {
        prefab.peek(|schema, inside| {
            let Some(root) = inside.inside.and_then(|it| inside.locate(Id::own(it.root))) else {
                fail!(WrongType, "the collection is a scene, not a prefab")
            };
            let lacked = |data: &Data| inside.cell_of(root, data.ty.index).is_none();
            values.iter().try_for_each(|it| match Some(schema.data(it.data)?).filter(lacked) {
                Some(data) => Err(root_lacks(inside.name(root), data)),
                None => Ok(()),
            })
        })
    }

    /// Returns the handle that the component will have. With no `value` it has its defaults.
    pub fn add(&mut self, object: Handle, ty: DataId, value: Option<&[u8]>) -> Result<Handle> {
        let values = value.map(|bytes| InitialValues { data: ty, size: bytes.len(), stride: 0, bytes });
        let ty = self.component_type(ty)?;
        self.check_not_component(object)?;
        let (component, values) = self.promise(values.as_slice())?;
        memory::push(&mut self.commands, Command::Add { component, object, ty, values })?;
        self.components.insert(component);
        Ok(component)
    }

    pub fn remove(&mut self, object: Handle, ty: DataId) -> Result<()> {
        let ty = self.component_type(ty)?;
        self.check_not_component(object)?;
        memory::push(&mut self.commands, Command::Remove { object, ty })
    }

    pub fn set_enabled(&mut self, object: Handle, is_enabled: bool) -> Result<()> {
        self.check_not_component(object)?;
        memory::push(&mut self.commands, Command::SetEnabled { object, is_enabled })
    }

    pub fn destroy(&mut self, thing: Handle) -> Result<()> {
        memory::push(&mut self.commands, Command::Destroy(thing))
    }

    /// The mistake is refused now, since it would hold up all the other commands later.
    fn check_not_component(&self, object: Handle) -> Result<()> {
        if self.components.contains(&object) {
            fail!(WrongType, "handle {object:#x} is promised to a component, not an object");
        }
        if object == 0 { Ok(()) } else { self.scene.peek(|_, scene| object_in(scene, object).map(drop)) }
    }

    fn component_type(&self, id: DataId) -> Result<TypeIndex> {
        self.scene.peek(|schema, _| Ok(schema.component_type(id)?.index))
    }

    /// Takes a handle for a new thing, and keeps a copy of its values.
    fn promise(&mut self, values: &[InitialValues]) -> Result<(Handle, Range<usize>)> {
        let first = self.values.len();
        self.scene.peek(|schema, scene| {
            for &InitialValues { data: id, size, bytes, .. } in values {
                let (data, start) = (schema.sized_data(id, size)?, self.bytes.len());
                check_writable(data)?;
                hold_heap_values(data, bytes, &mut self.held)?;
                memory::check_each(2, size)?;
                self.bytes.extend_from_slice(bytes);
                memory::push(&mut self.values, PendingValue { id, data: data.kept(), bytes: start..start + size })?;
            }
            Ok((scene.promise_handle(), first..self.values.len()))
        })
    }

    pub fn clear(&mut self) {
        self.commands.clear();
        self.prefabs.clear();
        self.prefab_places.clear();
        self.components.clear();
        self.values.clear();
        self.bytes.clear();
        self.held.clear();
    }

    /// Makes all the changes as one edit, and forgets them. On failure it makes none, and keeps them.
    pub fn apply(&mut self) -> Result<()> {
        if !self.commands.is_empty() {
            let placed: Vec<_> = self.prefabs.iter().map(CollectionRef::index).collect();
            self.scene.edit_reaching(Reach::Only(&[]), &placed, |editor, prefabs| self.run(editor, prefabs))?;
        }
        self.clear();
        Ok(())
    }

    /// What is destroyed goes last and at once, so that a failure has only new things to take back.
    fn run(&self, editor: &mut Editor, prefabs: &[PrefabRef]) -> Result<()> {
        let mut doomed = Doomed::default();
        for command in &self.commands {
            match *command {
                Command::Spawn { root, prefab, parent, ref values } => {
                    let under = object_in(editor.collection, parent)?;
                    if parent == 0 || under.is_some() {
                        let batch = Batch { count: 1, transforms: &[], promised: Some(root) };
                        let values = self.initial_values(editor.schema, values)?;
                        editor.spawn(&prefabs[prefab], under, batch, &values)?;
                    }
                }
                Command::Add { component, object, ty, ref values } => {
                    let Some(object) = object_in(editor.collection, object)? else { continue };
                    let values = self.initial_values(editor.schema, values)?;
                    editor.add_promised_component(object, &editor.schema.types()[ty], Some(component))?;
                    values
                        .iter()
                        .try_for_each(|it| editor.collection.write_initial(editor.schema, &[component], it))?;
                }
                Command::Remove { object, ty } => {
                    let first = doomed.remaining(editor.collection, object, ty)?.into_iter().next();
                    doomed.things.extend(first);
                }
                Command::SetEnabled { object, is_enabled } => {
                    let switches = doomed.remaining(editor.collection, object, DISABLED)?;
                    match object_in(editor.collection, object)? {
                        _ if is_enabled => doomed.things.extend(switches),
                        Some(object) if switches.is_empty() => {
                            editor.add_component(object, &editor.schema.types()[DISABLED])?;
                        }
                        _ => {}
                    }
                }
                Command::Destroy(thing) => doomed.things.push(thing),
            }
        }
        for thing in &doomed.things {
            editor.collection.prefetch(*thing);
        }
        let doomed: Vec<Loc> = doomed.things.into_iter().filter_map(|thing| editor.collection.find(thing)).collect();
        editor.destroy_all(&doomed)
    }

    fn initial_values(&self, schema: &Schema, places: &Range<usize>) -> Result<SmallVec<[InitialValues<'_>; 4]>> {
        let initial = |PendingValue { id, data, bytes }: &PendingValue| {
            data.get(schema)?;
            Ok(InitialValues { data: *id, size: bytes.len(), stride: 0, bytes: &self.bytes[bytes.clone()] })
        };
        self.values[places.clone()].iter().map(initial).collect()
    }
}

/// `None` if it has gone since the command was given, as happens in any game.
fn object_in(scene: &Collection, object: Handle) -> Result<Option<Loc>> {
    scene.find(object).map(|_| scene.object(object)).transpose()
}

/// What the commands so far destroy or remove.
#[derive(Default)]
struct Doomed {
    things: Vec<Handle>,
    /// The first `indexed` of them. Most lists never ask.
    index: HashSet<Handle>,
    indexed: usize,
}

impl Doomed {
    /// An object's components of a type that are not among them.
    fn remaining(&mut self, scene: &Collection, object: Handle, ty: TypeIndex) -> Result<Vec<Handle>> {
        self.index.extend(&self.things[std::mem::replace(&mut self.indexed, self.things.len())..]);
        let components = object_in(scene, object)?.into_iter().flat_map(|object| scene.components_of(object, ty));
        Ok(components.map(|loc| scene.handle(loc)).filter(|handle| !self.index.contains(handle)).collect())
    }
}
