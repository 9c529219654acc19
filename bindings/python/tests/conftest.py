import os
from pathlib import Path

import pytest

import prefabric as pf
from support import ROOT, STATS


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def types():
    types = pf.TypeRegistry()
    types.define("Stats", STATS)
    return types


@pytest.fixture
def cache(types):
    return pf.PrefabCache(types)


@pytest.fixture
def scene(cache):
    return pf.Collection(cache)


@pytest.fixture
def guard(cache, scene):
    """The prefab Guard(Gun), whose first instance is the scene's only root."""
    root = scene.create("Guard")
    root.add("Stats", hp=80, target=scene.create("Gun", parent=root))
    return cache.create(root, "Actor:Guard")


@pytest.fixture
def models():
    folder = ROOT / Path(os.environ.get("PREFABRIC_MODELS", "../shared/gltf"))
    if not folder.is_dir():
        assert "PREFABRIC_MODELS" not in os.environ, "PREFABRIC_MODELS names no folder"
        pytest.skip("the real models are absent; set PREFABRIC_MODELS to their folder")
    return folder


@pytest.fixture
def frame_types(types):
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
    return [scene.find_handle(root) for root in scene.spawn(guard, 4, {"Stats.hp": [0, 1, 2, 3]})]
