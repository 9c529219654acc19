"""The crowd of c/crowd.h in OpenUSD: `usd.py edit|load SCALE`, in a scratch folder.

Each timed step is one call into C++, so Python adds nothing that shows.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pxr import Gf, Sdf, Usd  # type: ignore[import-not-found, import-untyped, unused-ignore]

OBJECTS = 100
BRANCHING = 4
INSTANCES = 1000
EDITED = OBJECTS - 1
EDITED_HP = 777
OVERRIDE_EVERY = 10
OVERRIDDEN_SPEED = -4
# Reading every value from Python would take most of the benchmark's time.
CHECK_EVERY = 19


@contextmanager
def timed(row: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(row, (time.perf_counter() - start) * 1e3)


def path_of(root: str, index: int) -> str:
    return f"{path_of(root, (index - 1) // BRANCHING)}/Part{index}" if index else root


def target_of(root: str, index: int) -> str:
    return path_of(root, (index * 37 + 11) % OBJECTS)


def attributes_of(index: int) -> dict[str, tuple[str, object]]:
    return {
        "xformOp:translate": ("float3", Gf.Vec3f(index, 1, 2)),
        "xformOp:orient": ("quatf", Gf.Quatf(1)),
        "xformOp:scale": ("float3", Gf.Vec3f(1)),
        "xformOpOrder": ("token[]", ["xformOp:translate", "xformOp:orient", "xformOp:scale"]),
        "hp": ("int", index + 1),
        "speed": ("float", index / 2),
        "velocity": ("float3", Gf.Vec3f(1, 2, index)),
        "team": ("uint", 3),
    }


def define(layer: Sdf.Layer, path: str) -> Sdf.PrimSpec:
    prim = Sdf.CreatePrimInLayer(layer, path)
    prim.specifier = Sdf.SpecifierDef
    prim.typeName = "Xform"
    return prim


def make_prefab() -> Sdf.Layer:
    prefab = Sdf.Layer.CreateNew("prefab.usdc")
    for index in range(OBJECTS):
        prim = define(prefab, path_of("/Guard", index))
        for name, (kind, value) in attributes_of(index).items():
            Sdf.AttributeSpec(prim, name, Sdf.ValueTypeNames.Find(kind)).default = value
        Sdf.RelationshipSpec(prim, "target").targetPathList.explicitItems = [target_of("/Guard", index)]
    return prefab


def make_scene(instances: int) -> Sdf.Layer:
    scene = Sdf.Layer.CreateNew("scene.usdc")
    for instance in range(instances):
        root = f"/Guard{instance}"
        define(scene, root).referenceList.Prepend(Sdf.Reference("./prefab.usdc", "/Guard"))
        if instance % OVERRIDE_EVERY == 0:
            override = Sdf.CreatePrimInLayer(scene, path_of(root, EDITED))
            Sdf.AttributeSpec(override, "speed", Sdf.ValueTypeNames.Float).default = OVERRIDDEN_SPEED
    return scene


def check_object(stage: Usd.Stage, instance: int, index: int) -> None:
    root = f"/Guard{instance}"
    prim = stage.GetPrimAtPath(path_of(root, index))
    expected = {name: value for name, (_, value) in attributes_of(index).items()}
    if index == EDITED:
        expected["hp"] = EDITED_HP
        if instance % OVERRIDE_EVERY == 0:
            expected["speed"] = OVERRIDDEN_SPEED
        assert prim.GetChildrenNames() == ["Hat"]
    assert {name: prim.GetAttribute(name).Get() for name in expected} == expected
    assert prim.GetRelationship("target").GetTargets() == [Sdf.Path(target_of(root, index))]


def check(stage: Usd.Stage, instances: int) -> None:
    assert sum(1 for _ in stage.Traverse()) == instances * (OBJECTS + 1)
    for instance in range(instances):
        for index in range(OBJECTS) if instance % CHECK_EVERY == 0 else [EDITED]:
            check_object(stage, instance, index)


def edit(instances: int) -> None:
    """It also writes the files that `load` reads."""
    prefab = make_prefab()
    scene = make_scene(instances)
    stage = Usd.Stage.Open(scene)
    edited = path_of("/Guard", EDITED)
    hp = prefab.GetAttributeAtPath(f"{edited}.hp")
    with timed("edit_field"):
        hp.default = EDITED_HP
    # The change block makes the stage recompose once.
    with timed("add_child"), Sdf.ChangeBlock():
        define(prefab, f"{edited}/Hat")
    check(stage, instances)
    assert prefab.Save() and scene.Save()


def load(instances: int) -> None:
    # The first stage of a process loads plugins and schemas, which is no part of loading a scene.
    Usd.Stage.CreateInMemory("warm.usdc").DefinePrim("/Warm", "Xform")
    with timed("load"):
        stage = Usd.Stage.Open("scene.usdc")
    check(stage, instances)


if __name__ == "__main__":
    {"edit": edit, "load": load}[sys.argv[1]](INSTANCES * int(sys.argv[2]))
