"""Misuses the package in one way, named by the argument. It must print "survived", and exit cleanly."""

import contextlib
import copy
import gc
import inspect
import itertools
import os
import random
import sys
import threading
import time
import uuid

import prefabric as pf

# What a careless call may raise, which is anything but a fault of the library.
TOLERATED = (pf.Error, TypeError, ValueError, AttributeError, LookupError)
ODD = [None, 0, 1, -1, 2**31, 2**32, 2**64, 0.5, float("nan"), True, "", "\0", "\ud800", "x" * 300, b"", b"{", object()]
ODD += ["Stats", "hp", "target", "items", "items[0]", "Actor:Guard", "Actor:New", "file", "POSITION", uuid.uuid4()]
ODD += [[], [1, 2, 3], {}, {"hp": 1}, [{}], pf.Transform(), pf.Node(), pf.Typed("Stats", {}), pf.Attribute.NAME]
FIELDS = [pf.Field("hp", "i32", 1), pf.Field("target", "ref"), pf.Field("items", "list<string>", ["a"])]


def make_things():
    """One of everything, all depending on each other."""
    types = pf.TypeRegistry()
    types.define("Stats", FIELDS)
    cache = pf.PrefabCache(types, reader=lambda id, key: None)
    cache.history.set_limit(1 << 20)
    scene, viewed = pf.Collection(cache), pf.Collection(cache)
    root = scene.create("Guard")
    stats = root.add("Stats", target=scene.create("Gun", root))
    guard = cache.create(root, "Actor:Guard")
    stats["hp"] = 2
    viewed.create("Seen").add("Stats")
    view = viewed.view("Stats", write=True)
    builder, mesh = pf.DocumentBuilder(), pf.Mesh("Mesh", weights=[1])
    for part in (mesh, pf.Node("Node", mesh=0), pf.Animation(channels=[pf.Channel(1, 0, [0], [1, 2, 3])])):
        builder.add(part)
    things = [types, cache, cache.history, scene, viewed, root, stats, guard, guard.collection, guard.root, view]
    things += [view.data, guard.template(), builder, mesh, builder.build(), pf.UidRegistry(scene), pf.KeyRules(1)]
    return [*things, pf.Reinstancer(types), pf.Game(viewed), *scene.overrides()]


def poke(dice, things):
    """Uses one random member of one thing, with random arguments."""
    thing = dice.choice(things)
    if isinstance(thing, memoryview):
        if not thing.readonly and thing.nbytes:
            thing.cast("B")[dice.randrange(thing.nbytes)] = dice.randrange(256)
        return
    members = [name for name in dir(type(thing)) if not name.startswith("_") or name in ("__getitem__", "__setitem__")]
    name = dice.choice([*members, "__repr__"])
    try:
        member = getattr(thing, name)
        if callable(member):
            parameters = inspect.signature(member).parameters.values()
            count = sum(it.default is it.empty and it.kind <= it.VAR_POSITIONAL for it in parameters)
            member = member(*(dice.choice(dice.choice([ODD, ODD, things])) for _ in range(count)))
        elif dice.random() < 0.5:
            setattr(thing, name, dice.choice(ODD + things))
        if isinstance(member, memoryview) or hasattr(member, "close") or isinstance(member, pf.Handle):
            things.append(member)
    except pf.InternalError:
        raise
    except TOLERATED:
        pass


def random_calls():
    for seed in range(30):
        dice, things = random.Random(seed), make_things()
        for _ in range(300):
            poke(dice, things)


def any_order_of_freeing():
    for seed in range(40):
        dice, things = random.Random(seed), make_things()
        things += [copy.copy(thing) for thing in things if hasattr(thing, "close") and dice.random() < 0.2]
        while len(things) > 1:
            gone = things.pop(dice.randrange(len(things)))
            if hasattr(gone, "close") and dice.random() < 0.5:
                gone.close()
            del gone
            poke(dice, things[:])


class Finalizer:
    """Uses things from `__del__`, in a cycle with them, and brings them back to life."""

    def __init__(self, survivors):
        self.things, self.survivors, self.cycle, self.poke = make_things(), survivors, self, poke
        self.dice = random.Random(len(survivors))

    def __del__(self):
        for _ in range(30):
            self.poke(self.dice, self.things)
        self.survivors.append(self.things)


def finalizers_in_cycles():
    survivors = []
    for _ in range(10):
        Finalizer(survivors)
        gc.collect()
    dice = random.Random(0)
    assert len(survivors) == 10
    for things in survivors * 30:
        poke(dice, things)


def threads_race_with_close():
    sys.setswitchinterval(1e-5)

    def work(seed, things):
        dice = random.Random(seed)
        for _ in range(100):
            poke(dice, things)

    for round in range(12):
        things = make_things()
        threads = [threading.Thread(target=work, args=(4 * round + index, things)) for index in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()


def close_during_a_call():
    """The reader holds the call open, while another thread closes all that the call uses."""
    types = pf.TypeRegistry()
    source = pf.PrefabCache(types)
    data = source.create(pf.Collection(source).create("Door"), "Prop:Door").to_bytes()

    def reader(id, key):
        closer = threading.Thread(target=lambda: (cache.close(), types.close(), gc.collect()))
        closer.start()
        closer.join()
        return data

    cache = pf.PrefabCache(types, reader=reader)
    assert cache.find("Prop:Door").root.name == "Door" and cache.closed


def endless_readers():
    sys.setrecursionlimit(10**6)
    numbers = itertools.count()
    cache = pf.PrefabCache(pf.TypeRegistry(), reader=lambda id, key: cache.find(f"Next:{next(numbers)}"))
    with contextlib.suppress(pf.FileError):
        cache.find("First:One")
    assert next(numbers) > 1


def arrays_outlive_everything():
    import numpy as np

    things = make_things()
    scene, guard = things[3], things[7]
    scene.instantiate_many(guard, 2000)
    view = scene.view("Stats", write=True)
    arrays = [np.asarray(data) for data in (view.data, scene.world().matrices, guard.template().columns[0].data)]
    before = [array.tobytes() for array in arrays]
    del things, scene, guard, view
    gc.collect()
    ballast = [bytearray(b"\xff") * 50_000 for _ in range(200)]
    assert [array.tobytes() for array in arrays] == before and ballast
    arrays[0]["hp"] = 1


def exit_with_everything_open():
    global kept
    kept = [make_things(), Finalizer([])]
    kept[0][1].transaction("Never closed").__enter__()

    def spin(action):
        while True:
            action()

    slow = pf.PrefabCache(pf.TypeRegistry(), reader=lambda id, key: time.sleep(0.002))
    scene = make_things()[3]
    for action in [lambda: slow.find("A:B")] * 3 + [scene.to_bytes, lambda: scene.view("Stats")]:
        threading.Thread(target=spin, args=(action,), daemon=True).start()
    time.sleep(0.05)


SCENARIOS = [
    random_calls,
    any_order_of_freeing,
    finalizers_in_cycles,
    threads_race_with_close,
    close_during_a_call,
    endless_readers,
    arrays_outlive_everything,
    exit_with_everything_open,
]


def fail_on_any_thread(failure):
    if failure.exc_type is not SystemExit:
        sys.__excepthook__(failure.exc_type, failure.exc_value, failure.exc_traceback)
        os._exit(1)


if __name__ == "__main__":
    threading.excepthook = fail_on_any_thread
    globals()[sys.argv[1]]()
    print("survived")
