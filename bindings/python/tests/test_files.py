import errno
from pathlib import Path

import pytest

import prefabric as pf
from support import kinds, names


def test_a_folder_is_saved_loaded_reloaded_and_unloaded(types, tmp_path):
    editor = pf.PrefabCache(types, tmp_path)
    scene = pf.Collection(editor)
    door = editor.create(scene.create("Door"), "Prop:Door")
    scene.save("level.scene")
    assert not scene.unsaved and scene.path == tmp_path / "level.scene"
    assert [entry.other for entry in editor.unsaved()] == [door.id]
    assert kinds(editor.save_all()) == [pf.EntryKind.FILE_SAVED]

    game = pf.PrefabCache(types, tmp_path)
    assert [entry.path for entry in game.prefabs()] == ["Prop:Door"]
    with pf.Collection.load(game, "level.scene") as level:
        door.collection.create("Knob", door.root)
        door.save(binary=True)
        assert kinds(game.reload()) == [pf.EntryKind.FILE_RELOADED] and names(level.objects) == ["Door", "Knob"]
        level.create("Unsaved")
        with pytest.raises(pf.RefusedError):
            level.reload()
        level.reload(discard_changes=True)
        scene.create("Window")
        level.reload(scene.to_bytes())
        assert names(level.roots) == ["Door", "Window"]
    with game.find("Prop:Door") as held:
        root = held.root
        assert game.unload_unused() == 0
    assert game.unload_unused() == 1 and not root.alive


def test_file_errors_name_the_file(cache):
    Path("bad.scene").write_text("{")
    with pytest.raises(pf.DamagedError, match=r"bad\.scene"):
        pf.Collection.load(cache, "bad.scene")
    with pytest.raises(pf.NotFoundError, match=r"none\.prefab"):
        cache.load("none.prefab")
    for path in ("a\0b", "\udcff", 3, None):
        with pytest.raises(pf.Error):
            cache.load(path)


def test_a_placeholder_fills_in(types, scene, guard):
    cache = pf.PrefabCache(types)
    loaded = pf.Collection.from_bytes(cache, memoryview(scene.to_bytes()))
    assert loaded.roots[0].is_placeholder and loaded.roots[0].link == (None, guard.id) and loaded.report
    cache.load_bytes(guard.to_bytes())
    assert names(loaded.objects) == ["Guard", "Gun"]


def test_a_reader_supplies_prefabs(types, scene, guard):
    asked = []

    def reader(id, key):
        asked.append((id, key))
        return guard.to_bytes() if id == guard.id else None

    cache = pf.PrefabCache(types, reader=reader)
    assert names(pf.Collection.from_bytes(cache, scene.to_bytes()).objects) == ["Guard", "Gun"]
    assert cache.find("No:Such") is None and asked == [(guard.id, guard.key), (None, pf.PrefabKey("No", "Such"))]


def test_what_a_reader_raises_reaches_the_caller(types):
    with pytest.raises(pf.FileError) as caught:
        pf.PrefabCache(types, reader=lambda id, key: 1 / 0).find("A:B")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)

    def interrupt(id, key):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pf.PrefabCache(types, reader=interrupt).find("A:B")


def test_cache_options(types, guard):
    assert len({pf.Collection(pf.PrefabCache(types, uuid_seed=7)).create("A").id for _ in range(2)}) == 1
    small = pf.Collection(pf.PrefabCache(types, limits=pf.Limits(objects=1)))
    small.create("One")
    with pytest.raises(pf.LimitError):
        small.create("Two")
    rules = pf.KeyRules(2)
    rules.rename_type("Actor", "Npc", below=2)
    assert str(pf.PrefabCache(types, key_rules=rules).load_bytes(guard.to_bytes()).key) == "Npc:Guard"


def test_packs(cache, guard):
    cache.save_pack("game.pack")
    from_file, from_bytes = pf.PrefabCache(pf.TypeRegistry()), pf.PrefabCache(pf.TypeRegistry())
    from_file.load_pack("game.pack")
    from_bytes.load_pack_bytes(cache.pack_to_bytes())
    assert [loaded.find(guard.key).root.get("Stats")["hp"] for loaded in (from_file, from_bytes)] == [80, 80]


def test_save_games_hold_runtime_writes_and_uids(scene, guard):
    game, uids, stats = pf.Game(scene), pf.UidRegistry(scene), scene.roots[0].get("Stats")
    start = game.to_bytes(binary=True)
    stats.set_runtime(hp=1, title="Hurt")
    spawned = scene.instantiate(guard)
    uid, id = uids.uid(spawned), spawned.id
    game.save("slot.save")
    game.load_bytes(start)
    assert stats["hp"] == 80 and uids.entity(uid) is None and not spawned.alive
    game.load("slot.save")
    assert (stats["hp"], stats["title"], uids.entity(uid).id) == (1, "Hurt", id)


def test_uids_without_a_scene(scene):
    uids, door = pf.UidRegistry(), scene.create("Door")
    assert [uids.uid(), uids.uid(2**64 - 1), uids.uid(door), uids.uid(door)] == [1, 2, 3, 3]
    assert [uids.entity(uid) for uid in (1, 2, 3)] == [None, 2**64 - 1, door]
    uids.register(5, 10)
    uids.release(2)
    assert list(uids) == [3, 10] and uids.find_uid(5) == 10 and uids.find_uid(6) is None
    with pytest.raises(pf.ConflictError):
        uids.register(6, 10)
    for entity, uid in ((6, 2**32 + 1), (6, -1), (2**64, 1), (0, 1)):
        with pytest.raises(pf.InvalidArgumentError):
            uids.register(entity, uid)
    uids.reset()
    assert list(uids) == [] and uids.max_uid == 10
    uids.max_uid = 20
    assert uids.uid() == 21


def test_a_missing_file_is_also_pythons_own_error(types, cache, scene):
    for call in (cache.load, types.load, pf.Document.load, scene.save, lambda path: pf.PrefabCache(types, path)):
        with pytest.raises(FileNotFoundError, match="nowhere") as caught:
            call("nowhere/file")
        assert isinstance(caught.value, pf.NotFoundError) and caught.value.errno == errno.ENOENT
    with pytest.raises(pf.NotFoundError) as caught:
        scene.create().add("No (os error 2)")
    assert not isinstance(caught.value, OSError)


def test_a_file_that_changed_on_disk_is_overwritten_only_on_request(cache, guard):
    guard.save("guard.prefab")
    path = guard.collection.path
    for name, save in (("Once", cache.save_all), ("Twice", guard.save)):
        path.write_text(path.read_text().replace('"Gun"', '"Their gun"'))
        guard.root.name = name
        with pytest.raises(pf.ConflictError):
            save()
        save(overwrite=True)
        assert name in path.read_text()


def test_starting_a_game_warns_of_unsaved_changes(scene, guard):
    assert len(pf.Game(scene).report) == 1
