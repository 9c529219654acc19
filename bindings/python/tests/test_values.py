import enum
import math
from uuid import uuid4

import numpy as np
import pytest

import prefabric as pf

Team = enum.Enum("Team", {"red": 1, "blue": 7})
ID, ASSET = uuid4(), pf.Asset(uuid4(), uuid4())
WHEEL = {"radius": 0.5, "team": "blue"}
VALUES = {
    "bool": True,
    "i8": -128,
    "u8": 255,
    "i16": -(2**15),
    "u32": 2**32 - 1,
    "i64": -(2**63),
    "u64": 2**64 - 1,
    "f32": 0.25,
    "f64": -math.inf,
    "vec2": (1.0, 2.0),
    "quat": (0.0, 1.0, 0.0, 0.0),
    "uuid": ID,
    "prefab": ID,
    "asset": ASSET,
    "string": 'a "long" \N{SNOWMAN}\n' * 99,
    "Team": "blue",
    "Wheel": WHEEL,
    "i16[2][3]": [[1, 2], [3, 4], [5, 6]],
    "Wheel[2]": [WHEEL, WHEEL],
    "array<vec3>": [(1.0, 2.0, 3.0)] * 40,
    "array<prefab>": [ID, None],
    "list<string>": ["a", ""],
    "any": pf.Typed("Wheel", WHEEL),
    "bag": {"$odd": pf.Typed("u8", 1), "wheels": pf.Typed("list<Wheel>", [WHEEL])},
}


@pytest.fixture
def holder(types, scene):
    """Makes a component whose field "it" is of some kind."""
    wheel = pf.StructType("Wheel", [pf.Field("radius", "f32", 1), pf.Field("team", "Team", Team.red)])
    types.define(wheel, pf.EnumType("Team", Team, "u8"))

    def make(kind, default=None, **options):
        types.define("Holder", [pf.Field("before", "u8"), pf.Field("it", kind, default, **options)])
        return scene.create("Object").add("Holder")

    return make


@pytest.mark.parametrize("kind", VALUES)
def test_each_kind_is_set_added_written_at_runtime_and_saved(holder, cache, scene, kind):
    value, edited = VALUES[kind], holder(kind)
    assert edited["it"] != value
    edited["it"] = value
    added, scribbled = edited.object.add("Holder", it=value), edited.object.add("Holder")
    scribbled.set_runtime(it=value)
    scene.capture()
    loaded = pf.Collection.from_bytes(cache, scene.to_bytes(binary=True))
    for component in [edited, added, scribbled, *loaded.roots[0].components]:
        assert component["it"] == value and type(component["it"]) is type(value)


@pytest.mark.parametrize("kind", VALUES)
def test_each_kind_is_a_default_and_a_host_value(holder, types, kind):
    value = VALUES[kind]
    assert holder(kind, value)["it"] == types["Holder"].fields[1].default == value
    types.define("Mine", [pf.Field("it", kind)])
    with pf.Reinstancer(types) as change:
        change.add_type("Mine")
        change.collect()
        index = change.add_values("Mine", [{"it": value}])
        change.define("Mine", [pf.Field("new", "i8", 3), pf.Field("that", kind, was="it")])
        change.run()
        assert change.values(index) == [{"new": 3, "that": value}]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("u8", 256),
        ("u8", -1),
        ("i32", 2**31),
        ("u64", 2**64),
        ("i64", 10**5000),
        ("i32", 1.5),
        ("i32", "1"),
        ("i32", None),
        ("f32", 1e39),
        ("f64", 10**400),
        ("f64", "1"),
        ("bool", 2),
        ("vec3", (1, 2)),
        ("vec3", "abc"),
        ("string", "a\0b"),
        ("string", "\ud800"),
        ("string", b"bytes"),
        ("string", None),
        ("Team", "green"),
        ("Wheel", {"nothing": 1}),
        ("array<u8>", [1, 256]),
        ("array<string>", ["\udc80"]),
        ("ref", 1),
        ("prefab", "Actor:Guard"),
        ("any", {"radius": 1}),
        ("bag", {"a": [1]}),
        ("bag", {1: 1}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_that_does_not_fit_is_refused(holder, scene, kind, value):
    component = holder(kind)
    before = scene.to_bytes()
    for write in (component.update, component.set_runtime, lambda **fields: component.object.add("Holder", fields)):
        with pytest.raises(pf.Error):
            write(before=1, it=value)
    with pytest.raises(pf.Error):
        component["it"] = value
    assert scene.to_bytes() == before and component["before"] == 0


def test_a_value_that_holds_itself_is_refused(holder):
    loop = []
    loop.append(loop)
    with pytest.raises(pf.InvalidArgumentError, match="holds itself"):
        holder("list<i8>")["it"] = loop


def test_references_at_any_depth(holder, cache, scene):
    component, target = holder("bag"), scene.create("Target")
    component["it"] = {"one": target, "many": pf.Typed("list<ref>", [component, None])}
    assert component["it.many"] == [component, None] and component["it"]["one"] == ("ref", target)
    assert target.add("Holder", it={"back": component})["it.back"] == component
    target.destroy()
    assert component["it.one"] is None
    for path in ("it.one", "it.many[1]", "it.new"):
        with pytest.raises(pf.BadHandleError):
            component[path] = pf.Collection(cache).create("Stranger")


def test_paths_into_lists_and_bags(holder):
    component = holder("bag")
    component["it.wheels"] = pf.Typed("list<Wheel>", [WHEEL])
    component['it["max speed"]'] = 3
    component.insert("it.wheels", 1)
    component["it.wheels[1].radius"] = np.float32(2)
    component.move("it.wheels", 1, 0)
    assert component["it.wheels"] == [{"radius": 2, "team": "red"}, WHEEL]
    assert np.asarray(component.array("it.wheels"))["radius"].tolist() == [2, 0.5]
    assert component.keys("it") == ["max speed", "wheels"] and component.kind('it["max speed"]') == "i64"
    del component["it.wheels[0]"]
    assert component.count("it.wheels") == 1 and "it.wheels[0]" in component and "it.wheels[1]" not in component
    for missing in (lambda: component["nothing"], lambda: component.__setitem__("nothing", 1)):
        with pytest.raises(pf.NotFoundError, match="nothing"):
            missing()


def test_an_array_of_numbers_is_read_without_numpy(holder):
    component = holder("array<vec2>")
    assert component.array("it").shape == (0, 2)
    component["it"] = np.arange(4).reshape(2, 2)
    component["it"] = component.array("it")[1:]
    assert component.array("it").tolist() == [[2, 3]]


def test_an_instanced_struct_changes_type_and_empties(holder):
    component = holder("any", pf.Typed("Wheel", {}))
    component["it.team"] = Team.blue
    assert component["it"] == ("Wheel", {"radius": 1, "team": "blue"})
    component["it"] = pf.Typed("Stats", {"hp": 1})
    assert component["it.hp"] == 1
    component["it"] = None
    assert component["it"] is None


def test_a_transient_field_is_set_and_not_saved(holder, scene):
    component = holder("u64", transient=True)
    component["it"] = 123456789
    assert component["it"] == 123456789 and b"123456789" not in scene.to_bytes()


def test_a_prefab_field_leads_to_its_prefab(holder, guard):
    component = holder("prefab")
    assert component.find_prefab("it") is None
    component["it"] = guard
    assert component["it"] == guard.id and component.find_prefab("it") == guard


def test_a_field_given_to_add_is_set_even_to_its_default(types, scene):
    given, left = scene.create("A").add("Stats", hp=100), scene.create("B").add("Stats")
    types.redefine("Stats", [pf.Field("hp", "i32", 7)])
    assert (given["hp"], left["hp"]) == (100, 7)


def test_appending_records_one_element_and_assigning_replaces_all(types, cache, scene):
    types.define("Route", [pf.Field("stops", "list<string>"), pf.Field("friends", "array<ref>")])
    root = scene.create("Guard")
    route = root.add("Route", stops=["A", "B"])
    inherited = cache.create(root, "Actor:Guard").root.get("Route")
    cache.history.set_limit(1 << 20)
    route.append("stops", "X")
    assert len(root.overrides()) == len(cache.history.undo_steps) == 1
    route.insert("stops", 1, "Y")
    inherited["stops[0]"] = "A2"
    for bad in (
        ("stops", 0, 5),
        ("stops", 9, "Z"),
        ("stops[0]", 0, "Z"),
        ("friends", 0, pf.Collection(cache).create()),
    ):
        with pytest.raises(pf.Error):
            route.insert(*bad)
    route.append("friends", root)
    route.append("friends", None)
    assert dict(route) == {"stops": ["A2", "Y", "B", "X"], "friends": [root, None]}

    route["stops"] = ["A2", "Z"]
    inherited["stops[0]"] = "A3"
    assert route["stops"] == ["A2", "Z"]
