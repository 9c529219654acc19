"""What a cache shares with its scenes and prefabs, which go on working after it is closed."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING

from ._pointer import Pointer
from ._reader import Reader
from ._report import Entry

if TYPE_CHECKING:
    from ._collection import Collection
    from ._data import Data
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
        # What each type and path stood for when it was last used.
        self.data: dict[tuple[str, str], Data] = {}
        self.scenes: weakref.WeakSet[Collection] = weakref.WeakSet()
        self._reader = reader
        self._wrap_prefab = wrap_prefab

    def prefab(self, pointer: Pointer, report: list[Entry]) -> Prefab:
        return self._wrap_prefab(self, pointer, report)
