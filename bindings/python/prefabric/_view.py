"""All the components of one type, as one buffer."""

from __future__ import annotations

import ctypes as c
from itertools import starmap
from typing import TYPE_CHECKING, Any

from . import _raw as raw
from ._component import Component
from ._convert import boolean
from ._errors import BadHandleError
from ._interrupts import Block
from ._object import Object
from ._pointer import Resource
from ._results import flag, items, own

if TYPE_CHECKING:
    from ._collection import Collection

_OF_EVERY_OBJECT = ("pf.Transform", "pf.Visible")


class View(Block, Resource):
    """The structs of one type in a collection; see `Collection.view`.

    The library's runs are gathered into memory that Python owns, and a writable view scatters them back when it closes.
    So an array that outlives the view is only out of date, and holds nothing up.
    """

    def __init__(self, collection: Collection, type: str, *, write: bool = False) -> None:
        self._collection, self._type, self._write = collection, type, boolean("write", write)
        address = c.POINTER(raw.pf_view)()
        self._pointer = own(address)
        try:
            item = collection._schema().ctype(type)
            raw.pf_view_open(collection, type, c.sizeof(item), flag(self._write, raw.PF_VIEW_WRITE), address)
            self._gather(item)
        except BaseException:
            self.close()
            raise

    def _gather(self, item: Any) -> None:
        runs, size = items(raw.pf_view_runs, self), c.sizeof(item)
        self._rows = (item * sum(run.count for run in runs))()
        spans, start = [], 0
        for run in runs:
            # Unlike an address, this keeps the rows alive.
            copy = c.byref(self._rows, start)
            c.memmove(copy, run.data, run.count * size)
            spans.append((run.data, copy, run.count * size))
            start += run.count * size
        if self._write:
            self._pointer.before_free(starmap(c.memmove, spans))

    def __enter__(self) -> View:
        self._ensure(self._pointer.close)
        return self

    def _leave(self, error: BaseException | None) -> None:
        self.close()

    def __del__(self) -> None:
        # Python drops a finalizer that is interrupted. The pointer's own comes next, so one of the two finishes.
        if hasattr(self, "_pointer"):
            self.close()

    @property
    def data(self) -> memoryview:
        """One struct for each of `objects`, with named fields. A `ref` is a handle, and an enum is its number."""
        if self.closed:
            raise BadHandleError("this view is closed")
        rows = memoryview(self._rows)
        return rows if self._write else rows.toreadonly()

    @property
    def objects(self) -> list[Object]:
        """The object that each struct belongs to."""
        return self._collection._objects(items(raw.pf_view_objects, self, expected=len(self)))

    @property
    def components(self) -> list[Component | Object]:
        """The component that each struct is. For "pf.Transform" and "pf.Visible", it is the object."""
        kind = Object if self._type in _OF_EVERY_OBJECT else Component
        return [kind(self._collection, handle) for handle in items(raw.pf_view_components, self, expected=len(self))]

    def __len__(self) -> int:
        return len(self._rows)

    def _describe(self) -> str:
        return f"of {len(self)} {self._type}{', writable' if self._write else ''}"
