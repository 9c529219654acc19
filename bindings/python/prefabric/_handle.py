"""What objects and components have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING
from uuid import UUID

from . import _raw as raw
from ._errors import BadHandleError
from ._report import Entry, reported
from ._results import number, output, to_uuid
from ._values import Link, to_link

if TYPE_CHECKING:
    from ._collection import Collection


class Handle:
    """Names one object or component, for good. Two are equal when they name the same one."""

    __slots__ = ("_collection", "_handle")

    def __init__(self, collection: Collection, handle: int) -> None:
        self._collection = collection
        self._handle = handle

    @property
    def collection(self) -> Collection:
        return self._collection

    @property
    def handle(self) -> int:
        """The number that stands for it in the bytes of a `ref` field, in this process only."""
        return self._handle

    @property
    def alive(self) -> bool:
        """False while it is destroyed, and once its collection is closed. An undo or a revert may bring it back."""
        try:
            return number(raw.pf_handle_kind, self._collection, self._handle) != raw.PF_HANDLE_DEAD
        except BadHandleError:
            return False

    @property
    def id(self) -> UUID:
        """Its permanent UUID."""
        return to_uuid(output(raw.pf_handle_id, self._collection, self._handle))

    @property
    def link(self) -> Link | None:
        """Where it comes from, one level down; None for a scene's own things."""
        return to_link(output(raw.pf_handle_link, self._collection, self._handle))

    def prefabs(self) -> list[Entry]:
        """The prefabs that it comes through, from its instance's to the one that owns it."""
        return reported(raw.pf_handle_prefabs, self._collection, self._handle)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Handle):
            return NotImplemented
        return self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __repr__(self) -> str:
        try:
            return f"<{type(self).__name__} {self._label()} {self.id}>"
        except BadHandleError:
            return f"<{type(self).__name__} gone>"

    def _label(self) -> str:
        return str(self._handle)
