//! What the last import wrote, in digests, which tells the source's changes from a designer's.

use std::collections::BTreeMap;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::base::CollectTree;
use crate::layer::{Attr, Record, Records};

/// For each imported object and component, the digest of each attribute, with spaces between.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baseline(BTreeMap<Uuid, String>);

impl Baseline {
    pub fn of(records: &Records) -> Self {
        let digests = |record: &Record| record.attrs().map(|attr| digest(record, &attr)).collect::<Vec<_>>().join(" ");
        Self(records.iter().map(|(id, record)| (id.owner, digests(record))).collect_tree())
    }

    pub fn ids(&self) -> impl Iterator<Item = Uuid> {
        self.0.keys().copied()
    }

    pub fn has(&self, id: Uuid) -> bool {
        self.0.contains_key(&id)
    }

    /// Whether `record` has the attribute as it was imported.
    pub fn agrees(&self, id: Uuid, record: &Record, attr: &Attr) -> bool {
        self.0.get(&id).is_some_and(|digests| digests.contains(&digest(record, attr)))
    }
}

/// It is saved, so it is part of the file format.
fn digest(record: &Record, attr: &Attr) -> String {
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
    let value = match attr {
        Attr::Name => record.name.as_ref().map(|name| name.as_bytes().to_vec()),
        Attr::Visible => record.visible.map(|visible| vec![visible.into()]),
        Attr::Translation => record.translation.map(|it| floats(&it.0)),
        Attr::Rotation => record.rotation.map(|it| floats(&it.0)),
        Attr::Scale => record.scale.map(|it| floats(&it.0)),
        Attr::Parent => record.parent_id().map(|parent| parent.to_string().into_bytes()),
        Attr::Position => record.position.map(|position| position.rank.to_le_bytes().to_vec()),
        Attr::Removed => None,
        Attr::Field(key) => record
            .fields
            .get(key)
            .map(|value| value.map_references(&mut |reference| Some(reference.id.into())).to_string().into_bytes()),
    };
    let mut hasher = FnvHasher::default();
    for part in [&[attr.attribute() as u8], attr.path().as_bytes(), &value.unwrap_or_default()] {
        hasher.write(part);
    }
    format!("{:012x}", (hasher.finish() ^ (hasher.finish() >> 48)) & 0xFFFF_FFFF_FFFF)
}
