import re
import sys
from pathlib import Path

import prefabric as pf
from support import ROOT, STATS, names, run


def test_the_main_job():
    types = pf.TypeRegistry()
    types.define("Stats", STATS)
    cache = pf.PrefabCache(types)
    scene = pf.Collection(cache)
    root = scene.create("Guard")
    gun = scene.create("Gun", parent=root)
    root.add("Stats", hp=80, target=gun)
    guard = cache.create(root, "Actor:Guard")
    assert root.link == (guard.root.id, guard.id) and isinstance(root.link, tuple)

    other = scene.instantiate(guard, parent=None)
    other.get("Stats")["hp"] = 50
    guard.root.get("Stats")["speed"] = 2.0
    guard.collection.create("Hat", parent=guard.root)
    assert dict(root.get("Stats")) == {"hp": 80, "speed": 2.0, "title": "", "target": gun}
    assert names(other.children) == ["Gun", "Hat"] and len(other.overrides()) == 1
    other.apply()
    assert root.get("Stats")["hp"] == 50 and not other.overrides() and not scene.orphans()

    types.redefine("Stats", [pf.Field("health", "i32", 120, was="hp"), pf.Field("target", "ref")])
    guard.save("guard.prefab")
    scene.save(Path("level.scene"))
    assert cache.load("guard.prefab") == guard == cache.find("Actor:Guard")
    loaded = pf.Collection.load(cache, "level.scene")
    assert [object.id for object in loaded.objects] == [object.id for object in scene.objects]
    assert dict(loaded.find_id(root.id).get("Stats")) == {"health": 50, "target": loaded.find_id(gun.id)}
    assert [entry.path for entry in guard.collection.orphans()] == ["speed"]


def test_the_code_in_the_docs_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert blocks
    run(sys.executable, "-W", "error", "-c", "\n".join(blocks))


def test_the_demo_loads_what_it_saved():
    printed = run(sys.executable, ROOT / "bindings/python/demo.py", ROOT / "examples/robot.gltf", ".")
    *_, before, after = (section.split("\n", 1)[1].strip() for section in printed.split("\n== "))
    assert before == after
    assert "Guard  hp 250, speed 2, weapon Old sword" in after and "Tassel" in after and "909 objects" in after
