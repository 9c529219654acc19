"""What keeps the library whole when Ctrl-C, or any other signal handler, raises between two bytecodes.

Three things help. A builtin such as `list.extend(map(...))` runs no bytecode, so it can make a call and record it at
once. A cleanup that is safe to repeat can run again in an outer `except`, in case it was cut short. And the interpreter
lets go of a `with` statement's `__exit__` however the statement ends, which a finalizer can watch for.
"""

from __future__ import annotations

import weakref
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from ._errors import Error

# A Function that returns a status, followed by its arguments.
Call = tuple[Any, ...]


class Later:
    """An argument for the number that an earlier call of `call_all` writes to `output`."""

    def __init__(self, output: Any) -> None:
        self._output = output

    def __index__(self) -> int:
        return int(self._output.value)


def call_all(*calls: Call) -> None:
    """Makes calls of which only the first can fail. Once that has succeeded, an interrupt does not stop the others."""
    statuses: list[int] = []

    def resume() -> None:
        for function, *arguments in calls[len(statuses) :]:
            function(*arguments, statuses=statuses)

    try:
        resume()
    except BaseException:
        if statuses and not any(statuses):
            with suppress(Error):
                resume()
        raise


class _WatchedExit:
    """Binds `__exit__` as an object that only the `with` statement holds, and no frame of a traceback."""

    def __init__(self, method: Callable[..., None]) -> None:
        self._method = method

    def __get__(self, block: Block | None, _owner: object = None) -> Callable[..., None]:
        if block is None:
            return self._method
        bound = partial(self._method, block)
        block._bound_exit = weakref.ref(bound)
        return bound


class Block:
    """A context manager that cleans up even if an interrupt keeps its `__exit__` from running or finishing."""

    _bound_exit: Callable[[], object] | None = None
    _fallback: weakref.finalize[Any, Any] | None = None

    def _ensure(self, cleanup: Callable[[], object]) -> None:
        """For `__enter__`. Without a `with` statement, as in an ExitStack, `cleanup` waits for the collector."""
        statement = self._bound_exit and self._bound_exit()
        self._fallback = weakref.finalize(statement or self, cleanup)
        self._fallback.atexit = False

    @abstractmethod
    def _leave(self, error: BaseException | None) -> None:
        """The work of `__exit__`."""

    @_WatchedExit
    def __exit__(self, _kind: object = None, error: BaseException | None = None, _traceback: object = None) -> None:
        self._leave(error)
        if self._fallback is not None:
            self._fallback.detach()
