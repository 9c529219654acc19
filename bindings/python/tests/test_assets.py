import gc
import pathlib
import subprocess
import sys

import pytest

import prefabric as pf


def test_an_asset_browser_lists_moves_and_deletes():
    cache = pf.PrefabCache(pf.TypeRegistry(), ".")
    scene = pf.Collection(cache)
    prefab = cache.create(scene.create("Knight"), "Actor:Knight")
    cache.save_all()
    prefab.move_file("Heroes/Sir.prefab")
    [info] = pf.PrefabCache(pf.TypeRegistry(), ".").browse()
    assert (info.id, info.path, info.loaded) == (prefab.id, pathlib.Path("Heroes/Sir.prefab").resolve(), False)
    assert scene.clone().roots[0].id != scene.roots[0].id
    assert [entry.count for entry in prefab.delete()] == [1]
    assert not cache.browse() and not info.path.exists()


def test_a_collected_scene_with_unsaved_edits_warns():
    cache = pf.PrefabCache(pf.TypeRegistry())
    scene = pf.Collection(cache)
    scene.save("level.scene")
    scene.create("Door")
    with pytest.warns(pf.UnsavedWarning, match="level.scene"):
        del scene
        gc.collect()


SAVER = """
import prefabric as pf

saves = 0
with pf.Collection.load(pf.PrefabCache(pf.TypeRegistry()), "level.scene") as scene:
    print("ready", flush=True)
    input()
    for _ in range(60):
        scene.reload(discard_changes=True)
        scene.create("Crate")
        try:
            saves += bool(scene.save())
        except pf.ConflictError:
            pass
print(saves)
"""


def test_two_processes_conflict_or_keep_both_edits():
    def start():
        return subprocess.Popen([sys.executable, "-c", SAVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    pf.Collection(pf.PrefabCache(pf.TypeRegistry())).save("level.scene")
    with start() as first, start() as second:
        assert first.stdout.readline() == second.stdout.readline() == "ready\n"
        for child in (first, second):
            print(file=child.stdin, flush=True)
        saves = int(first.stdout.read()) + int(second.stdout.read())
    assert saves == len(pf.Collection.load(pf.PrefabCache(pf.TypeRegistry()), "level.scene").roots) > 0
