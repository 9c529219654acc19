"""Ownership of what the library allocates."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NoReturn, TypeVar

from ._errors import BadHandleError

R = TypeVar("R", bound="Resource")


class Pointer:
    """A native pointer, which is freed once it is closed and no call is using it.

    It takes no lock, since the collector may close it while its own thread would hold that lock. It relies on a
    list's `append`, `remove` and `pop` being atomic.
    """

    def __init__(self, address: Any, free: Callable[[Any], object]) -> None:
        self.closed = False
        self._address = address
        self._users: list[object] = []
        self._pending_free: list[Iterator[object]] = [map(free, [address])]

    def is_a(self, kind: type) -> bool:
        return type(self._address) is kind

    def before_free(self, steps: Iterator[object]) -> None:
        """Has `steps` run just before the freeing. If they run no bytecode, no interrupt can come in between."""
        self._pending_free[0] = chain(steps, self._pending_free[0])

    def acquire(self, user: object = None) -> Any:
        """The address, which is valid until the matching `release`."""
        # Counting before checking leaves no moment in which `close` could miss this user.
        self._users.append(user)
        if self.closed:
            self.release(user)
            raise BadHandleError(f"this {self._address._type_.__name__.removeprefix('pf_')} is closed")
        return self._address

    def release(self, user: object = None) -> None:
        """For a `user` other than None, it is safe to repeat."""
        if user in self._users:
            self._users.remove(user)
        self._free_if_unused()

    def close(self) -> None:
        try:
            self.closed = True
            self._free_if_unused()
        except BaseException:
            self._free_if_unused()
            raise

    def lend(self, address: Any = None) -> Pointer:
        """A pointer to the same thing, or to `address` inside it, that puts off the freeing until it is closed too."""
        own = self.acquire()
        return Pointer(own if address is None else address, lambda _: self.release())

    def _free_if_unused(self) -> None:
        if self.closed and not self._users:
            try:
                # Takes the steps and runs them, with no bytecode in between.
                next(map(list, map(list.pop, [self._pending_free])))
            except IndexError:
                return

    def __enter__(self) -> Any:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def __del__(self) -> None:
        # An interrupt may have cut `__init__` short.
        if hasattr(self, "_pending_free"):
            self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a prefabric resource cannot be copied or pickled; save it instead")


class Resource:
    """Holds native memory until `close()`, the end of a `with` block, or its collection as garbage."""

    _pointer: Pointer

    def close(self) -> None:
        """Gives it up. Whatever was made from it goes on working, and closing twice is harmless."""
        self._pointer.close()

    @property
    def closed(self) -> bool:
        return self._pointer.closed

    def __enter__(self: R) -> R:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        try:
            return f"<{type(self).__name__} {'closed' if self.closed else self._describe()}>"
        except BadHandleError:
            return f"<{type(self).__name__} gone>"

    def _describe(self) -> str:
        return "open"
