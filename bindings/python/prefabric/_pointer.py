"""Ownership of what the library allocates."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from ._errors import BadHandleError

R = TypeVar("R", bound="Resource")


class Pointer:
    """A native pointer, which is freed once it is closed and no call is using it.

    It takes no lock, since the collector may close it while its own thread would hold that lock. It relies on a
    list's `append` and `pop` being atomic.
    """

    def __init__(self, address: Any, free: Callable[[Any], object]) -> None:
        self.closed = False
        self._address = address
        self._users: list[None] = []
        self._pending_free = [free]

    def is_a(self, kind: type) -> bool:
        return type(self._address) is kind

    def acquire(self) -> Any:
        """The address, which is valid until the matching `release`."""
        # Counting before checking leaves no moment in which `close` could miss this user.
        self._users.append(None)
        if self.closed:
            self.release()
            raise BadHandleError(f"this {self._address._type_.__name__.removeprefix('pf_')} is closed")
        return self._address

    def release(self) -> None:
        self._users.pop()
        self._free_if_unused()

    def close(self) -> None:
        self.closed = True
        self._free_if_unused()

    def lend(self, address: Any = None) -> Pointer:
        """A pointer to the same thing, or to `address` inside it, that puts off the freeing until it is closed too."""
        own = self.acquire()
        return Pointer(own if address is None else address, lambda _: self.release())

    def _free_if_unused(self) -> None:
        if self.closed and not self._users:
            try:
                free = self._pending_free.pop()
            except IndexError:
                return
            free(self._address)

    def __enter__(self) -> Any:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def __del__(self) -> None:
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
