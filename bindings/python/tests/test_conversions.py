import json
import math

import pytest

import prefabric as pf
from prefabric import Conversion, EnumType, Field, Rename, StructType

DEGREE = math.pi / 180


def registry(*definitions):
    types = pf.TypeRegistry()
    types.define(*definitions)
    return types


def saved(types, type, **fields):
    scene = pf.Collection(pf.PrefabCache(types))
    scene.create("Thing").add(type, **fields)
    return scene.to_bytes()


def load(types, data):
    return pf.Collection.from_bytes(pf.PrefabCache(types), data)


def copy_of(types):
    copy = pf.TypeRegistry()
    copy.load_bytes(types.to_bytes())
    return copy


def after(before, definitions, type, **fields):
    """The values that the live scene and an older file arrive at, and stay at when they are saved and loaded."""
    types = registry(*before)
    data = saved(types, type, **fields)
    scene = load(types, data)
    for step in definitions:
        types.redefine(*step)
    results = [scene, load(types, data), load(copy_of(types), data)]
    results += [load(copy_of(types), result.to_bytes()) for result in results]
    values = [{part.type: dict(part) for part in result.roots[0].components} for result in results]
    assert all(value == values[0] for value in values) and not any(result.orphans() for result in results)
    return values[0]


def vision(field, *conversions, **history):
    return StructType("Vision", [Field(field, "f32"), Field("range", "i32", 10)], conversions=conversions, **history)


@pytest.mark.parametrize("name", ["degrees", "fov"])
def test_a_scale_applies_once(name):
    step = [vision(name, Conversion("degrees", name, scale=DEGREE))]
    assert after([vision("degrees")], [step, step], "Vision", degrees=75)["Vision"][name] == pytest.approx(75 * DEGREE)


def test_integers_are_rounded_and_renames_come_before_and_after():
    steps = [
        [StructType("Heat", [Field("celsius", "i32", was="c")])],
        [StructType("Heat", [Field("f", "i32")], conversions=[Conversion("celsius", "f", scale=1.8, offset=32)])],
        [StructType("Heat", [Field("fahrenheit", "i32", was="f")])],
    ]
    assert after([StructType("Heat", [Field("c", "i32")])], steps, "Heat", c=37) == {"Heat": {"fahrenheit": 99}}


def test_a_map_reaches_numbers_members_and_the_elements_of_lists():
    old = [EnumType("Stuff", ["Oak", "Pine", "Stone"])]
    old += [StructType("Wall", [Field("layers", "list<Stuff>"), Field("code", "i32")])]
    woods, codes = Conversion("layers", "layers", map={"Oak": "Wood", "Pine": "Wood"}), {2: "Stone"}
    fields = [Field("layers", "list<Stuff>"), Field("top", "Stuff")]
    step = [EnumType("Stuff", ["Wood", "Stone"])]
    step += [StructType("Wall", fields, conversions=[woods, Conversion("code", "top", map=codes)])]
    wall = after(old, [step], "Wall", layers=["Pine", "Stone", "Oak"], code=2)["Wall"]
    assert wall == {"layers": ["Wood", "Stone", "Wood"], "top": "Stone"}


def test_a_value_moves_into_a_struct_and_follows_only_its_later_conversions():
    def lens(*conversions):
        return StructType("Lens", [Field("fov", "f32")], conversions=conversions)

    earlier, later = Conversion("fov", "fov", scale=100), Conversion("fov", "fov", scale=2)
    camera = StructType("Camera", [Field("lens", "Lens")], conversions=[Conversion("fov", "lens.fov")])
    old = [lens(), StructType("Camera", [Field("fov", "f32")])]
    steps = [[lens(earlier)], [camera], [lens(earlier, later)]]
    assert after(old, steps, "Camera", fov=3) == {"Camera": {"lens": {"fov": 6}}}


def test_conversions_reach_structs_in_lists_and_instanced_structs():
    def definitions(field, *conversions):
        return [vision(field, *conversions), StructType("Eyes", [Field("all", "list<Vision>"), Field("one", "any")])]

    step = definitions("fov", Conversion("degrees", "fov", scale=2))
    one = pf.Typed("Vision", {"degrees": 4})
    eyes = after(definitions("degrees"), [step], "Eyes", all=[{"degrees": 3}], one=one)["Eyes"]
    assert eyes["all"] == [{"fov": 6, "range": 10}] and eyes["one"].value["fov"] == 8


@pytest.mark.parametrize("kind", ["f32[2]", "vec2", "array<f32>", "list<f32>"])
def test_an_override_that_moves_into_an_array_overrides_only_its_element(kind):
    types = registry(StructType("Box", [Field("left", "f32"), Field("right", "f32")]))
    cache = pf.PrefabCache(types)
    scene = pf.Collection(cache)
    box = scene.create("Box")
    box.add("Box", left=1, right=2)
    prefab = cache.create(box, "Prop:Box")
    box.get("Box")["left"] = 5
    moves = [Conversion("left", "sides[0]"), Conversion("right", "sides[1]")]
    types.redefine(StructType("Box", [Field("sides", kind)], conversions=moves))
    assert list(box.get("Box")["sides"]) == [5, 2]
    prefab.root.get("Box")["sides"] = [1, 7]
    loaded = pf.Collection.from_bytes(cache, scene.to_bytes())
    assert [list(it.get("Box")["sides"]) for it in (box, loaded.roots[0])] == [[5, 7]] * 2
    box.get("Box")["sides"] = [8, 9]
    assert list(box.get("Box")["sides"]) == [8, 9] and not scene.orphans()


def test_values_move_out_of_an_array():
    moves = [Conversion("sides[0]", "left"), Conversion("sides[1]", "right", scale=2)]
    step = [StructType("Box", [Field("left", "f32"), Field("right", "f32")], conversions=moves)]
    old = [StructType("Box", [Field("sides", "f32[2]")])]
    assert after(old, [step], "Box", sides=[1, 2]) == {"Box": {"left": 1, "right": 4}}


def test_a_value_moves_to_another_component_in_prefabs_overrides_and_save_games():
    types = registry(StructType("Health", [Field("hp", "i32"), Field("shield", "i32")]))
    cache = pf.PrefabCache(types, ".")
    scene = pf.Collection(cache)
    knight = scene.create("Knight", scene.create("Squad"))
    knight.add("Health", hp=9, shield=3)
    cache.create(knight, "Actor:Knight")
    squad = cache.create(scene.find("Squad"), "Group:Squad")
    scene.instantiate(squad).name = "Other"
    knight.get("Health")["shield"] = 4
    scene.save("level.scene")
    cache.save_all()
    game = pf.Game(scene)
    scene.find("Other/Knight").get("Health")["shield"] = 5
    save = game.to_bytes()

    move = Conversion("shield", "points", component="Shield", scale=10)
    types.redefine(
        StructType("Health", [Field("hp", "i32")], conversions=[move]), StructType("Shield", [Field("points", "i32")])
    )
    level = pf.Collection.load(pf.PrefabCache(copy_of(types), "."), "level.scene")

    def shields(where):
        return [where.find(f"{name}/Knight").get("Shield") for name in ("Squad", "Other")]

    assert [shield["points"] for shield in shields(scene)] == [40, 50]
    assert [shield["points"] for shield in shields(level)] == [40, 30]
    assert [shield.id for shield in shields(level)] == [shield.id for shield in shields(scene)]
    pf.Game(level).load_bytes(save)
    assert [shield["points"] for shield in shields(level)] == [40, 50]
    assert not level.orphans() and not scene.orphans()


def test_runtime_writes_are_converted():
    types = registry(vision("degrees"))
    scene = load(types, saved(types, "Vision", degrees=1))
    with scene.view("Vision", write=True) as view:
        view.data.cast("B")[:4] = memoryview(bytearray(b"\0\0\x20\x41"))
    report = types.redefine(vision("fov", Conversion("degrees", "fov", scale=2)))
    assert scene.roots[0].get("Vision")["fov"] == 20
    assert [(entry.kind, entry.count) for entry in report] == [(pf.EntryKind.VALUE_CONVERTED, 2)]


def test_a_value_waits_for_its_converter():
    old = registry(StructType("Size", [Field("width", "i32"), Field("height", "i32")]))
    data = saved(old, "Size", width=3, height=4)
    types = registry(StructType("Size", [Field("area", "i32")], conversions=[Conversion("", "", callback="area")]))
    waiting = load(types, data)
    assert "needs the host's converter" in waiting.report[0].message
    waiting.prune_all()
    assert waiting.roots[0].get("Size")["area"] == 0 and len(waiting.orphans()) == 2

    types.set_converter("area", lambda size: {"area": size["width"] * size["height"]})
    for file in (data, waiting.to_bytes()):
        scene = load(types, load(types, file).to_bytes())
        assert scene.roots[0].get("Size")["area"] == 12 and not scene.orphans()


def test_a_converter_that_fails_loses_nothing(caplog):
    data = saved(registry(vision("fov")), "Vision", fov=2)
    types = registry(vision("fov", Conversion("fov", "fov", callback="square")))
    types.set_converter("square", lambda fov: fov["oops"])
    kept = load(types, data).to_bytes()
    assert "a converter failed" in caplog.text
    types.set_converter("square", lambda fov: fov * fov)
    assert load(types, kept).roots[0].get("Vision")["fov"] == 4


def test_two_branches_give_one_version_to_different_changes():
    scale, rename = Conversion("fov", "fov", scale=2, version=2), Rename("range", "reach", 2)
    fields = [Field("fov", "f32"), Field("reach", "i32")]
    files = [
        saved(registry(vision("fov")), "Vision", fov=3, range=7),
        saved(registry(vision("fov", scale)), "Vision", fov=6, range=7),
        saved(registry(StructType("Vision", fields, renames=[rename])), "Vision", fov=3, reach=7),
    ]
    merged = registry(StructType("Vision", fields, renames=[rename], conversions=[scale]))
    assert [dict(load(merged, file).roots[0].get("Vision")) for file in files] == [{"fov": 6, "reach": 7}] * 3
    assert [json.loads(file)["format"] for file in files] == [1, 2, 1]


@pytest.mark.parametrize("name", ["old", "fov"])
def test_a_hand_written_file_may_use_the_current_name_or_an_old_one(name):
    file = json.loads(saved(registry(vision(name)), "Vision", **{name: 2}))
    del file["types"]
    types = registry(vision("fov", renames=[Rename("old", "fov", 2)]))
    assert load(types, json.dumps(file).encode()).roots[0].get("Vision")["fov"] == 2


def test_an_element_that_no_longer_fits_keeps_its_slot():
    types = registry(EnumType("Stuff", ["Wood", "Gold", "Stone"]), StructType("Wall", [Field("layers", "list<Stuff>")]))
    scene = load(types, saved(types, "Wall", layers=["Stone", "Gold", "Stone"]))
    wall = scene.roots[0].get("Wall")
    types.redefine(EnumType("Stuff", ["Wood", "Stone"]))
    assert wall["layers"] == ["Stone", "Wood", "Stone"] and len(scene.orphans()) == 1
    pruned = load(types, scene.to_bytes())
    pruned.prune_all()
    assert pruned.roots[0].get("Wall")["layers"] == wall["layers"] and not pruned.orphans()
    wall["layers[0]"] = "Wood"
    types.redefine(EnumType("Stuff", ["Wood", "Gold", "Stone"]))
    assert wall["layers"] == ["Wood", "Gold", "Stone"]


def test_conversions_read_back_and_bad_ones_are_refused():
    conversion = Conversion("a", "fov", map={"1": 2}, version=2)
    assert registry(vision("fov", conversion))["Vision"].conversions == [conversion]
    for bad, words in [
        (Conversion("fov", "fov"), "changes nothing"),
        (Conversion("a..b", "fov"), "not a field path"),
        (Conversion("a", "fov", scale=2, callback="f"), "only one"),
        (Conversion("a", "fov", scale=math.inf), "finite"),
        (Conversion("", "fov"), "only a callback"),
    ]:
        with pytest.raises(pf.InvalidArgumentError, match=words):
            registry(vision("fov", bad))
