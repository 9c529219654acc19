"""Queries, and the names of what they read."""

import gc
import itertools
import sys

import numpy as np
import pytest
from test_interrupts import interrupt_at
from test_safety import POISONED

import prefabric as pf
from support import HP, PLACE, STATS, by_object, hp, matches, run

pytestmark = pytest.mark.usefixtures("frame_types")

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
