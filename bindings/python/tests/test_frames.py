"""Bulk calls, commands and snapshots."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import prefabric as pf
from support import PLACE, STATS, hp, run

pytestmark = pytest.mark.usefixtures("frame_types")

# ---- Reading and writing


def test_one_object(scene, crowd):
    first = crowd[0]
    first.write("Stats", {"title": "Sir", "target": crowd[1]})
    first.write("Stats.speed", 3)
    first.write("pf.Transform", pf.Transform(scale=(2, 2, 2)))
    assert first.read("Stats") == {"hp": 0, "speed": 3, "title": "Sir", "target": crowd[1]}
    assert first.scale == (2, 2, 2) and not first.overrides()
    assert first.has("Stats") and not first.has("Body")
    for error, call in [
        (pf.NotFoundError, lambda: first.read("Body")),
        (pf.NotFoundError, lambda: first.write("Body.mass", 1)),
        (pf.NotFoundError, lambda: first.has("Nothing")),
        (pf.WrongTypeError, lambda: first.write("Stats.hp", "many")),
        (pf.WrongTypeError, lambda: first.set_enabled("no")),
        (pf.InvalidArgumentError, lambda: first.write("Stats.hp", 2**31)),
    ]:
        with pytest.raises(error):
            call()


def test_many_objects(scene, crowd):
    handles = np.array([object.handle for object in crowd], np.uint64)
    scene.write_many(handles[::-2], "Stats.hp", np.arange(10, 14)[::2])
    assert hp(crowd) == scene.read_many(handles, "Stats.hp").tolist() == [0, 12, 2, 10]
    scene.write_many(crowd, "Stats.title", "Sir")
    scene.write_many(crowd, "Stats.target", handles[::-1])
    scene.write_many(crowd, PLACE, (1, 2, 3))
    assert dict(crowd[0].get("Stats")) == {"hp": 0, "speed": 1.5, "title": "Sir", "target": crowd[3]}
    assert crowd[2].translation == (1, 2, 3)
    scene.write_many([], "Stats.hp", [])
    assert scene.read_many([], PLACE).shape == (0, 3) and scene.try_read_many([], PLACE).found.shape == (0,)


def test_fields_are_matched_by_name(scene, crowd):
    crowd[0].add("Body")
    scene.write_many(crowd[:1], "Body", np.array([(3, 4.5)], [("slot", "i8"), ("mass", "f8")]))
    assert crowd[0].read("Body") == {"mass": 4.5, "slot": 3}


def test_objects_that_are_gone_or_lack_the_type(scene, crowd):
    first, second = crowd[0].add("Body", mass=1), crowd[0].add("Body", mass=9)
    crowd[2].destroy()
    for error, objects in (pf.NotFoundError, crowd[:2]), (pf.BadHandleError, crowd[::2]):
        with pytest.raises(error):
            scene.read_many(objects, "Body.mass")
        with pytest.raises(error):
            scene.write_many(objects, "Body.mass", 4)
    assert scene.read_many([first, second], "Body.mass").tolist() == [1, 9]
    scene.write_many(crowd, "Body.mass", [5, 6, 7, 8], skip_missing=True)
    values, found = scene.try_read_many(crowd, "Body.mass")
    assert values.tolist() == [5, 0, 0, 0] and found.tolist() == [True, False, False, False]
    assert scene.components_of(crowd, "Body").tolist() == [first.handle, 0, 0, 0]


@pytest.mark.parametrize(
    ("error", "name", "values"),
    [
        (pf.InvalidArgumentError, "Stats.hp", [1, 2]),
        (pf.InvalidArgumentError, "Stats.hp", [1, 2, 3, 2**31]),
        (pf.InvalidArgumentError, "Stats.hp", [1, 2, 3, [4]]),
        (pf.InvalidArgumentError, "pf.Transform.rotation", np.zeros((4, 1))),
        (pf.InvalidArgumentError, PLACE, (1e300, 0, 0)),
        (pf.WrongTypeError, "Stats.hp", np.full(4, 0.5)),
        (pf.WrongTypeError, "Stats.hp", None),
        (pf.WrongTypeError, "Stats.title", 5),
        (pf.WrongTypeError, "Stats", np.zeros(4)),
        (pf.WrongTypeError, "Stats", 5),
        (pf.BadHandleError, "Stats.title", np.full(4, 12345)),
        (pf.NotFoundError, "Body.mass", 1),
        (pf.RefusedError, "pf.World.matrix", np.zeros(16)),
    ],
)
def test_bad_values_change_nothing(scene, guard, crowd, error, name, values):
    with pytest.raises(error):
        scene.write_many(crowd, name, values)
    with pytest.raises(error):
        scene.spawn(guard, 4, {name: values})
    assert scene.roots == crowd and hp(crowd) == [0, 1, 2, 3]


def test_bad_objects(scene):
    for objects in (None, "ab", [None], np.ones(2)):
        with pytest.raises(pf.WrongTypeError):
            scene.destroy_many(objects)
    for objects in ([-1], np.array([-1]), np.ones((2, 2), np.uint64)):
        with pytest.raises(pf.InvalidArgumentError):
            scene.read_many(objects, "Stats")


def test_discarding_runtime_writes(scene, crowd):
    scene.write_many(crowd, PLACE, (1, 1, 1), pose=True)
    scene.discard(crowd[0])
    assert hp(crowd) == [80, 1, 2, 3] and [object.translation[0] for object in crowd] == [0, 1, 1, 1]
    scene.discard(only_poses=True)
    assert hp(crowd) == [80, 1, 2, 3] and crowd[1].translation == (0, 0, 0)
    scene.discard()
    assert hp(crowd) == [80] * 4


# ---- Spawning and destroying


def test_spawning(scene, guard):
    parent = scene.create()
    values = {"Stats": {"title": "Sir", "speed": [4, 5]}, "pf.Transform": pf.Transform((1, 2, 3))}
    roots = scene.spawn(guard, 2, values, parent=parent)
    assert roots.tolist() == [child.handle for child in parent.children]
    last = parent.children[1]
    assert last.read("Stats") == {"hp": 80, "speed": 5, "title": "Sir", "target": last.find("Gun")}
    assert last.translation == (1, 2, 3) and len(scene.spawn(guard, 0, {"Stats.hp": 1})) == 0
    with pytest.raises(pf.InvalidArgumentError):
        scene.spawn(guard, -1)
    with pytest.raises(pf.WrongTypeError):
        scene.spawn(guard, 1, ["Stats"])


def test_destroying(scene, crowd):
    scene.destroy_many([crowd[0], crowd[0].find("Gun"), crowd[2].handle, crowd[0]])
    with pytest.raises(pf.BadHandleError):
        scene.destroy_many(crowd)
    assert scene.roots == crowd[1::2]


def test_taking_what_was_destroyed(scene):
    with pytest.raises(pf.NotFoundError):
        scene.take_destroyed("Body")
    with pytest.raises(pf.WrongTypeError):
        scene.track_destroyed("Stats")
    scene.track_destroyed("Body")
    objects = [scene.create().add("Body").object for _ in range(300)]
    scene.write_many(objects, "Body.slot", np.arange(300))
    for object in objects:
        object.destroy()
    assert scene.take_destroyed("Body") == [pf.Destroyed(objects[slot], {"slot": slot}) for slot in range(1, 300)]
    assert scene.take_destroyed("Body") == []
    scene.track_destroyed("Body", False)
    with pytest.raises(pf.NotFoundError):
        scene.take_destroyed("Body")


@pytest.fixture
def destroyed_rig(types, scene):
    fields = [pf.Field("body", "Body"), pf.Field("all", "Body[2]"), pf.Field("note", "string", transient=True)]
    types.define("Rig", fields)
    scene.track_destroyed("Rig")
    object = scene.create().add("Rig").object
    object.write("Rig", {"body": {"slot": 1}, "all": [{"slot": 2}, {"slot": 3}], "note": "a transient note"})
    object.destroy()
    return scene.take_destroyed("Rig")[0].fields


def test_taking_nested_transient_fields(destroyed_rig):
    assert destroyed_rig["body"] == {"slot": 1} and destroyed_rig["all"] == [{"slot": 2}, {"slot": 3}]


def test_a_transient_string_that_nobody_kept_alive_is_taken_as_none(destroyed_rig):
    assert destroyed_rig["note"] is None


# ---- Commands


def test_commands_wait_for_the_query(scene, guard, crowd):
    commands = pf.Commands(scene)
    with scene.query("Stats.hp") as query:
        commands.destroy(query.objects[query["Stats.hp"] == 0][0])
        made = commands.spawn(guard, {"Stats": {"title": "New"}, PLACE: (1, 2, 3)}, parent=crowd[1])
        added = commands.add(made.handle, "Stats", {"title": "Second"}, target=made)
        commands.add(crowd[1], "Frozen")
        commands.remove(crowd[2], "Stats")
        commands.set_enabled(crowd[3], False)
        with pytest.raises(pf.BusyError):
            commands.apply()
    assert not made.alive and crowd[0].alive
    commands.apply()
    assert made.parent == crowd[1] and made.translation == (1, 2, 3) and added.object == made
    assert made.read("Stats") == {"hp": 80, "speed": 1.5, "title": "New", "target": made.find("Gun")}
    assert dict(added) == {"hp": 100, "speed": 1.5, "title": "Second", "target": made}
    assert not crowd[0].alive and crowd[1].has("Frozen") and not crowd[2].has("Stats") and not crowd[3].enabled


def test_cleared_and_bad_commands(types, scene, guard, crowd):
    with pytest.raises(pf.WrongTypeError):
        pf.Commands(guard.collection)
    with pf.Commands(scene) as commands:
        for error, call in [
            (pf.WrongTypeError, lambda: commands.destroy(None)),
            (pf.WrongTypeError, lambda: commands.spawn(scene)),
            (pf.WrongTypeError, lambda: commands.add(crowd[0], "pf.Transform")),
            (pf.NotFoundError, lambda: commands.add(crowd[0], "Body", nothing=1)),
            (pf.NotFoundError, lambda: commands.remove(crowd[0], "Nothing")),
        ]:
            with pytest.raises(error):
                call()
        made = commands.spawn(guard, {"Stats.hp": 1})
        types.redefine("Stats", STATS[:2])
        with pytest.raises(pf.WrongTypeError):
            commands.apply()
        commands.clear()
        commands.apply()
        commands.destroy(crowd[0])
    assert not made.alive and scene.roots == crowd
    with pytest.raises(pf.BadHandleError, match="closed"):
        commands.apply()


# ---- Save games


@pytest.mark.parametrize("binary", [False, True])
def test_a_snapshot_is_the_game_as_it_was(scene, guard, binary):
    game, root = pf.Game(scene), scene.roots[0]
    root.write("Stats.hp", 1)
    then = game.to_bytes(binary=binary)
    with game.snapshot() as snapshot, ThreadPoolExecutor() as pool:
        root.write("Stats.hp", 2)
        pool.submit(snapshot.save, "game.save", binary=binary).result()
        assert Path("game.save").read_bytes() == snapshot.to_bytes(binary=binary) == then
    game.load("game.save")
    assert hp([root]) == [1]
    with pytest.raises(pf.BadHandleError, match="closed"):
        snapshot.to_bytes()


def test_a_save_can_leave_out_poses(scene, guard):
    game, root = pf.Game(scene), scene.roots[0]
    root.write("Stats.hp", 1)
    scene.write_many([root.find("Gun")], PLACE, (1, 2, 3), pose=True)
    whole, small = game.to_bytes(), game.to_bytes(poses=False)
    game.save("game.save", poses=False)
    assert Path("game.save").read_bytes() == game.snapshot(poses=False).to_bytes() == small
    for data, translation in (whole, (1, 2, 3)), (small, (0, 0, 0)):
        game.load_bytes(data)
        assert root.find("Gun").translation == translation and hp([root]) == [1]
    with pytest.raises(pf.WrongTypeError):
        game.snapshot(poses="no")


def test_only_arrays_need_numpy():
    code = """if True:
        import sys
        sys.modules["numpy"] = None
        import prefabric as pf
        scene = pf.Collection(pf.PrefabCache(pf.TypeRegistry()))
        try:
            scene.query()
        except ImportError:
            commands, object = pf.Commands(scene), scene.create()
            commands.set_enabled(object, False)
            commands.apply()
            object.write("pf.Visible.visible", False)
            print(object.enabled, object.visible)
    """
    assert run(sys.executable, "-c", code) == "False False\n"
