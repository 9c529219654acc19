//! Updating a model prefab from a new version of its source.

use std::sync::Arc;

use hashbrown::HashSet;
use uuid::Uuid;

use super::mesh_changes::MeshChanges;
use crate::base::{Report, Result, fail};
use crate::cache::{Cache, CollectionRef, Context, Live, OpenCollection};
use crate::collection::Changes;
use crate::format::PrefabHead;
use crate::model::{
    Baseline, ChosenScene, Document, Fingerprint, Instantiation, KnownPart, ModelOrigin, UsedMesh, identify_materials,
    merge,
};
use crate::schema::Schema;

#[derive(Clone, Copy, Default)]
pub struct ReimportOptions<'a> {
    /// `None` for the one that was imported before.
    pub scene: Option<u32>,
    pub mapping: &'a [KnownPart],
    /// Reports, and changes nothing.
    pub dry_run: bool,
}

/// A re-import that has been worked out, and holds while the prefab and the types stay as they were.
struct Update {
    changes: Changes,
    head: Arc<PrefabHead>,
    meshes: Vec<UsedMesh>,
    mesh_changes: MeshChanges,
    report: Report,
    revision: u64,
    schema: Arc<Schema>,
}

impl Update {
    fn plan(
        prefab: &OpenCollection,
        live: &mut Live,
        document: &Document,
        options: ReimportOptions,
        context: &Context,
    ) -> Result<Self> {
        let (head, old) = origin_of(prefab)?;
        let scene = options.scene.or(old.scene_in(document));
        let occurrences = &document.occurrences(scene, &context.limits)?;
        let fingerprint = Fingerprint::new(document, occurrences);
        let (inside, schema, source, root) = (&mut live.collection, &live.schema, prefab.id, head.root);
        // The members of a missing prefab keep their UUIDs for its return.
        let incomplete = inside.pinned_instances().filter(|root| inside.is_incomplete(*root));
        let awaited: HashSet<Uuid> =
            incomplete.filter_map(|root| inside.instance(root)).flat_map(|it| it.ids.pinned_results()).collect();
        let mut is_member = |uuid| inside.locate_uuid(uuid).map_or(awaited.contains(&uuid), |loc| !loc.is_root());
        let (ids, gone, matches) =
            old.assign_ids(source, &fingerprint, occurrences, options.mapping, &mut is_member)?;
        let (incoming, meshes) =
            Instantiation { schema, document, occurrences, source, root, identities: &ids }.records()?;
        for (id, new) in &incoming {
            if inside.layer().own(id.owner).is_some_and(|own| own.ty.is_some() != new.ty.is_some()) {
                fail!(Damaged, "duplicate ID {id}: the prefab gives it to both an object and a component of its model");
            }
        }
        let (records, conflicts) = merge(inside, root, &old.imported, &incoming);
        let mesh_changes = MeshChanges::find(&context.meshes(), &meshes, &ids.meshes);
        // A prefab that has stored no materials stays as it is for as long as its model does.
        let is_as_it_was = old.materials.is_empty() && old.fingerprint == fingerprint;
        let materials = if is_as_it_was { Vec::new() } else { identify_materials(source, document, &old.materials) };
        let lost = super::materials::lost_materials(&old.materials, &materials);
        let origin = ModelOrigin {
            source: document.path.as_ref().map(|path| path.to_string_lossy().into_owned()).or(old.source),
            scene: scene.map(|index| ChosenScene { index, name: occurrences.name.clone() }),
            fingerprint,
            ids,
            imported: Baseline::of(&incoming),
            gone,
            materials,
        };
        Ok(Self {
            changes: Changes::between(inside, records),
            head: Arc::new(PrefabHead { model: Some(origin.to_json()), ..head.without_model() }),
            meshes,
            report: [document.warnings.clone(), matches, lost, mesh_changes.report.clone(), conflicts].concat(),
            mesh_changes,
            revision: live.revision,
            schema: schema.clone(),
        })
    }
}

fn origin_of(prefab: &OpenCollection) -> Result<(Arc<PrefabHead>, ModelOrigin)> {
    let Some(head) = prefab.head() else { fail!(WrongType, "the collection is a scene, not a prefab") };
    ModelOrigin::of(&head).map(|origin| (head, origin))
}

impl CollectionRef {
    pub fn model_origin(&self) -> Result<ModelOrigin> {
        self.read_live(|_| origin_of(self.open())).map(|(_, origin)| origin)
    }

    /// Matching takes most of the time, and holds this prefab alone. The cache is held only to commit the difference.
    pub fn reimport(&self, document: &Document, options: ReimportOptions) -> Result<Report> {
        let context = self.cache().context();
        let plan = |live: &mut Live| Update::plan(self.open(), live, document, options, context);
        let mut update = self.read_live(plan)?;
        if !options.dry_run {
            // Held so that the old head, which is large, is freed with no lock on the cache.
            let _old_head = self.open().head();
            self.cache().edit(|edit| {
                let mut live = edit.cache.lock_live(self.index());
                if live.revision != update.revision || !Arc::ptr_eq(&live.schema, &update.schema) {
                    update = plan(&mut live)?;
                }
                drop(live);
                edit.on(self.index(), |inside| {
                    inside.commit(std::mem::take(&mut update.changes))?;
                    inside.adopt_members()
                })?;
                edit.set_head(self.index(), update.head.clone())
            })?;
            if document.path.is_some() {
                self.open().file.lock().model_files = document.files.clone();
            }
            update.mesh_changes.pass_on_handles();
            context.meshes().keep(update.meshes);
            self.cache().read(|cache| update.mesh_changes.announce(cache));
            self.cache().read(Cache::release_unused);
        }
        let mut report = update.report;
        self.read(|_, inside| {
            for entry in &mut report {
                entry.handle = inside.find_uuid(entry.id).map_or(0, |loc| inside.handle(loc));
            }
        });
        Ok(report)
    }
}
