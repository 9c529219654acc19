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
