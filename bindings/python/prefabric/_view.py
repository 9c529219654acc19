"""All the components of one type, as one buffer."""

from __future__ import annotations

import ctypes as c
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _raw as raw
from ._component import Component
from ._convert import boolean
from ._errors import BadHandleError
from ._object import Object
from ._pointer import Pointer, Resource
from ._results import created, flag, items

if TYPE_CHECKING:
    from ._collection import Collection

_OF_EVERY_OBJECT = ("pf.Transform", "pf.Visible")


class View(Resource):
    """The structs of one type in a collection; see `Collection.view`.

    The library's runs are gathered into memory that Python owns, and a writable view scatters them back when it closes.
    So an array that outlives the view is only out of date, and holds nothing up.
    """

    def __init__(self, collection: Collection, type: str, *, write: bool = False) -> None:
        self._collection, self._type, self._write = collection, type, boolean("write", write)
        item = collection._schema().ctype(type)
        size = c.sizeof(item)
        view = created(raw.pf_view_open, collection, type, size, flag(self._write, raw.PF_VIEW_WRITE))
        runs = items(raw.pf_view_runs, view)
        self._rows = (item * sum(run.count for run in runs))()
        spans, start = [], c.addressof(self._rows)
        for run in runs:
            c.memmove(start, run.data, run.count * size)
            spans.append((run.data, start, run.count * size))
            start += run.count * size
        self._pointer = Pointer(view.acquire(), partial(_finish, view, self._rows, spans if self._write else []))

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


def _finish(view: Pointer, rows: Any, spans: list[tuple[int, int, int]], _address: Any, move: Any = c.memmove) -> None:
    """`rows` is kept alive for the spans that point into it, and `move` outlives the module when Python exits."""
    for native, copy, size in spans:
        move(native, copy, size)
    view.release()
    view.close()
