"""Makes the editor's sample project. Usage: make_sample.py FOLDER, which must not exist."""

from __future__ import annotations

import math
import sys
from pathlib import Path

from sample_models import write_models

import prefabric as pf


def define_types() -> pf.TypeRegistry:
    types = pf.TypeRegistry()
    stats = [
        pf.Field("hp", "i32", 100, attributes={"range": [1, 500], "tooltip": "The damage that it can take"}),
        pf.Field("speed", "f32", 1.5, attributes={"unit": "m/s"}),
        pf.Field("team", "Team"),
        pf.Field("guards", "ref", attributes={"tooltip": "Drag an object here from the hierarchy"}),
        pf.Field("loot", "list<Drop>"),
        pf.Field("notes", "bag"),
    ]
    banner = [pf.Field("motto", "string"), pf.Field("color", "vec3", (1, 1, 1), attributes={"color": True})]
    types.define(
        pf.EnumType("Team", ["town", "bandits"], "u8"),
        pf.StructType("Drop", [pf.Field("item", "prefab"), pf.Field("count", "u8", 1)]),
        pf.StructType("Stats", stats),
        pf.StructType("Weapon", [pf.Field("damage", "i32", 10)]),
        pf.StructType("Banner", banner),
        pf.StructType("Spin", [pf.Field("speed", "f32", 90, attributes={"unit": "deg/s"})]),
    )
    return types


def member(prefab: pf.Prefab, name: str) -> pf.Object:
    found = prefab.root.find_name(name)
    assert found
    return found


def place(prefab: pf.Prefab, into: pf.Collection, at: tuple[float, ...], turn: float = 0, name: str = "") -> pf.Object:
    roots = into.roots
    parent = roots[0] if roots and roots[0].name == "Squad" else None
    root = into.instantiate(prefab, parent)
    root.translation = at
    if turn:
        root.rotation = (0, math.sin(math.radians(turn) / 2), 0, math.cos(math.radians(turn) / 2))
    if name:
        root.name = name
    return root


def variant(cache: pf.PrefabCache, base: pf.Prefab, key: str) -> pf.Prefab:
    made = cache.create_variant(base, key)
    made.root.name = made.key.name
    return made


def main(folder: Path) -> None:
    paths, types = write_models(folder / "Art"), define_types()
    types.save(folder / "prefabric.types")
    cache = pf.PrefabCache(types, folder, uuid_seed=1, fine_overrides=True)
    models = {path.stem: cache.import_document(pf.Document.load(path), f"Model:{path.stem}") for path in paths}

    sword, gem = variant(cache, models["Sword"], "Item:Sword"), variant(cache, models["Gem"], "Item:Gem")
    sword.root.add("Weapon")
    gem.root.add("Spin")

    guard = variant(cache, models["Knight"], "Actor:Guard")
    guard.expose("health", guard.root.add("Stats", loot=[{"item": gem, "count": 2}]), "hp")
    held = guard.collection.instantiate(sword, member(guard, "Hand"))
    held.rotation = (math.sin(0.5), 0, 0, math.cos(0.5))
    guard.expose("damage", held.get_all("Weapon")[0], "damage")

    captain = variant(cache, guard, "Actor:Captain")
    blue, *_, red = models["Knight"].assets(pf.Part.MATERIAL)
    member(captain, "Body").add("pf.Material", asset=red, replaces=blue)
    captain.root.parameters["health"] = 250
    captain.root.scale = (1.15, 1.15, 1.15)

    level = pf.Collection(cache)
    leader = level.create("Squad")
    place(captain, level, (0, 0, 1))
    place(guard, level, (-1.2, 0, 0), name="Left guard")
    place(guard, level, (1.2, 0, 0), name="Right guard")
    squad = cache.create(leader, "Group:Squad")
    leader.destroy()

    place(models["Ground"], level, (0, 0, 0))
    gate = place(models["Gate"], level, (0, 0, -3.5))
    gate.add("Banner", motto="None shall pass", color=(0.1, 0.3, 0.9))
    patrol = place(squad, level, (0, 0, 0.5))
    patrol.children[0].get_all("Stats")[0]["guards"] = gate
    patrol.children[0].get_all("Stats")[0]["speed"] = 2.5
    recruit = place(guard, level, (-3.6, 0, 2.6), 50, "Recruit")
    recruit.parameters["health"] = 40
    for unarmed in filter(None, [recruit.find_name("Sword")]):
        unarmed.destroy()
    scenery = level.create("Scenery")
    for at, turn in [((4.2, 0, -1.6), 10), ((5.4, 0, -1.3), -15), ((4.7, 1, -1.5), 35), ((3.8, 0, 2.4), 20)]:
        place(models["Crate"], level, at, turn).parent = scenery
    place(gem, level, (0, 1.5, 0)).parent = scenery.children[-1]
    for at in [(-5.6, 0, -1), (-6.2, 0, 1.4), (-5, 0, -5.3), (5.6, 0, -5.3)]:
        place(models["Tree"], level, at).parent = scenery
    level.save(folder / "level.scene")
    cache.save_all()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
