"""The main job: load a model, make prefabs of it, nest them, spawn a crowd, override, edit a prefab, save and load.

Usage: demo.py MODEL FOLDER, where FOLDER is an empty folder for the project's files. `make demo-python` runs it.
"""

import sys
from pathlib import Path
from typing import TypeVar
from uuid import UUID

import prefabric as pf

CROWD, PRINTED_DEPTH, PRINTED_CHILDREN = 100, 4, 4
T = TypeVar("T")


def found(thing: T | None) -> T:
    assert thing is not None
    return thing


def print_report(label: str, report: list[pf.Entry]) -> None:
    for entry in report:
        print(f"{label}: {entry}")


def printable(name: str) -> str:
    """Names come from the model, so keep their control characters away from the terminal."""
    return "".join(character if character.isprintable() else "?" for character in name)


def print_tree(object: pf.Object, depth: int = 0) -> None:
    """A large model is cut short: deep levels are left out, as is the middle of a long list of children."""
    line = f"{object.id}  {'  ' * depth}{printable(object.name)}"
    if stats := object.get("Stats"):
        weapon = printable(stats["weapon"].name) if stats["weapon"] else ""
        line += f"  hp {stats['hp']}, speed {stats['speed']:g}, weapon {weapon}"
    print(line)
    children = object.children
    printed = children[:-1][: PRINTED_CHILDREN - 1] + children[-1:] if depth < PRINTED_DEPTH else []
    for child in printed:
        print_tree(child, depth + 1)
    if len(printed) < len(children):
        print(f"{'':{40 + 2 * depth}}(and {len(children) - len(printed)} more)")


def print_with_overrides(object: pf.Object) -> None:
    print_tree(object)
    print_report("override", object.overrides())


def stats_on(guard: pf.Object) -> pf.Component:
    return found(guard.get("Stats"))


def open_project(folder: Path) -> pf.PrefabCache:
    types = pf.TypeRegistry()
    types.define("Stats", [pf.Field("hp", "i32", 100), pf.Field("speed", "f32", 1.5), pf.Field("weapon", "ref")])
    types.save(folder / "prefabric.types")  # The tool and the editor read the types from this file.
    return pf.PrefabCache(types, folder, fine_overrides=True)


def build_guard(scene: pf.Collection, model: pf.Prefab) -> pf.Object:
    """Builds a guard in the scene, with the model as its body and a sword on the model's first node."""
    guard = scene.create("Guard")
    body = scene.instantiate(model, parent=guard)
    sword = scene.create("Sword", parent=body.children[0] if body.children else body)
    scene.create("Gem", parent=sword)
    guard.add("Stats", weapon=sword)
    return guard


def make_veteran(guard: pf.Object) -> None:
    """Overrides a field, a name and a removal, and adds an object."""
    stats = stats_on(guard)
    stats["hp"] = 250
    stats["weapon"].name = "Old sword"
    stats["weapon"].find("Gem").destroy()
    guard.collection.create("Medal", parent=guard)


def load_and_print(folder: Path, id: UUID) -> None:
    """Opens the project as another process would, and finds an object of the level by its UUID."""
    with open_project(folder) as cache, pf.Collection.load(cache, folder / "level.scene") as scene:
        print_report("warning", scene.report)
        print(len(scene.objects), "objects")
        object = scene.find_id(id)
        assert isinstance(object, pf.Object)
        print_with_overrides(object)


def main(model_path: Path, folder: Path) -> None:
    cache = open_project(folder)
    scene = pf.Collection(cache)

    print("== The model, as a prefab")
    model = cache.import_document(pf.Document.load(model_path), "Model:Body")
    print_report("warning", model.report)
    print_tree(model.root)

    print("\n== The guard prefab, which nests the model and a sword prefab")
    first = build_guard(scene, model)
    sword = cache.create(stats_on(first)["weapon"], "Item:Sword")
    guard = cache.create(first, "Actor:Guard")
    print_with_overrides(guard.root)

    print("\n== The captain, a variant of the guard")  # A prefab made of an instance is a variant.
    first.name = "Captain"
    stats_on(first)["hp"] = 150
    print_with_overrides(cache.create(first, "Actor:Captain").root)

    print(f"\n== A veteran with overrides, in a crowd of {CROWD} guards")
    crowd = scene.instantiate_many(guard, [pf.Transform((2 * index, 0, 0)) for index in range(CROWD)])
    veteran, recruit = crowd[0], crowd[-1]
    make_veteran(veteran)
    print_with_overrides(veteran)

    print("\n== A recruit, after the guard prefab gets hp 80 and speed 2, and the veteran's new tassel is applied")
    stats_on(guard.root).update(hp=80, speed=2)
    tassel = scene.create("Tassel", parent=stats_on(veteran)["weapon"])
    tassel.apply(to=sword)  # Through the guard, down into the sword.
    print_with_overrides(recruit)

    print("\n== Saving")
    scene.save(folder / "level.scene")
    print_report("file", cache.save_all())

    print("\n== The veteran, who keeps his overrides and follows the prefabs in the rest")
    print(len(scene.objects), "objects")
    print_with_overrides(veteran)

    print("\n== The veteran, loaded from the files")
    load_and_print(folder, veteran.id)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print("usage: demo.py MODEL FOLDER", file=sys.stderr)
        sys.exit(2)
    try:
        main(Path(sys.argv[1]), Path(sys.argv[2]))
    except pf.Error as error:
        sys.exit(f"demo: {error}")
