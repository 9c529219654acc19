from uuid import uuid4

import pytest

import prefabric as pf
from support import kinds, names


def test_the_tree(scene):
    top = scene.create("Top")
    arm, leg = scene.create("Arm", top), scene.create("Leg", top)
    hand = scene.create("Hand", arm)
    leg.move(top, before=arm)
    assert names(top.subtree) == ["Top", "Leg", "Arm", "Hand"] and top.link is None
    assert (
        top.find("Arm/Hand") == scene.find("Top/Arm/Hand") == top.find_name("Hand") == scene.find_name("Hand") == hand
    )
    assert top.find("Hand") is None and scene.find_id(uuid4()) is None and top.get("Stats") is None
    with pytest.raises(pf.CycleError):
        top.parent = hand
    hand.parent = None
    assert scene.roots == [top, hand] and hand.parent is None and len({hand, scene.roots[1], top}) == 2
    assert repr(hand) == f"<Object 'Hand' {hand.id}>"
    top.destroy()
    assert not arm.alive and repr(arm) == "<Object gone>"
    with pytest.raises(pf.BadHandleError):
        arm.name = "Late"


def test_transforms_and_flags(scene):
    top = scene.create("Top")
    child = scene.create("Child", top)
    top.transform = pf.Transform(translation=(1, 2, 3), scale=(2, 2, 2))
    child.translation, child.rotation, child.scale = [1, 0, 0], (0, 1, 0, 0), range(1, 4)
    assert child.transform == ((1, 0, 0), (0, 1, 0, 0), (1, 2, 3)) and child.world[12:] == (3, 2, 3, 1)
    top.visible, child.do_not_save = False, True
    assert child.visible and not child.shown and child.do_not_save and b"Child" not in scene.to_bytes()
    top.set_transform_runtime(pf.Transform((777, 0, 0)))
    assert top.translation == (777, 0, 0) and b"777.0" not in scene.to_bytes()
    scene.capture(top)
    assert b"777.0" in scene.to_bytes()


def test_single_overrides_and_the_inspector(scene, guard):
    other = scene.instantiate(guard, transform=pf.Transform((5, 0, 0)))
    stats, gun = other.get("Stats"), other.find("Gun")
    assert other.is_instance_root and gun.is_member and not gun.is_instance_root and other.translation == (5, 0, 0)
    stats.update(hp=1, title="Sir")
    gun.name, gun.scale = "Rifle", (2, 2, 2)
    assert stats.provenance("hp") == (pf.Layer.COLLECTION, True, stats.link)
    assert stats.provenance("speed").layer == pf.Layer.DEFAULT and gun.provenance(pf.Attribute.NAME).is_override
    assert stats.inherited("hp") == 80 and stats.inherited("target") == gun
    assert gun.inherited(pf.Attribute.SCALE) == (1, 1, 1) and gun.inherited(pf.Attribute.PARENT) == other
    assert [entry.other for entry in gun.prefabs()] == [guard.id]
    assert [(entry.other, entry.count) for entry in guard.dependents()] == [(scene.id, 2)]

    stats.revert("hp")
    stats.apply("title")
    gun.revert(pf.Attribute.SCALE)
    gun.apply(pf.Attribute.NAME)
    assert not scene.overrides() and guard.root.get("Stats")["title"] == "Sir" and guard.root.find("Rifle")
    gun.destroy()
    scene.revert(*scene.overrides())
    assert gun.alive
    stats.destroy()
    scene.apply(*scene.overrides())
    assert guard.root.components == []


def test_nesting_replacing_and_unpacking(cache, scene, guard):
    squad_root = scene.create("Squad")
    member = scene.instantiate(guard, squad_root)
    squad = cache.create(squad_root, pf.PrefabKey("Group", "Squad"))
    assert pf.EntryKind.ID_MAPPED in kinds(squad.report)
    member.get("Stats")["hp"] = 3
    member.apply(to=guard)
    assert guard.root.get("Stats")["hp"] == 3
    scene.create("Extra", member)
    squad_root.revert()
    squad_root.unpack()
    assert member.is_instance_root and names(member.children) == ["Gun"]

    copy, gun = guard.duplicate("Actor:Copy"), member.find("Gun")
    copy.key = "Actor:Twin"
    member.replace_prefab(copy)
    assert gun.link.resource_id == copy.id != guard.id and copy.former_keys == [pf.PrefabKey("Actor", "Copy")]
    assert cache.find("Actor:Copy") == cache.find(copy.id) == copy and cache.find("Actor:Nobody") is None
    assert cache.find(copy.key).root == copy.root and cache.find(copy.key).collection == copy.collection != scene
    with pytest.raises(pf.BadHandleError):
        pf.PrefabCache(cache.types).create(member, "Actor:Stray")


def test_duplicating_and_pasting(cache, scene, guard):
    [first], elsewhere = scene.roots, pf.Collection(cache)
    copies = [first.duplicate(), first.duplicate(elsewhere), elsewhere.paste(first.copy()), first.duplicate(first)]
    assert [copy.parent for copy in copies] == [None, None, None, first] and elsewhere.roots == copies[1:3]
    for copy in copies:
        assert copy.id != first.id and copy.get("Stats")["target"] == copy.find("Gun")


def test_orphans_are_kept_reattached_and_pruned(scene, guard):
    [first] = scene.roots
    gun = first.find("Gun")
    gun.name, gun.visible = "Rifle", False
    sight = scene.create("Sight", gun)
    guard.root.find("Gun").destroy()
    orphans = {entry.attribute: entry for entry in scene.orphans()}
    assert set(kinds(orphans.values())) == {pf.EntryKind.ORPHAN_LOST_TARGET}
    scene.reattach(orphans[pf.Attribute.ADDED], first)
    scene.prune(orphans[pf.Attribute.NAME])
    assert first.children == [sight]
    assert [entry.attribute for entry in scene.prune_all()] == [pf.Attribute.VISIBLE] and scene.orphans() == []


def test_transactions_and_undo(cache, scene, guard):
    cache.history.set_limit(1 << 20)
    with cache.transaction("Arm"):
        door = scene.create("Door")
        with pytest.raises(KeyError), cache.transaction():
            guard.root.name = "Lost"
            raise KeyError
    door.add("Stats", hp=1, title="One step")
    with pytest.raises(pf.NotFoundError):
        door.add("Stats", nothing=1)
    assert guard.root.name == "Guard" and cache.history.undo_steps == ["", "Arm"]
    cache.history.undo()
    cache.history.undo()
    assert not door.alive
    with pytest.raises(pf.BadHandleError):
        door.add("Stats", hp=1)
    cache.history.redo()
    assert door.components == [] and cache.history.redo_steps == [""]


def test_a_transaction_that_cannot_commit_is_rolled_back(cache, scene, guard):
    with scene.view("Stats"), pytest.raises(pf.BusyError), cache.transaction():
        guard.root.get("Stats")["hp"] = 1
    assert guard.root.get("Stats")["hp"] == 80 and cache.reload() == []


def test_a_drag_shows_in_instances_and_play_makes_no_steps(cache, scene, guard):
    stats = scene.instantiate(guard).get("Stats")
    cache.history.set_limit(1 << 20)
    with cache.transaction("Drag"):
        guard.root.get("Stats")["hp"] = 1
        assert stats["hp"] == 80
        cache.propagate()
        assert stats["hp"] == 1
    assert scene.undoable
    scene.undoable = False
    scene.create("Bullet")
    assert not scene.undoable and cache.history.undo_steps == ["Drag"]


def test_a_transaction_that_cannot_roll_back_is_committed(cache, guard, tmp_path):
    level = pf.Collection(cache)
    instance = level.instantiate(guard)
    level.create("Hat", instance)
    with pytest.raises(pf.RefusedError, match="saved and freed"), cache.transaction():
        instance.apply()
        level.save(tmp_path / "level.scene")
        level.close()
        raise KeyError
    assert guard.root.find("Hat")
    with pytest.raises(pf.NotFoundError, match="nothing to undo"):  # and not busy with a transaction
        cache.history.undo()


def test_the_limit_on_bytes(types):
    scene = pf.Collection(pf.PrefabCache(types, limits=pf.Limits(bytes=5000)))
    stats = scene.create("Sign").add("Stats", title="short")
    with pytest.raises(pf.LimitError, match="the limit is 5000"):
        stats["title"] = "x" * 5000
    assert stats["title"] == "short"


def test_events(scene, guard):
    crowd = scene.instantiate_many(guard, 400)
    scene.enable_events()
    assert sum(event.what == pf.Change.CREATED for event in scene.poll_events()) == 401 * 3
    stats, gun = crowd[0].get("Stats"), crowd[1].find("Gun")
    stats["hp"] = 1
    gun.destroy()
    scene.create("Root")
    events = dict(scene.poll_events())
    assert (events[stats], events[gun], events[None]) == (pf.Change.VALUE, pf.Change.DESTROYED, pf.Change.CHILDREN)
    assert scene.poll_events() == []


def test_a_paste_keeps_its_report(types, scene, guard):
    elsewhere = pf.Collection(pf.PrefabCache(types))
    pasted = elsewhere.paste(scene.roots[0].copy())
    assert elsewhere.roots == [pasted] and [entry.other for entry in pasted.report] == [guard.id]


def test_none_and_text_do_not_pass_for_types_flags_or_targets(cache, scene, guard):
    [first] = scene.roots
    first.get("Stats")["hp"] = 1
    for call in (
        lambda: first.get(None),
        lambda: first.get_all(None),
        lambda: setattr(first, "visible", "false"),
        lambda: setattr(first, "do_not_save", "false"),
        lambda: scene.enable_events("false"),
        lambda: scene.save("level.scene", overwrite="false"),
        lambda: scene.to_bytes(binary="false"),
        lambda: first.apply(to=cache.find("Actor:Typo")),
        lambda: first.get("Stats").apply(to=None),
        lambda: scene.apply(scene.overrides()[0], to=None),
    ):
        with pytest.raises(TypeError):
            call()
    assert guard.root.get("Stats")["hp"] == 80
