"""What a cache shares with its scenes and prefabs, which go on working after it is closed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from . import _raw as raw
from ._errors import Error
from ._pointer import Pointer
from ._reader import Reader
from ._report import Entry

if TYPE_CHECKING:
    from ._prefab import Prefab


class Project:
    def __init__(
        self,
        cache: Pointer,
        types: Pointer,
        reader: Reader | None,
        wrap_prefab: Callable[[Project, Pointer, list[Entry]], Prefab],
    ) -> None:
        self.cache = cache
        self.types = types
        self._reader = reader
        self._wrap_prefab = wrap_prefab

    def prefab(self, pointer: Pointer, report: list[Entry]) -> Prefab:
        return self._wrap_prefab(self, pointer, report)

    @contextmanager
    def transaction(self, name: str) -> Iterator[None]:
        raw.pf_transaction_begin(self.cache, name)
        try:
            yield
        except BaseException:
            raw.pf_transaction_roll_back(self.cache)
            raise
        self._commit()

    @contextmanager
    def one_step(self) -> Iterator[None]:
        """Makes one undo step of calls of which only the first can fail."""
        raw.pf_transaction_begin(self.cache, "")
        try:
            yield
        finally:
            self._commit()

    def _commit(self) -> None:
        try:
            raw.pf_transaction_commit(self.cache)
        except Error:
            # A failed commit leaves the transaction open, and no `with` block is left to close it.
            raw.pf_transaction_roll_back(self.cache)
            raise
