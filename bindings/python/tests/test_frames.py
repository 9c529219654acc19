"""Queries, bulk calls, commands and snapshots."""

import gc
import itertools
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from test_interrupts import interrupt_at
from test_safety import POISONED

import prefabric as pf
from support import STATS, run

PLACE = "pf.Transform.translation"
HP = pf.Term("Stats.hp", write=True)


@pytest.fixture(autouse=True)
def _more_types(types):
    types.define(
        pf.EnumType("Team", ["red", "blue"], "u8"),
        pf.StructType("Motion", [pf.Field("team", "Team"), pf.Field("velocity", "vec3")]),
        pf.StructType("Car", [pf.Field("motion", "Motion"), pf.Field("wheels", "Motion[2]"), pf.Field("a", "i8[2]")]),
        pf.StructType("Body", [pf.Field("mass", "f32", 2), pf.Field("slot", "u32", transient=True)]),
        pf.StructType("Frozen", []),
    )


@pytest.fixture
def crowd(scene, guard):
    """Four guards whose hp are 0 to 3, alone in the scene."""
    scene.roots[0].destroy()
    return [scene.find_handle(root) for root in scene.spawn(guard, 4, {"Stats.hp": np.arange(4)})]


def hp(objects):
    return [object.get("Stats")["hp"] for object in objects]


def by_object(query, values):
    return dict(zip(query.objects.tolist(), values.tolist(), strict=True))


def matches(scene, *terms, **options):
    with scene.query(*terms, **options) as query:
        return {scene.find_handle(handle) for handle in query.objects}


# ---- Queries


def test_a_query_moves_members_and_own_objects(scene, crowd):
    movers = [crowd[1], crowd[2].find("Gun"), scene.create("Own")]
    for index, object in enumerate(movers):
        object.add("Motion", velocity=(index, 1, 0))
    with scene.query(pf.Term(PLACE, write=True), "Motion.velocity") as query:
        translation, velocity = query.arrays
        assert translation.shape == (len(query), 3) == (3, 3) and translation.dtype == np.float32
        translation += velocity
        query[PLACE] += query["Motion.velocity"]
    assert [object.translation for object in movers] == [(0, 2, 0), (2, 2, 0), (4, 2, 0)]
    assert crowd[0].translation == (0, 0, 0)


def test_arrays_are_aligned_over_many_runs(scene, guard):
    scene.roots[0].destroy()
    roots = scene.spawn(guard, 9000, {"Stats.hp": np.arange(9000)})
    with scene.query(pf.Term("Stats", write=True), pf.Term(PLACE, write=True)) as query:
        assert by_object(query, query["Stats"]["hp"]) == dict(zip(roots.tolist(), range(9000), strict=True))
        query[PLACE][:, 1] = query["Stats"]["hp"]
        query["Stats"]["hp"] *= 2
    assert scene.read_many(roots, PLACE).tolist() == [[0, y, 0] for y in range(9000)]
    assert scene.read_many(roots, "Stats.hp").tolist() == list(range(0, 18000, 2))


def test_optional_and_excluded_terms(scene, crowd):
    crowd[0].add("Frozen")
    crowd[1].add("Body", mass=5)
    terms = "Stats.hp", pf.Term("Body.mass", optional=True, write=True), pf.Term("Motion", optional=True, write=True)
    with scene.query(*terms, without=["Frozen"]) as query:
        order = np.argsort(query["Stats.hp"])
        assert query["Stats.hp"][order].tolist() == [1, 2, 3] and query["Body.mass"][order].tolist() == [5, 0, 0]
        assert query.has("Body.mass")[order].tolist() == [True, False, False]
        assert query.has("Stats.hp").all() and not query.has("Motion").any()
        query["Body.mass"] = 7
    assert crowd[1].read("Body.mass") == 7 and not crowd[2].has("Body")
    assert matches(scene, "Frozen") == {crowd[0]} and matches(scene) == set(scene.objects)
    with scene.query("Stats.hp", pf.Term("Frozen", optional=True)) as query:
        assert query["Stats.hp"][query.has("Frozen")].tolist() == [0]


def test_a_query_that_matches_nothing(scene):
    with scene.query(pf.Term("Motion.velocity", write=True)) as query:
        assert len(query) == 0 and query["Motion.velocity"].shape == (0, 3) and query.objects.dtype == np.uint64


def test_world_matrices(scene, crowd):
    crowd[0].write(PLACE, (1, 2, 3))
    gun = crowd[0].find("Gun")
    with scene.query("pf.World.matrix") as query:
        assert by_object(query, query["pf.World.matrix"])[gun.handle][12:] == [1, 2, 3, 1]
    assert tuple(gun.read("pf.World")["matrix"]) == gun.world
    for call in (lambda: scene.query(pf.Term("pf.World", write=True)), lambda: gun.write("pf.World", {})):
        with pytest.raises(pf.RefusedError):
            call()


def test_objects_that_are_switched_off(scene, crowd):
    gun = crowd[0].find("Gun")
    crowd[0].set_enabled(False)
    gun.set_enabled(True)
    assert not crowd[0].enabled and not gun.enabled and crowd[0].has("pf.Disabled") and crowd[0].visible
    assert matches(scene, "Stats") == set(crowd[1:]) and matches(scene, "Stats", disabled=True) == set(crowd)
    crowd[0].set_enabled(True)
    assert gun.enabled and matches(scene, "Stats") == set(crowd)


def test_only_changed_values_are_written_back(scene, crowd):
    with scene.query(HP) as query:
        query["Stats.hp"][query.objects == crowd[0].handle] = 10
        crowd[1].write("Stats.hp", 11)
        assert hp(crowd) == [0, 11, 2, 3]
        with pytest.raises(pf.BusyError):
            crowd[2].destroy()
    assert hp(crowd) == [10, 11, 2, 3]


def test_a_dropped_query_closes(scene, crowd):
    scene.query(HP)["Stats.hp"] = 9
    gc.collect()
    crowd[0].destroy()
    assert hp(crowd[1:]) == [9, 9, 9]


def test_arrays_outlive_everything():
    code = """if True:
        import prefabric as pf
        scene = pf.Collection(pf.PrefabCache(pf.TypeRegistry()))
        for _ in range(100):
            scene.create()
        with scene.query(pf.Term("pf.Transform.scale", write=True)) as query:
            (scale,), objects = query.arrays, query.objects
            scene.close()
            scale *= 2
        del scene, query
        scale += 1
        print(scale.sum(), len(set(objects)))
    """
    assert run(sys.executable, "-X", "dev", "-c", code, env=POISONED) == "900.0 100\n"


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_an_interrupted_query_writes_all_or_nothing_and_closes(scene, crowd):
    def frame():
        with scene.query(HP, pf.Term("Stats.speed", write=True)) as query:
            # No bytecode runs between the two, so the block itself is all or nothing.
            list(map(np.ndarray.fill, query.arrays, [7, 7]))

    frame()
    scene.write_many(crowd, "Stats", np.zeros_like(scene.read_many(crowd, "Stats")))
    # A query takes thousands of bytecodes, so trying every one would be slow.
    for position in itertools.count(step=7):
        reached = interrupt_at(position, frame)[0]
        stats = scene.read_many(crowd, "Stats")
        assert {*stats["hp"], *stats["speed"]} in ({0}, {7})
        scene.write_many(crowd, "Stats", np.zeros_like(stats))
        scene.create().destroy()
        if not reached:
            break
    assert position > 100 and set(stats["hp"]) == {7}


def test_bad_queries(scene, crowd):
    for error, terms, options in [
        (pf.NotFoundError, ["Nothing"], {}),
        (pf.NotFoundError, ["Stats.nothing"], {}),
        (pf.NotFoundError, ["Stats."], {}),
        (pf.NotFoundError, ["Car.motion"], {}),
        (pf.NotFoundError, [], {"without": ["Nothing"]}),
        (pf.WrongTypeError, ["Team"], {}),
        (pf.WrongTypeError, [3], {}),
        (pf.WrongTypeError, [pf.Term("Stats", write="yes")], {}),
        (pf.WrongTypeError, [], {"without": "Frozen"}),
        (pf.InvalidArgumentError, [], {"without": ["pf.Transform"]}),
        (pf.InvalidArgumentError, ["Stats.hp", HP], {}),
    ]:
        with pytest.raises(error):
            scene.query(*terms, **options)
    with scene.query(HP, "Stats.speed") as query:
        with pytest.raises(ValueError, match="read-only"):
            query["Stats.speed"] += 1
        with pytest.raises(pf.RefusedError):
            query["Stats.speed"] = 1
        with pytest.raises(pf.WrongTypeError):
            query["Stats.hp"] = 0.5
        with pytest.raises(pf.NotFoundError):
            query.has("Body")
    for call in (lambda: query.objects, lambda: query.arrays, lambda: query["Stats.hp"]):
        with pytest.raises(pf.BadHandleError, match="closed"):
            call()
    crowd[0].destroy()


# ---- Names


def test_names_follow_a_redefined_type(types, scene, crowd):
    scene.capture()
    assert scene.read_many(crowd, "Stats.hp").dtype == np.int32
    types.redefine("Stats", [pf.Field("armor", "u8", 4), pf.Field("hp", "i64", 100)])
    with scene.query(HP, "Stats") as query:
        assert query["Stats"].dtype.names == ("armor", "hp") and query["Stats.hp"].dtype == np.int64
        query["Stats.hp"] += 2**40
    assert crowd[3].read("Stats") == {"armor": 4, "hp": 2**40 + 3}
    types.redefine("Stats", STATS[1:])
    with pytest.raises(pf.NotFoundError):
        scene.read_many(crowd, "Stats.hp")


def test_nested_fields(scene):
    car = scene.create()
    car.add("Car")
    car.write("Car.motion.team", "blue")
    scene.write_many([car], "Car.a", (1, 2))
    cars = scene.read_many([car], "Car")
    cars["wheels"]["velocity"][0, 1] = (1, 2, 3)
    scene.write_many([car], "Car", cars)
    assert cars["motion"]["team"].tolist() == [1] and car.read("Car.a") == [1, 2]
    assert car.read("Car") == dict(car.get("Car")) and car.get("Car")["wheels[1].velocity"] == (1, 2, 3)


def test_a_layout_of_your_own(types, scene):
    fields = [pf.Field("last", "u8", 1, offset=20), pf.Field("id", "uuid", offset=4), pf.Field("first", "i16", 2)]
    types.define(pf.StructType("Odd", fields, size=24, align=4))
    object = scene.create().add("Odd").object
    with scene.query(pf.Term("Odd", write=True)) as query:
        assert query["Odd"]["id"].shape == (1, 16)
        query["Odd"]["last"] += 5
    assert object.read("Odd") == {"last": 6, "id": None, "first": 2}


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
