import sys

import numpy as np
import pytest

import prefabric as pf
from support import run


def test_a_view_gathers_runs_and_writes_them_back(scene, guard):
    crowd = scene.instantiate_many(guard, 5)
    crowd.pop(2).destroy()
    with scene.view("Stats", write=True) as view:
        rows, components = np.asarray(view.data), view.components
        assert [component.object for component in components] == view.objects and len(view) == 5
        assert [scene.find_handle(handle) for handle in rows["target"]] == [top.find("Gun") for top in view.objects]
        rows["hp"] = range(5)
        with pytest.raises(pf.BusyError):
            scene.create("Blocked")
    assert [component["hp"] for component in components] == [0, 1, 2, 3, 4] and not scene.overrides()

    rows["hp"] = 9
    scene.create("Not blocked by the array")
    assert components[0]["hp"] == 0
    with pytest.raises(pf.BadHandleError):
        view.data  # noqa: B018


def test_a_view_is_read_only_unless_asked(scene):
    with scene.view("Stats") as empty:
        assert np.asarray(empty.data).shape == (0,)
    scene.create("A").translation = (1, 2, 3)
    with scene.view("pf.Transform") as view:
        rows = np.asarray(view.data)
        assert rows["translation"].tolist() == [[1, 2, 3]] and not rows.flags.writeable
        assert view.components == scene.roots


def test_spawning_from_an_array_and_reading_the_world(scene, guard):
    places = np.tile([0, 0, 0, 0, 0, 0, 1, 1, 1, 1], (3, 1))
    places[:, 0] = [10, 20, 30]
    parent = scene.create("Crowd")
    scene.instantiate_many(guard, places, parent)[1].visible = False
    objects, matrices, shown = scene.world(parent)
    assert objects == parent.subtree and np.asarray(matrices)[:, 12].tolist() == [0, 10, 10, 20, 20, 30, 30]
    assert shown.tolist() == [True, True, True, False, False, True, True] and matrices[5, 12] == 30
    assert scene.instantiate_many(guard, 0) == scene.instantiate_many(guard, []) == []


def test_an_empty_world_has_empty_arrays(scene):
    assert np.asarray(scene.world().matrices).shape == (0, 16)


def test_spawning_past_the_limit_allocates_nothing(scene, guard):
    with pytest.raises(pf.LimitError):
        scene.instantiate_many(guard, 2**31)


def test_numpy_is_not_imported():
    run(sys.executable, "-c", "import sys, prefabric; assert 'numpy' not in sys.modules")


def test_a_template_spawns_what_the_library_does(scene, guard):
    instance = scene.instantiate(guard)
    with guard.template() as template:
        root, stats, gun = template.members
        column = template.columns[stats.column]
        assert (root.parent, stats.name, gun.parent, column.type, column.owners) == (None, "Stats", 0, "Stats", [0])
        assert template.value(1) == {"hp": 80, "speed": 1.5, "title": "", "target": gun.id}
    assert np.asarray(column.data)[["hp", "target"]].tolist() == [(80, 3)] and column.references == [24]
    assert pf.derive_id(instance.id, gun.id) == instance.find("Gun").id


def test_the_remapper_gives_members_their_ids_in_the_prefab(cache, scene, guard):
    rows = [pf.RemapRow(object.id, object.parent and object.parent.id, object.link) for object in scene.objects]
    root, gun = guard.collection.objects
    assert cache.remap(guard.id, rows) == [(root.id, None, root.link), (gun.id, root.id, gun.link)]


def test_a_type_without_fields_has_a_view_and_a_column(types, cache, scene):
    types.define("Tag", [])
    tagged = scene.create("Tagged")
    assert dict(tagged.add("Tag")) == {}
    with scene.view("Tag", write=True) as view:
        assert view.objects == [tagged] and len(view.data) == 1
    assert cache.create(tagged, "Prop:Tagged").template().columns[2].type == "Tag"
