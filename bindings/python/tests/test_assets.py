import gc
import os
import pathlib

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


@pytest.mark.filterwarnings("ignore:.*fork")
def test_two_processes_conflict_or_keep_both_edits():
    def load():
        return pf.Collection.load(pf.PrefabCache(pf.TypeRegistry()), "level.scene")

    def add_and_save(scene):
        scene.reload(discard_changes=True)
        scene.create("Crate")
        try:
            return bool(scene.save())
        except pf.ConflictError:
            return False

    pf.Collection(pf.PrefabCache(pf.TypeRegistry())).save("level.scene")
    children = []
    for _ in range(2):
        children.append(os.fork())
        if not children[-1]:
            scene = load()
            os._exit(sum(add_and_save(scene) for _ in range(60)))
    saves = sum(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children)
    assert saves == len(load().roots) > 0
