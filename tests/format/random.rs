//! Random layer files, with every kind of entry and value.

use std::collections::BTreeMap;
use std::sync::Arc;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use prefabric::base::Str;
use prefabric::format::{Head, LayerFile, PrefabHead, SaveHead, SavedUids};
use prefabric::identity::{Id, IdMap, IdStep, PrefabRef};
use prefabric::layer::{Anchor, FieldKey, Floats, Instance, Position, Record, Records, Unit};
use prefabric::schema::{Kind, Reference, TypeTag, Typed, Value};
use uuid::Uuid;

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(2) == 0).then(|| make(self))
    }

    fn several<T, C: FromIterator<T>>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> C {
        (0..self.below(4)).map(|_| make(self)).collect()
    }

    fn uuid(&mut self) -> Uuid {
        Uuid::from_u64_pair(self.0.next_u64(), self.0.next_u64())
    }

    fn name(&mut self) -> Str {
        self.pick(&["", "Door", "a b", " ", "$ref", "$$", "é🚪", "\"\\\n\u{1b}", "x#1:y/z", "<<<<<<<"]).into()
    }

    fn float(&mut self) -> f32 {
        let any = f32::from_bits(self.0.next_u32());
        self.pick(&[any, any, 0.1, -0.0, 1.0, f32::MAX, 1e-45, f32::NAN, f32::INFINITY, f32::NEG_INFINITY])
    }

    fn floats<const N: usize>(&mut self) -> Floats<N> {
        Floats(std::array::from_fn(|_| self.float()))
    }

    fn absent(&mut self) -> Id {
        Id::member(self.uuid(), self.maybe(Self::uuid).unwrap_or_default())
    }

    fn reference(&mut self, id: Id) -> Reference {
        Reference { id, label: self.maybe(Self::name) }
    }

    fn tag(&mut self) -> Arc<TypeTag> {
        let uses = self.maybe(|random| ("Inner".into(), random.pick(&[1, 2]))).into_iter().collect();
        Arc::new(TypeTag {
            name: self.pick(&["Light", "game::Door"]).into(),
            version: self.pick(&[1, 2, 9]),
            uses,
            converted: Default::default(),
        })
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 7 } else { 10 }) {
            0 => Value::Null,
            1 => Value::Bool(self.below(2) == 0),
            2 => Value::Int(self.pick(&[0, -1, i64::MIN.into(), u64::MAX.into()])),
            3 => Value::from_f32(self.float()),
            4 => Value::Float(f64::from_bits(self.0.next_u64())),
            5 => Value::Text(self.name()),
            6 => {
                let id = self.absent();
                Value::reference(self.reference(id))
            }
            7 => Value::Array(self.several(|random| random.value(depth - 1))),
            8 => Value::Map(Arc::new(self.several(|random| (random.name(), random.value(depth - 1))))),
            _ => {
                let tag = self.maybe(Self::tag);
                let kind = tag.as_ref().map_or(Kind::Bag, |tag| Kind::Named(tag.name.clone()));
                Value::Typed(Arc::new(Typed { kind, tag, value: self.value(depth - 1) }))
            }
        }
    }

    fn field(&mut self) -> (FieldKey, Value) {
        let (id, name) = (self.uuid(), self.name());
        let slots =
            [Unit::Whole, Unit::Entry(name), Unit::Added(id), Unit::Element(id), Unit::After(id), Unit::Removed(id)];
        (FieldKey { path: self.pick(&["a", "a.b", "old@"]).into(), unit: self.pick(&slots) }, self.value(3))
    }

    fn instance(&mut self, uuid: Uuid) -> Arc<Instance> {
        let steps = self.several(|random| {
            let other = random.uuid();
            let seed = random.pick(&[None, Some(uuid), Some(uuid), Some(other)]);
            IdStep { seed, pins: random.several(|random| (random.uuid(), random.uuid())) }
        });
        let prefab = PrefabRef { id: self.uuid(), key: "Prop:Lamp".parse().unwrap() };
        Arc::new(Instance { prefab, ids: IdMap::new(uuid, steps) })
    }

    fn record(&mut self, own: bool, parent: Option<Id>, is_component: bool) -> Record {
        let position = self.maybe(|random| {
            let sibling = Anchor::After(random.uuid());
            let rank = random.pick(&[0.0, -0.0, 3.0, -2.0, 0.1, 1e300, 2f64.powi(53), 2f64.powi(63)]);
            Position { anchor: random.pick(&[Anchor::Start, sibling, Anchor::End]), rank }
        });
        let parent = parent.map(|id| self.reference(id));
        let (label, removed) = (self.maybe(Self::name), self.below(5) == 0);
        let shared = Record { own, parent, position, label, removed, ..Record::default() };
        if is_component {
            return Record { ty: Some(self.tag()), fields: self.several(Self::field), ..shared };
        }
        Record {
            name: self.maybe(Self::name),
            visible: self.pick(&[None, Some(true), Some(false)]),
            translation: self.maybe(Self::floats),
            rotation: self.maybe(Self::floats),
            scale: self.maybe(Self::floats),
            ..shared
        }
    }

    pub fn file(&mut self, size: usize) -> LayerFile {
        let root = self.uuid();
        let mut records = Records::from([(Id::own(root), Record::own_object("Root"))]);
        // What may be a parent: own objects, members with and without a record, and things that are not there.
        let mut parents = vec![Id::own(root), self.absent()];
        for _ in 0..size {
            let (uuid, parent, is_component) = (self.uuid(), self.pick(&parents), self.below(2) == 0);
            if self.below(2) == 0 {
                let mut record = self.record(true, Some(parent), is_component);
                if !is_component {
                    record.instance = self.maybe(|random| random.instance(uuid));
                    parents.extend([Id::own(uuid), Id::member(uuid, self.uuid())]);
                }
                records.insert(Id::own(uuid), record);
            } else {
                let owner = self.pick(&parents).owner;
                let id = self.pick(&[Id::own(uuid), Id::member(owner, uuid), Id::member(owner, uuid)]);
                let parent = self.maybe(|_| parent);
                let record =
                    if self.below(5) == 0 { Record::default() } else { self.record(false, parent, is_component) };
                records.insert(id, record);
                parents.push(id);
            }
        }
        let head = match self.below(3) {
            0 => Head::Scene,
            1 => Head::Prefab(PrefabHead {
                patches: None,
                key: "Prop:Chair: é".parse().unwrap(),
                former_keys: self.several(|random| random.pick(&["Z:z", "A:a"]).parse().unwrap()),
                root,
                model: self.maybe(|random| {
                    random.pick(&[serde_json::json!({"nodes": [1, -2, 0.1, 1.0, null, "x"]}), serde_json::Value::Null])
                }),
            }),
            _ => {
                let pairs: BTreeMap<_, _> = self.several(|random| (1 + random.below(20) as u32, random.uuid()));
                let max = if pairs.is_empty() { self.pick(&[0, 5]) } else { u32::MAX };
                Head::SaveGame(SaveHead {
                    uids: SavedUids { max, pairs: pairs.into_iter().collect() },
                    ..SaveHead::default()
                })
            }
        };
        LayerFile { id: self.uuid(), game_version: self.pick(&[0, 7]), head, records }
    }
}
