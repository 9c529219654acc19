//! The UUIDs of a model's materials, from one export to the next.

use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::base::{Entry, EntryKind, Report};
use crate::model::Document;

/// A material as it was imported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownMaterial {
    pub id: Uuid,
    name: String,
    /// A digest of everything but its name, from when the list last changed.
    content: Uuid,
}

/// An entry for each material that is gone, since components may still name it.
pub fn lost_materials(old: &[KnownMaterial], new: &[KnownMaterial]) -> Report {
    let kept: HashSet<Uuid> = new.iter().map(|material| material.id).collect();
    let entry = |material: &KnownMaterial| Entry {
        id: material.id,
        path: "materials".into(),
        ..Entry::new(EntryKind::PartGone, format!("material {:?} is gone", material.name))
    };
    old.iter().filter(|material| !kept.contains(&material.id)).map(entry).collect()
}

/// The document's materials. Each takes the UUID of an `old` one with its name or, failing that, its content or its
/// place. A new one gets a UUID that follows from its name, so a prefab that has stored none has them too.
pub fn identify_materials(prefab: Uuid, document: &Document, old: &[KnownMaterial]) -> Vec<KnownMaterial> {
    let mut new = Vec::from_iter(document.materials.iter().map(|material| {
        let mut json: serde_json::Value = serde_json::from_str(&material.json).unwrap_or_default();
        json.as_object_mut().map(|fields| fields.remove("name"));
        let content = Uuid::new_v5(&Uuid::nil(), json.to_string().as_bytes());
        KnownMaterial { id: Uuid::nil(), name: material.name.clone(), content }
    }));
    let evidence: [fn(usize, &KnownMaterial) -> Option<String>; 4] = [
        |_, it| Some(format!("{}{}", it.content, it.name)),
        |_, it| Some(it.name.clone()).filter(|name| !name.is_empty()),
        |_, it| Some(it.content.to_string()),
        |index, _| Some(index.to_string()),
    ];
    let mut taken = HashSet::new();
    for key in evidence {
        let mut free = HashMap::<_, Vec<Uuid>>::new();
        for (index, material) in old.iter().enumerate().rev().filter(|(_, it)| !taken.contains(&it.id)) {
            free.entry(key(index, material)).or_default().push(material.id);
        }
        free.remove(&None);
        for (index, material) in new.iter_mut().enumerate().filter(|(_, it)| it.id.is_nil()) {
            material.id = free.get_mut(&key(index, material)).and_then(Vec::pop).unwrap_or_default();
            taken.insert(material.id);
        }
    }
    taken.extend(old.iter().map(|material| material.id));
    let mut counters = HashMap::<String, u32>::new();
    for material in &mut new {
        while material.id.is_nil() {
            let counter = counters.entry(material.name.clone()).or_default();
            let id = Uuid::new_v5(&prefab, format!("materials/{}/{counter}", material.name).as_bytes());
            *counter += 1;
            material.id = if taken.insert(id) { id } else { Uuid::nil() };
        }
    }
    // A change of colour alone must not leave the prefab unsaved.
    let is_same = new.iter().map(|it| (it.id, &it.name)).eq(old.iter().map(|it| (it.id, &it.name)));
    if is_same { old.to_vec() } else { new }
}
