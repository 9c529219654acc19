//! Shapes and uses that a recursive, quadratic or badly locked implementation would not survive.

use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Types};
use prefabric::collection::Handle;
use prefabric::edit::read_field;
use prefabric::files::{SaveOptions, Wanted};
use prefabric::schema::{FieldDef, TypeDef, Update, Value};

fn new_cache() -> CacheRef {
    let types = Types::default();
    types.change(|_| Ok(vec![TypeDef::of_fields("Stats", vec![FieldDef::new("hp", "u8".parse()?, None)])])).unwrap();
    CacheRef::open(&types, CacheOptions::default()).unwrap().0
}

fn create(scene: &CollectionRef, parent: Handle) -> Handle {
    scene.edit(|editor| editor.create_object(editor.collection.optional_object(parent)?, "o")).unwrap()
}

fn count(scene: &CollectionRef) -> usize {
    scene.read(|_, scene| scene.subtree(None, false).len())
}

#[test]
fn a_deep_chain_goes_through_every_operation_on_a_small_stack() {
    const DEPTH: usize = 10_000;
    let job = || {
        let scene = new_cache().new_scene();
        let top = create(&scene, 0);
        let tip = (1..DEPTH).fold(top, |parent, _| create(&scene, parent));
        let (prefab, _) = scene.create_prefab(top, "Deep:Chain".parse().unwrap()).unwrap();
        create(&scene, tip);
        scene.apply_all(top, None).unwrap();
        let copy = scene.duplicate(top, &scene, 0).unwrap();
        scene.edit(|editor| editor.unpack(editor.collection.object(copy)?, true)).unwrap();

        let later = new_cache();
        let loaded = [&scene, &prefab].map(|saved| {
            later.load_bytes(&saved.save_bytes(SaveOptions::default()).unwrap().0, Wanted::Either).unwrap().0
        });
        assert_eq!(count(&loaded[0]), 2 * (DEPTH + 1));
        assert!(scene.read(|_, scene| scene.is_shown(scene.object(tip).unwrap())));
        scene.edit(|editor| editor.destroy(editor.collection.object(copy)?)).unwrap();
        assert_eq!(count(&scene), DEPTH + 1);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(job).unwrap().join().unwrap();
}

#[test]
fn insertion_at_one_place_keeps_its_order_however_often_it_is_repeated() {
    let scene = new_cache().new_scene();
    let mut expected = vec![create(&scene, 0), create(&scene, 0)];
    for round in 0..3000 {
        let (new, at) = (create(&scene, 0), if round < 1500 { 1 } else { expected.len() - 1 });
        scene
            .edit(|editor| {
                editor.place(editor.collection.object(new)?, None, Some(editor.collection.object(expected[at])?))
            })
            .unwrap();
        expected.insert(at, new);
    }
    assert_eq!(
        scene.read(|_, scene| scene.children(None).into_iter().map(|loc| scene.handle(loc)).collect::<Vec<_>>()),
        expected
    );
}

#[test]
fn churn_reuses_rows_and_keeps_the_survivors_values() {
    let scene = new_cache().new_scene();
    let root = create(&scene, 0);
    for _ in 0..99 {
        create(&scene, root);
    }
    let (prefab, _) = scene.create_prefab(root, "Crowd:One".parse().unwrap()).unwrap();
    let place = |x: usize| prefabric::base::Transform { translation: [x as f32, 0.0, 0.0], ..Default::default() };
    let mut alive = std::collections::VecDeque::new();
    for round in 0..2000 {
        alive.push_back((scene.instantiate(&prefab, 0, 1, &[place(round)]).unwrap()[0], round));
        if let Some((oldest, spawned)) = (alive.len() > 20).then(|| alive.pop_front()).flatten() {
            assert_eq!(scene.read(|_, scene| scene.transform(scene.object(oldest).unwrap())), place(spawned));
            scene.edit(|editor| editor.destroy(editor.collection.object(oldest)?)).unwrap();
        }
    }
    let rows = scene.read(|_, scene| scene.row_capacity(prefabric::schema::TRANSFORM));
    assert!(rows < 3 * 2100, "2,100 live objects have memory for {rows}");
}

#[test]
fn threads_spawn_read_and_save_while_their_prefab_is_edited() {
    let cache = new_cache();
    let workshop = cache.new_scene();
    let root = create(&workshop, 0);
    workshop.edit(|editor| editor.add_component(editor.collection.object(root)?, editor.schema.get("Stats")?)).unwrap();
    let (prefab, _) = workshop.create_prefab(root, "Actor:Guard".parse().unwrap()).unwrap();
    let scenes = [cache.new_scene(), cache.new_scene(), cache.new_scene()];
    let values = |scene: &CollectionRef| {
        scene.read(|schema, scene| {
            let hp = |root| read_field(schema, scene, scene.components(root)[0], "hp").unwrap().bytes[0];
            scene.children(None).into_iter().map(hp).collect::<Vec<u8>>()
        })
    };
    std::thread::scope(|threads| {
        for scene in &scenes {
            threads.spawn(|| {
                for _ in 0..60 {
                    scene.instantiate(&prefab, 0, 1, &[]).unwrap();
                    assert!(values(scene).windows(2).all(|pair| pair[0] == pair[1]), "an edit showed in part");
                    scene.save_bytes(SaveOptions::default()).unwrap();
                }
            });
        }
        for hp in 1..=30 {
            let edit = |editor: &mut prefabric::edit::Editor| {
                let root = editor.collection.children(None)[0];
                editor.update(editor.collection.components(root)[0], "hp", &Update::Set(None, Value::Int(hp)))?;
                editor.create_object(Some(root), "child")
            };
            prefab.edit(edit).unwrap();
        }
    });
    for scene in &scenes {
        assert_eq!((values(scene), count(scene)), (vec![30; 60], 60 * 31));
    }
}
