//! Costs, counted in allocated bytes so that no clock is needed: memory levels off under churn, and a small edit does
//! not pay for the size of what is around it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use prefabric::base::Transform;
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Types};
use prefabric::collection::Handle;

thread_local! {
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
    static FREED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

/// The largest allocations only ask whether there is room, and are freed at once.
fn counted(layout: Layout) -> usize {
    if layout.size() < 16 << 20 { layout.size() } else { 0 }
}

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + counted(layout));
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        FREED.set(FREED.get() + counted(layout));
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(start, layout) }
    }
}

fn held() -> usize {
    ALLOCATED.get().saturating_sub(FREED.get())
}

fn allocated_by(work: impl FnOnce()) -> usize {
    let before = ALLOCATED.get();
    work();
    ALLOCATED.get() - before
}

fn new_scene() -> CollectionRef {
    // SAFETY: it frees through the system's allocator, and every test comes here before anything is mapped.
    unsafe { prefabric::base::platform::allocator::set(&Counting) };
    CacheRef::open(&Types::default(), CacheOptions::default()).unwrap().0.new_scene()
}

fn create(scene: &CollectionRef, parent: Handle) -> Handle {
    scene.edit(|editor| editor.create_object(editor.collection.optional_object(parent)?, "o")).unwrap()
}

fn destroy(scene: &CollectionRef, object: Handle) {
    scene.edit(|editor| editor.destroy(editor.collection.object(object)?)).unwrap();
}

fn children(scene: &CollectionRef, parent: Handle) -> Vec<Handle> {
    scene.read(|_, scene| {
        scene.children(scene.optional_object(parent).unwrap()).into_iter().map(|loc| scene.handle(loc)).collect()
    })
}

fn shift(scene: &CollectionRef, object: Handle, x: f32) {
    let transform = Transform { translation: [x, 0.0, 0.0], ..Transform::IDENTITY };
    scene.edit(|editor| editor.set_transform(editor.collection.object(object)?, &transform)).unwrap();
}

fn x_of(scene: &CollectionRef, object: Handle) -> f32 {
    scene.read(|_, scene| scene.transform(scene.object(object).unwrap()).translation[0])
}

/// A prefab whose root has this many children, and its instance in the scene.
fn make_prefab(scene: &CollectionRef, name: &str, children: usize) -> (CollectionRef, Handle) {
    let root = create(scene, 0);
    for _ in 0..children {
        create(scene, root);
    }
    (scene.create_prefab(root, format!("Prop:{name}").parse().unwrap()).unwrap().0, root)
}

#[test]
fn memory_levels_off_under_churn_with_lookups_undo_and_events() {
    let scene = new_scene();
    let (prefab, first) = make_prefab(&scene, "Crate", 4);
    scene.cache().set_undo_cap(32 << 10);
    scene.read(|_, scene| scene.listen(true));
    let mut alive = vec![first];
    alive.extend(scene.instantiate(&prefab, 0, 39, &[]).unwrap());

    let mut peak_over = |frames: usize| {
        let mut peak = 0;
        for frame in 0..frames {
            let root = &mut alive[frame * 7 % 40];
            destroy(&scene, *root);
            *root = scene.instantiate(&prefab, 0, 1, &[]).unwrap()[0];
            let members = children(&scene, *root);
            shift(&scene, members[0], 1.0);
            destroy(&scene, members[1]);
            create(&scene, members[2]);
            scene.read(|schema, scene| {
                let member = scene.object(members[3]).unwrap();
                assert_eq!(scene.find_uuid(scene.uuid(member)), Some(member));
                scene.poll(schema, usize::MAX).unwrap();
            });
            peak = peak.max(held());
        }
        peak
    };
    let (early, late) = (peak_over(600), peak_over(2400));
    // It must not fall either: an array that grows large enough leaves this allocator for pages of its own.
    assert!(late.abs_diff(early) < early / 10, "it held {early} bytes, and later {late}");
}

/// Checks that what `measure` returns for a size is much the same for a size twenty times as large.
fn assert_level(measure: impl Fn(usize) -> usize) {
    let (small, large) = (measure(20), measure(400));
    assert!(large <= small + small / 2, "it allocated {small} bytes when small, and {large} when large");
}

#[test]
fn a_value_edit_does_not_pay_for_the_size_of_its_prefab() {
    assert_level(|size| {
        let scene = new_scene();
        let (prefab, instance) = make_prefab(&scene, "Big", size);
        let root = children(&prefab, 0)[0];
        let bytes = allocated_by(|| shift(&prefab, root, 5.0));
        let member = children(&prefab, root)[3];
        shift(&prefab, member, 7.0);
        assert_eq!(x_of(&scene, children(&scene, instance)[3]), 7.0);
        bytes
    });
}

#[test]
fn a_value_edit_does_not_pay_for_the_other_prefabs() {
    assert_level(|size| {
        let scene = new_scene();
        let made: Vec<_> = (0..size).map(|number| make_prefab(&scene, &format!("N{number}"), 1)).collect();
        let (prefab, instance) = &made[size / 2];
        let member = children(prefab, children(prefab, 0)[0])[0];
        let bytes = allocated_by(|| shift(prefab, member, 7.0));
        assert_eq!(x_of(&scene, children(&scene, *instance)[0]), 7.0);
        bytes
    });
}

#[test]
fn removing_and_reordering_members_do_not_pay_for_the_other_overrides() {
    assert_level(|size| {
        let scene = new_scene();
        let (_prefab, instance) = make_prefab(&scene, "Big", size);
        let members = children(&scene, instance);
        for member in &members[3..] {
            destroy(&scene, *member);
        }
        let swap = |first, second| {
            let place = |editor: &mut prefabric::edit::Editor| {
                let [first, second, parent] = [first, second, instance].map(|one| editor.collection.find(one));
                editor.place(first.unwrap(), parent, second)
            };
            scene.edit(place).unwrap();
        };
        let bytes = allocated_by(|| {
            destroy(&scene, members[2]);
            swap(members[1], members[0]);
        });
        assert_eq!(children(&scene, instance), [members[1], members[0]]);
        bytes
    });
}
