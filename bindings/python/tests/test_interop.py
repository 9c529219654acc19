"""A scene goes from Python through C# to C++, and back, with the same UUIDs and values."""

import os
import shlex
from pathlib import Path

import prefabric as pf
from support import run, unavailable


def relay(variable):
    command = shlex.split(os.environ.get(variable, ""))
    if not command or not Path(command[-1]).exists():
        unavailable(f"{variable} names no built program; `make test-interop` builds it if it has the tools")
    return command


def write_project(types, folder):
    """A level with nesting, a variant, overrides, an addition, a removal and references of each sort."""
    cache = pf.PrefabCache(types, folder)
    scene = pf.Collection(cache)
    first = scene.create("Guard")
    gun = scene.create("Gun", first)
    scene.create("Sight", gun)
    gun.add("Stats", hp=-(2**31), speed=0.1, target=first)
    first.add("Stats", title="Garde \N{LATIN SMALL LETTER E WITH ACUTE}lite \N{CROSSED SWORDS}\N{DOG}", target=gun)
    cache.create(gun, "Item:Gun")
    guard = cache.create(first, "Actor:Guard")
    first.get("Stats")["speed"] = 1 / 3
    cache.create(first, "Actor:Captain")

    veteran, recruit = scene.instantiate_many(guard, 2, scene.create("Squad"))
    veteran.name = "V\N{LATIN SMALL LETTER E WITH ACUTE}t"
    veteran.get("Stats").update(hp=2**31 - 2, target=recruit.find("Gun").get("Stats"))
    scene.create("Medal", veteran).add("Stats", speed=1e300)
    recruit.find("Gun/Sight").destroy()

    types.save(folder / "project.types")
    scene.save(folder / "level.scene")
    cache.save_all()
    return scene


def rows(scene, added_hp=0):
    found = []
    for object in scene.objects:
        found.append([str(object.id), object.name])
        if stats := object.get("Stats"):
            target = str(stats["target"].id) if stats["target"] else "-"
            found[-1] += [stats["hp"] + added_hp, stats["speed"], stats["title"], target]
    return found


def parse(line):
    cells = line.split("\t")
    return cells if len(cells) == 2 else [*cells[:2], int(cells[2]), float(cells[3]), *cells[4:]]


def test_a_scene_passes_through_csharp_to_cpp(types, tmp_path):
    csharp, cpp = relay("CSHARP_RELAY"), relay("CPP_RELAY")
    project, edited = tmp_path / "project", tmp_path / "edited/level.scene"
    project.mkdir()
    expected = rows(write_project(types, project), added_hp=1)
    assert len(expected) == 10

    run(*csharp, project, edited.parent)
    assert not edited.read_bytes().startswith(b"{")
    assert [parse(line) for line in run(*cpp, project, edited).splitlines()] == expected
    assert rows(pf.Collection.load(pf.PrefabCache(types, project), edited)) == expected
