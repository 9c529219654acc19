import os

import pytest

import prefabric as pf
from support import names


class Memory(pf.FileSystem):
    def __init__(self):
        self.files = {}

    def describe(self, path):
        if path in self.files:
            return pf.FileInfo(len(self.files[path]), read_only="locked" in path)
        if path == "game" or self.list(path):
            return pf.FileInfo(is_folder=True)
        raise FileNotFoundError(path)

    def read(self, path):
        return self.files[path]

    def list(self, folder):
        return {path[len(folder) + 1 :].split("/")[0] for path in self.files if path.startswith(folder + "/")}

    def write(self, path, data):
        self.files[path] = data

    def remove(self, path):
        del self.files[path]


@pytest.fixture
def memory():
    pf.set_file_system(memory := Memory())
    yield memory
    pf.set_file_system(None)


def test_a_project_lives_in_the_hosts_files(types, memory):
    cache = pf.PrefabCache(types, "game")
    scene = pf.Collection(cache)
    door = cache.create(scene.create("Door"), "Prop:Door")
    scene.create("Knob", scene.roots[0])
    cache.save_all()
    scene.save("game/level.scene")
    assert sorted(memory.files) == ["game/Prop/Door.prefab", "game/level.scene"] and os.listdir() == []
    assert names(pf.Collection.load(pf.PrefabCache(types, "game"), "game/level.scene").objects) == ["Door", "Knob"]
    door.delete()
    assert list(memory.files) == ["game/level.scene"]


def test_failures_reach_the_caller(cache, scene, memory):
    with pytest.raises(FileNotFoundError, match="none"):
        pf.Collection.load(cache, "none.scene")
    memory.files["locked.scene"] = pf.Collection(cache).to_bytes()
    with pytest.raises(pf.FileError, match="read-only") as failure:
        scene.save("locked.scene")
    assert failure.value.__cause__ is None
    memory.files["text.scene"] = "not bytes"
    with pytest.raises(pf.FileError) as failure:
        pf.Collection.load(cache, "text.scene")
    assert isinstance(failure.value.__cause__, TypeError)
    with pytest.raises(pf.WrongTypeError):
        pf.set_file_system("game.zip")


def raising(error):
    def hook(*_):
        raise error

    return hook


def test_an_exception_stays_with_its_own_call(types, cache, memory, caplog):
    memory.list = raising(ZeroDivisionError)
    assert "is not read" in pf.PrefabCache(types, "game").report[0].message and "ZeroDivisionError" in caplog.text
    with pytest.raises(pf.DamagedError) as failure:
        pf.Collection.from_bytes(cache, b"junk")
    assert failure.value.__cause__ is None
    memory.list = raising(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        pf.PrefabCache(types, "game")


def test_a_file_that_cannot_be_looked_at_is_not_taken_for_absent(types, memory):
    cache = pf.PrefabCache(types, "game")
    door = cache.create(pf.Collection(cache).create("Door"), "Prop:Door")
    cache.save_all()
    describe, broken = memory.describe, raising(OSError)
    memory.describe = lambda path: (broken if path == "game/Prop/Door.prefab" else describe)(path)
    for change in (door.delete, lambda: door.move_file("game/Gate.prefab")):
        with pytest.raises(pf.FileError, match=r"Door\.prefab"):
            change()
    assert list(memory.files) == ["game/Prop/Door.prefab"] and cache.find("Prop:Door").id == door.id
    assert "Door.prefab" in pf.PrefabCache(types, "game").save_pack("game.pack")[0].message


def test_a_project_may_be_above_the_current_folder(types, memory):
    memory.files["../game/crate.gltf"] = b'{"asset": {"version": "2.0"}, "nodes": [{"name": "Lid"}]}'
    cache = pf.PrefabCache(types, "../game")
    crate = cache.import_document(pf.Document.load("../game/crate.gltf"), "Model:Crate")
    cache.save_all()
    memory.files["../game/crate.gltf"] = memory.files["../game/crate.gltf"].replace(b"Lid", b"Top")
    cache.reload()
    assert "Top" in names(crate.collection.objects)


def test_a_listing_holds_names_and_not_paths(types, memory):
    memory.list = lambda _: ["/elsewhere.prefab"]
    assert "a path and not a name" in pf.PrefabCache(types, "game").report[0].message


def test_memory_in_use_follows_a_scene(cache):
    scene = pf.Collection(cache)
    scene.create("Bard").add("Stats", title="la" * 5_000_000)
    full = pf.memory_in_use()
    scene.close()
    assert full - pf.memory_in_use() > 10_000_000
