//! The live form: a layer resolved over the templates of the prefabs that it uses. Everything here follows from the
//! layer, and only `commit` and `append` change that.
//!
//! | Term | Meaning |
//! |---|---|
//! | Thing | An object or a component |
//! | Owner | An own thing or an instance: what has an own record in the layer, and a block |
//! | Template | A prefab flattened into a tree of members, and a table of rows for each type |
//! | Block | An owner's storage: a template, and a copy of its rows in an archetype |
//! | Recipe | An instance's prefab with the swaps in it, from which a template of its own is composed |
//! | Source | A template, with the blocks that use it |
//! | Signature | How a block differs from its template in anything that a query can see |
//! | Archetype | The blocks of one source and signature, with a column of rows for each type |
//! | Guest | An own component, whose row lies in the archetype of its object's block |
//! | `Loc` | Where a thing is now: the slot of its block, and its index in the template |
//! | Handle | The host's name for a thing: the serial of its block, and its number in the prefab |
//! | Unrecorded | Of a spawn: nothing has needed its record yet, so it is only a block |
//! | Placed | Standing where the layer says, as every owner does; other members stand where their template has them |
//! | Left | Of a member: the layer has moved it out of its instance's tree. It stays in the instance's block |
//! | Attached | Of a block: its parents lead to the top of the collection. Otherwise it is dormant |
//! | Absent | Of a member: the layer removes it or an ancestor |
//! | Present | Attached and not absent. The host sees nothing else |
//! | Off | Of an object: it or an ancestor has a `pf.Disabled`, so queries skip it |
//! | Runtime write | Live bytes that differ from what the layers say |

mod changes;
mod commit;
pub mod events;
mod hierarchy;
mod lookup;
mod members_by_uuid;
mod names;
mod parameters;
mod plan;
mod poses;
mod resolve;
mod runtime_writes;
mod snapshot;
mod storage;
mod template;
mod units;
mod usage;
mod validate;

use std::cell::RefCell;
use std::sync::Arc;

pub use changes::{Aspect, Changed, Changes};
pub use commit::Committed;
use hashbrown::{HashMap, HashSet};
pub use parameters::Wire;
pub use resolve::Resolver;
pub use runtime_writes::{LeafWrite, RuntimeWrite};
pub use snapshot::Snapshot;
pub use storage::access::{Cell, InitialValues, check_writable, hold_heap_values, root_lacks};
pub use storage::admission::{Admitted, TouchedTypes};
pub use storage::append::{Copies, Handles};
pub use storage::blocks::{Handle, Loc};
pub use storage::query::{LONGEST_RUN, Presence, Query, Runs, Strided, Term};
pub use storage::rebuild::StaleBlocks;
pub use storage::spawns::{Batch, Spawner};
pub use storage::views::Run;
pub use template::{
    Composition, Driven, FormerUuids, Interface, Member, MemberIndex, Numbering, Parameter, ROOT, Recipe, Shape,
    TRANSFORMS, TableIndex, Template, TemplateBuilder, VISIBILITIES, unshared_bytes,
};
pub use units::{RecentLeaf, UnitEdit};
pub use usage::{CollectionIndex, Usage, Use};
use uuid::Uuid;

use self::hierarchy::order::SiblingOrder;
use self::members_by_uuid::MembersByUuid;
use self::storage::archetypes::Archetypes;
use self::storage::blocks::Blocks;
use self::storage::destroyed::Graveyard;
use self::storage::spawns::Spawns;
use self::storage::views::Borrows;
use crate::base::Limits;
use crate::identity::PrefabRef;
use crate::layer::Layer;
use crate::schema::Schema;
use crate::schema::heap::Held;

/// Where a collection gets the templates of prefabs.
pub trait Library {
    /// `None` while the prefab is missing.
    fn template(&self, prefab: &PrefabRef) -> Option<Arc<Template>>;

    /// As `template`, without the prefab's patches.
    fn unpatched(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        self.template(prefab)
    }

    /// A library that cannot compose gives the prefab's own template, which is out of date from the start.
    fn compose(&self, recipe: &Recipe) -> Option<Arc<Template>> {
        self.template(&recipe.prefab)
    }

    /// The templates that a recipe is composed of now.
    fn sources(&self, recipe: &Recipe) -> Vec<Option<Arc<Template>>> {
        let own = if recipe.is_unpatched { self.unpatched(&recipe.prefab) } else { self.template(&recipe.prefab) };
        [own].into_iter().chain(recipe.prefabs().skip(1).map(|prefab| self.template(prefab))).collect()
    }
}

/// A library in which every prefab is missing.
impl Library for () {
    fn template(&self, _: &PrefabRef) -> Option<Arc<Template>> {
        None
    }
}

/// What a collection needs from outside in order to change.
#[derive(Clone, Copy)]
pub struct Env<'a> {
    pub schema: &'a Schema,
    pub library: &'a dyn Library,
    /// `None` while a failed call is taken back, which must not fail in turn. Memory is then not checked either.
    pub limits: Option<&'a Limits>,
}

/// The prefab that a collection is the inside of.
#[derive(Clone, Copy, Debug)]
pub struct Inside {
    pub prefab: Uuid,
    pub root: Uuid,
    /// For a patch, the prefab that it lies over.
    pub patches: Option<Uuid>,
}

#[derive(Default)]
pub struct Collection {
    /// `None` for a scene.
    pub inside: Option<Inside>,
    layer: Layer,
    blocks: Blocks,
    archetypes: Archetypes,
    spawns: Spawns,
    borrows: Borrows,
    graveyard: Graveyard,
    poses: poses::Poses,
    recent_leaf: Option<Box<RecentLeaf>>,
    order: SiblingOrder,
    /// For each owner, the instances that have a member re-parented to somewhere under it.
    reparented_into: HashMap<Uuid, HashSet<Uuid>>,
    members_by_uuid: MembersByUuid,
    namesakes: names::Namesakes,
    /// The heap values in what has been read of parameters since the last change, which no row may hold.
    lent: RefCell<HashSet<Held>>,
    /// Counts the changes to what exists, so that views can keep what they worked out.
    structure_revision: u64,
    /// What the layer's records add to the collection's size.
    record_bytes: u64,
    /// The owners whose things may have changed since the last poll, while events are on.
    dirty_blocks: Option<HashSet<Uuid>>,
    listener: Option<Box<events::Listener>>,
}

impl Collection {
    pub fn new(inside: Option<Inside>) -> Self {
        Self { inside, ..Self::default() }
    }

    /// From now on `usage` knows which prefabs the collection uses.
    pub fn join(&mut self, usage: &Usage, index: CollectionIndex) {
        self.blocks.sources.list_in(usage, index);
    }

    /// Takes the collection's prefabs out of the usage that it has joined.
    pub fn leave(&mut self) {
        self.blocks.sources.unlist();
    }

    pub fn is_prefab(&self) -> bool {
        self.inside.is_some()
    }

    pub fn layer(&self) -> &Layer {
        &self.layer
    }

    pub fn resolver<'a>(&'a self, schema: &'a Schema) -> Resolver<'a> {
        Resolver { schema, layer: &self.layer, blocks: &self.blocks }
    }

    /// Keeps heap values alive until the layer next changes.
    pub fn lend(&self, held: Vec<Held>) {
        self.lent.borrow_mut().extend(held);
    }

    #[inline]
    fn forget_namesakes(&mut self) {
        if !self.namesakes.get_mut().is_empty() {
            self.namesakes.take();
        }
    }

    fn mark_dirty(&mut self, owner: Uuid) {
        self.forget_namesakes();
        self.recent_leaf = None;
        if let Some(dirty_blocks) = &mut self.dirty_blocks {
            dirty_blocks.insert(owner);
        }
    }
}
