"""Undo and redo."""

from . import _raw as raw
from ._pointer import Resource
from ._results import number, text


class History:
    """The undo steps of a cache's prefabs and scenes; see `PrefabCache.history`. It is off until `set_limit`."""

    def __init__(self, cache: Resource) -> None:
        self._cache = cache

    def set_limit(self, size: int) -> None:
        """Keeps as many steps as fit in about `size` bytes. Zero switches undo off and forgets them."""
        raw.pf_history_set_limit(self._cache, size)

    def undo(self) -> None:
        """Takes back one step. Things return with their UUIDs, and the Objects that you hold work again."""
        raw.pf_history_step(self._cache, raw.PF_HISTORY_UNDO)

    def redo(self) -> None:
        raw.pf_history_step(self._cache, raw.PF_HISTORY_REDO)

    @property
    def undo_steps(self) -> list[str]:
        """Their names, the next first. An edit outside a transaction has an empty name."""
        return self._names(raw.PF_HISTORY_UNDO)

    @property
    def redo_steps(self) -> list[str]:
        return self._names(raw.PF_HISTORY_REDO)

    def _names(self, direction: int) -> list[str]:
        count = number(raw.pf_history_count, self._cache, direction)
        return [text(raw.pf_history_name, self._cache, direction, index) for index in range(count)]

    def __repr__(self) -> str:
        if self._cache.closed:
            return "<History closed>"
        return f"<History {len(self.undo_steps)} to undo, {len(self.redo_steps)} to redo>"
