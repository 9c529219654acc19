"""Loads the native library, and guards every call into it."""

import atexit
import ctypes as c
import gc
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import starmap
from typing import Any

from ._convert import converter
from ._errors import from_status, wrong_type
from ._pointer import Pointer


def _load() -> c.CDLL:
    name = {"win32": "prefabric.dll", "darwin": "libprefabric.dylib"}.get(sys.platform, "libprefabric.so")
    path = os.environ.get("PREFABRIC_LIBRARY") or os.path.join(os.path.dirname(__file__), name)
    try:
        return c.CDLL(path)
    except OSError as error:
        raise ImportError(f"{error}; install prefabric with pip, or name its library in PREFABRIC_LIBRARY") from error


_library = _load()
_last_error = _library["pf_last_error"]
_last_error.restype = c.c_char_p


class Opaque(c.Structure):
    """A type that C code only points at."""


class ThreadState(threading.local):
    reader_depth = 0
    # An exception cannot cross the library, so a reader leaves it here for the call that asked.
    reader_failure: BaseException | None = None


class Traffic:
    """The calls that are under way, so that the interpreter's exit can wait for them."""

    def __init__(self) -> None:
        self.calls: set[object] = set()
        self.has_readers = False
        self.only_thread: int | None = None

    def drain(self) -> None:
        """Ends other threads at their next call, and waits a while for the calls that they are in.

        Python kills a daemon thread that runs during its exit. Inside a reader, that would unwind through the
        library's frames and abort the process.
        """
        if not self.has_readers:
            return
        self.only_thread = threading.get_ident()
        deadline = time.monotonic() + 5
        while self.calls and time.monotonic() < deadline:
            time.sleep(0.001)


thread_state = ThreadState()
traffic = Traffic()
atexit.register(traffic.drain)


@contextmanager
def without_collector() -> Iterator[None]:
    """For a callback that runs while the library holds its locks, which a finalizer would wait for."""
    was_collecting = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_collecting:
            gc.enable()


class Function:
    """An export. It checks the arguments, keeps their resources from being freed, and raises for a bad status."""

    STATUS = object()

    def __init__(self, name: str, result: Any, *parameters: tuple[str, Any]) -> None:
        self.parameters = parameters
        self.unguarded = _library[name]
        self.unguarded.restype = c.c_uint32 if result is self.STATUS else result
        self.unguarded.argtypes = [kind for _, kind in parameters]
        self._has_status = result is self.STATUS
        self._converters: list[Callable[[Any], Any] | None] = []
        for parameter, kind in parameters:
            is_opaque = issubclass(kind, c._Pointer) and issubclass(kind._type_, Opaque)
            self._converters.append(None if is_opaque else converter(parameter, kind))

    def __call__(self, *arguments: Any, statuses: list[int] | None = None) -> Any:
        """`statuses` gains the result if and only if the library was called, even if an interrupt follows."""
        call, results = object(), [] if statuses is None else statuses
        held: list[Pointer] = []
        try:
            try:
                traffic.calls.add(call)
                if traffic.only_thread is not None and traffic.only_thread != threading.get_ident():
                    raise SystemExit
                results.extend(starmap(self.unguarded, [self._convert(arguments, call, held)]))
                if self._has_status and results[-1]:
                    raise _failure(results[-1])
                if traffic.has_readers and thread_state.reader_failure is not None:
                    _report_spared_failure()
            finally:
                _release(call, held)
        except BaseException:
            # Again, in case an interrupt cut it short.
            _release(call, held)
            raise
        return results[-1]

    def _convert(self, arguments: tuple[Any, ...], call: object, held: list[Pointer]) -> list[Any]:
        converted = []
        for (name, kind), convert, argument in zip(self.parameters, self._converters, arguments, strict=True):
            if convert is not None:
                converted.append(convert(argument))
            elif argument is None:
                converted.append(None)
            else:
                pointer = argument if type(argument) is Pointer else getattr(argument, "_pointer", None)
                if type(pointer) is not Pointer or not pointer.is_a(kind):
                    raise wrong_type(name, "a " + kind._type_.__name__.removeprefix("pf_"), argument)
                held.append(pointer)
                converted.append(pointer.acquire(call))
        return converted


def _release(call: object, held: list[Pointer]) -> None:
    traffic.calls.discard(call)
    for pointer in held:
        pointer.release(call)


def _report_spared_failure() -> None:
    """For a call that went on after a callback raised, as when a file that cannot be read is only a warning."""
    failure, thread_state.reader_failure = thread_state.reader_failure, None
    if failure is not None and not isinstance(failure, Exception):
        raise failure
    logging.getLogger("prefabric").warning("a callback failed, and the call went on without it", exc_info=failure)


def _failure(status: int) -> BaseException:
    error = from_status(status, _last_error().decode())
    cause, thread_state.reader_failure = thread_state.reader_failure, None
    if cause is None:
        return error
    if not isinstance(cause, Exception):
        return cause
    error.__cause__ = cause
    return error
