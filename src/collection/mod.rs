//! The live form: a layer resolved over the templates of the prefabs that it uses.
//!
//! Each own thing and each instance is one *block*: a template, and a run of rows in the column of each type. The
//! members of an instance have no storage of their own beyond those rows; their names, tree and UUIDs are read
//! from the template. Everything here follows from the layer, and only `commit` and `append` change that.

mod append;
mod arrange;
mod blocks;
#[allow(unsafe_code)]
mod bytes;
mod carry;
mod changes;
mod columns;
mod commit;
pub mod events;
mod lookup;
mod rebuild;
mod resolve;
mod seats;
mod siblings;
mod sources;
mod spatial;
mod template;
mod tree;
mod usage;
mod values;
mod view;

use std::sync::Arc;

pub use blocks::{Handle, Loc};
pub use carry::Delta;
pub use changes::{Aspect, Changes, Reach};
pub use commit::Footprint;
use hashbrown::{HashMap, HashSet};
pub use resolve::Resolver;
pub use template::{Member, Numbering, Shape, Template, TemplateBuilder};
pub use usage::{Usage, Use};
use uuid::Uuid;
pub use view::Run;

use crate::base::Limits;
use crate::identity::PrefabRef;
use crate::layer::Layer;
use crate::schema::Schema;

/// Where a collection gets the templates of prefabs.
pub trait Library {
    /// `None` while the prefab is missing.
    fn template(&self, prefab: &PrefabRef) -> Option<Arc<Template>>;
}

/// What a collection needs from outside in order to change.
#[derive(Clone, Copy)]
pub struct Env<'a> {
    pub schema: &'a Schema,
    pub library: &'a dyn Library,
    pub limits: &'a Limits,
}

/// What makes a collection the inside of a prefab.
#[derive(Clone, Copy, Debug)]
pub struct Inside {
    pub prefab: Uuid,
    pub root: Uuid,
}

#[derive(Default)]
pub struct Collection {
    pub inside: Option<Inside>,
    layer: Layer,
    blocks: blocks::Blocks,
    columns: columns::Columns,
    seats: seats::Seats,
    /// For each owner, the instances that moved a member to somewhere under it.
    watchers: HashMap<Uuid, HashSet<Uuid>>,
    members_by_uuid: lookup::MemberIndex,
    /// Counts the changes to what exists and where its bytes are.
    structure_revision: u64,
    /// What has changed in a prefab since its template was last brought up to date.
    pub unpublished: Reach,
    /// The owners whose things may have changed, while someone is listening.
    stirred: Option<HashSet<Uuid>>,
    listener: Option<Box<events::Listener>>,
}

impl Collection {
    pub fn new(inside: Option<Inside>) -> Self {
        Self { inside, ..Self::default() }
    }

    /// From now on `usage` knows which prefabs it uses. Call it while the collection is empty.
    pub fn join(&mut self, usage: &Usage, number: usize) {
        debug_assert!(self.blocks.sources.iter().next().is_none());
        self.blocks.sources.usage = Some((usage.clone(), number));
    }

    pub fn layer(&self) -> &Layer {
        &self.layer
    }

    pub fn resolver<'a>(&'a self, schema: &'a Schema) -> Resolver<'a> {
        Resolver { schema, layer: &self.layer, blocks: &self.blocks }
    }

    fn stir(&mut self, owner: Uuid) {
        if let Some(stirred) = &mut self.stirred {
            stirred.insert(owner);
        }
    }
}
