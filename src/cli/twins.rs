//! `check --fix`: giving a copied file an identity of its own.

use hashbrown::HashSet;
use prefabric::base::Result;
use prefabric::format::Head;
use prefabric::identity::{PrefabKey, UuidSource};

use crate::file::Stored;
use crate::inventory::Inventory;
use crate::problems::Problem;
use crate::project::Project;

/// Rewrites each chosen file that has lost its UUID or key to another, and returns what it did.
pub fn fix(project: &Project, inventory: &Inventory, is_dry_run: bool) -> Result<Vec<Problem>> {
    let heads = inventory.items.iter().filter_map(|item| item.stored.prefab());
    let (mut taken, mut fixed): (HashSet<PrefabKey>, _) =
        (heads.flat_map(|head| head.keys().cloned()).collect(), Vec::new());
    for twin in inventory.twins().into_iter().filter(|twin| inventory.items[twin.loser].is_chosen) {
        let item = &inventory.items[twin.loser];
        let (mut content, mut changes) = (item.stored.content.clone(), Vec::new());
        if twin.has_lost_id.is_some() {
            content.id = UuidSource::default().next();
            changes.push(format!("the UUID {}", content.id));
        }
        if let Head::Prefab(head) = &mut content.head {
            // Former keys and re-import belong to the original.
            if twin.has_lost_id.is_some() {
                (head.former_keys, head.model) = (Vec::new(), None);
            }
            if twin.has_lost_key.is_some() {
                let name = item.path.file_stem().unwrap_or_default().to_string_lossy();
                let names = std::iter::once(name.to_string()).chain((2..).map(|nth| format!("{name}-{nth}")));
                let mut keys = names.map(|name| PrefabKey::new(head.key.parts().0, &name));
                let key = keys
                    .find(|key| !key.as_ref().is_ok_and(|key| taken.contains(key)))
                    .expect("names never run out")?;
                taken.insert(key.clone());
                changes.push(format!("the key {key:?}"));
                head.key = key;
            }
        }
        if !is_dry_run {
            Stored { content, form: item.stored.form }.write(&item.path)?;
        }
        let kind = if twin.has_lost_id.is_some() { "duplicate_id" } else { "duplicate_key" };
        let winner = &inventory.items[twin.has_lost_id.or(twin.has_lost_key).unwrap_or(twin.loser)].path;
        let message =
            format!("it gets {}; what used the old one uses {:?}", changes.join(" and "), project.show(winner));
        fixed.push(Problem::new(project, &item.path, kind, message));
    }
    Ok(fixed)
}
