import copy
import os
import pickle
import sys

import pytest
import stress

import prefabric as pf
from support import run

# With these, glibc and Python overwrite what is freed, so that a use after free shows.
POISONED = os.environ | {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


@pytest.mark.parametrize("scenario", [scenario.__name__ for scenario in stress.SCENARIOS])
def test_misuse_does_not_crash(scenario):
    assert run(sys.executable, "-X", "dev", stress.__file__, scenario, env=POISONED) == "survived\n"


def test_what_was_made_from_a_closed_thing_goes_on_working(types, cache, scene, guard):
    types.close()
    cache.close()
    cache.close()
    stats = scene.instantiate(guard).add("Stats", hp=3)
    assert dict(stats)["hp"] == 3 and repr(cache) == "<PrefabCache closed>"
    for call in (lambda: pf.Collection(cache), lambda: cache.find("A:B"), lambda: len(types), cache.transaction):
        with pytest.raises(pf.BadHandleError, match="closed"):
            call()
    scene.close()
    assert not stats.alive and guard.root.name == "Guard"


def test_closing_the_inside_of_a_prefab_leaves_the_prefab(guard):
    with guard.collection as inside:
        root = inside.roots[0]
    assert not root.alive and guard.root.name == "Guard"


def test_one_resource_cannot_pass_for_another(cache, scene, guard):
    for call in (lambda: scene.instantiate(scene), lambda: pf.Collection(guard), lambda: scene.create("A", parent=1)):
        with pytest.raises(pf.WrongTypeError):
            call()
    for duplicate in (copy.deepcopy, pickle.dumps):
        with pytest.raises(TypeError, match="cannot be copied"):
            duplicate(scene)


@pytest.mark.parametrize("name", ["a\0b", "\ud83d"])
def test_text_that_c_cannot_hold_is_refused(scene, name):
    with pytest.raises(pf.InvalidArgumentError, match="`name`"):
        scene.create(name)
    assert scene.roots == []
