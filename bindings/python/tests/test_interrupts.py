"""Ctrl-C at each bytecode of a call in turn, raised by a trace function, leaves nothing open or half made."""

import contextlib
import gc
import itertools
import sys

import pytest

import prefabric as pf
from prefabric._function import traffic


class Interrupt(KeyboardInterrupt):
    pass


@pytest.fixture(autouse=True)
def _only_interrupts_are_dropped(monkeypatch):
    """Python reports and drops what a finalizer raises. The collector is off, so that every run counts alike."""
    dropped = set()
    monkeypatch.setattr(sys, "unraisablehook", lambda unraisable: dropped.add(unraisable.exc_type))
    gc.collect()
    gc.disable()
    yield
    gc.enable()
    assert dropped <= {Interrupt} and not traffic.calls


def interrupt_at(position, action):
    """Whether the action got as far as the bytecode at `position`, and what it raised."""
    remaining = position

    def trace(frame, event, _):
        nonlocal remaining
        frame.f_trace_opcodes = True
        # A handler can also run as a function starts, which is an event of its own.
        if event in ("call", "opcode"):
            remaining -= 1
            if remaining < 0:
                raise Interrupt
        return trace

    earlier = sys.gettrace()
    # Python 3.12 sends opcode events only if some frame has asked for them before tracing starts.
    sys._getframe().f_trace_opcodes = True
    sys.settrace(trace)
    try:
        action()
    except (Interrupt, pf.Error) as error:
        return remaining < 0, [error]
    finally:
        sys.settrace(earlier)
    return remaining < 0, []


def each_interrupt(action):
    """Interrupts the action one bytecode later each time, and at last not at all.

    It yields a list of the exception, if any, whose traceback so stays alive as it does in a REPL.
    """
    for position in itertools.count():
        reached, raised = interrupt_at(position, action)
        yield raised
        raised.clear()
        if not reached:
            assert position > 100
            return


def undo_all(cache):
    """The names of the steps. It raises BusyError if a transaction or a view is in the way."""
    steps = cache.history.undo_steps
    for _ in steps:
        cache.history.undo()
    with pytest.raises(pf.NotFoundError):
        cache.history.undo()
    return tuple(steps)


@pytest.fixture
def door(types, cache, scene):
    types.define("Route", [pf.Field("stops", "list<i32>")])
    door = scene.create("Door")
    door.add("Route")
    cache.history.set_limit(1 << 30)
    return door


def test_a_component_is_added_with_its_fields_or_not_at_all(cache, door):
    outcomes = set()
    for _ in each_interrupt(lambda: door.add("Stats", hp=1)):
        outcomes.add((*[stats["hp"] for stats in door.get_all("Stats")], undo_all(cache)))
    assert outcomes == {((),), (1, ("",))}


def test_an_element_is_inserted_with_its_value_or_not_at_all(cache, door):
    route, outcomes = door.get("Route"), set()
    for _ in each_interrupt(lambda: route.append("stops", 7)):
        outcomes.add((*route["stops"], undo_all(cache)))
    assert outcomes == {((),), (7, ("",))}


def test_a_failing_edit_leaves_no_step(cache, door):
    route = door.get("Route")
    assert {undo_all(cache) for _ in each_interrupt(lambda: route.insert("stops", 5, 7))} == {()}


def test_a_part_is_added_with_its_texts_or_not_at_all():
    builder = pf.DocumentBuilder()
    interrupts = sum(1 for _ in each_interrupt(lambda: builder.add(pf.Node("Arm", extras={"a": 1}))))
    nodes = builder.build().nodes
    assert 1 < len(nodes) < interrupts and all(node.extras == {"a": 1} for node in nodes)


@pytest.mark.parametrize("fails", [False, True])
def test_a_transaction_is_committed_or_rolled_back(cache, door, fails):
    def edit():
        with cache.transaction("Edit"):
            door.name = "Gate"
            door.visible = False
            if fails:
                raise pf.RefusedError

    outcomes = {(door.name, door.visible, undo_all(cache)) for _ in each_interrupt(edit)}
    assert outcomes == {("Door", True, ())} | (set() if fails else {("Gate", False, ("Edit",))})


def test_a_transaction_that_cannot_commit_is_rolled_back(cache, scene, guard):
    stats = guard.root.get("Stats")
    cache.history.set_limit(1 << 20)

    def edit():
        with cache.transaction():
            stats["hp"] = 1

    with scene.view("Stats"):
        assert {(stats["hp"], undo_all(cache)) for _ in each_interrupt(edit)} == {(80, ())}


def test_an_outer_transaction_stays_open(cache, door):
    route = door.get("Route")

    def edit():
        with cache.transaction("Inner"):
            route.append("stops", 7)

    with cache.transaction("Outer"):
        for _ in each_interrupt(edit):
            with pytest.raises(pf.BusyError, match="Outer"):
                cache.history.undo()
    assert undo_all(cache) == ("Outer",)


def test_a_view_closes_with_its_block_and_writes_back_all_or_nothing(scene, guard):
    stats = [root.get("Stats") for root in (*scene.roots, scene.instantiate(guard))]
    stats.append(scene.create("Own").add("Stats", hp=80))
    given, outcomes = [], set()

    def heal():
        with scene.view("Stats", write=True) as view:
            given.append(view)
            assert len(view.objects) == 3
            view.data.cast("B")[:] = healed

    with scene.view("Stats") as view:
        healed = bytes(view.data).replace(b"\x50\0\0\0", b"\x51\0\0\0")
    for raised in each_interrupt(heal):
        # Until the block begins, the traceback may hold the view.
        if not given:
            raised.clear()
        outcomes.add(tuple(one["hp"] for one in stats))
        for one in stats:
            one.set_runtime(hp=80)
        scene.create("Raises if the view is open").destroy()
        given.clear()
    assert outcomes == {(80, 80, 80), (81, 81, 81)}


def test_a_view_that_is_dropped_closes(scene, guard):
    for raised in each_interrupt(lambda: len(scene.view("Stats"))):
        raised.clear()
        scene.create("Raises if the view is open").destroy()
    assert len(scene.roots) == 1


@pytest.mark.skipif(sys.version_info < (3, 11), reason="tracing copies the locals of a frame, which keeps the view")
def test_a_view_does_not_keep_its_transaction_open(cache, scene, door):
    def edit():
        with cache.transaction("Edit"):
            scene.create("Key")
            with scene.view("Route"):
                pass

    assert {(len(scene.roots), undo_all(cache)) for _ in each_interrupt(edit)} == {(1, ()), (2, ("Edit",))}


def test_a_transaction_also_serves_as_a_decorator_and_in_an_exit_stack(cache, scene, door):
    @cache.transaction("Decorated")
    def edit():
        scene.create("A")
        scene.create("B")

    edit()
    edit()
    with contextlib.ExitStack() as stack:
        stack.enter_context(block := cache.transaction("Stacked"))
        edit()
        view = stack.enter_context(scene.view("Route"))
        assert hasattr(block, "__exit__") and hasattr(view, "__exit__") and not view.closed
    with pytest.raises(RuntimeError), block:
        pass
    assert undo_all(cache) == ("Stacked", "Decorated", "Decorated")
