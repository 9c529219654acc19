"""Copies out of and into the runs of an open query. This imports NumPy, so import it only when a query opens.

A run may be as short as one object, so nothing here loops over runs: it works out the address of every value, and has
NumPy copy them all in one step.
"""

from __future__ import annotations

import ctypes as c
import operator
from collections.abc import Iterator
from itertools import tee
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _raw as raw
from ._arrays import zeros
from ._data import Data

_COLUMN = np.dtype([("data", np.intp), ("stride", np.intp)])
_RUN = np.dtype([("count", np.intp), ("objects", _COLUMN), ("columns", np.intp)])


class _Cells:
    """Values of one size at some addresses of the library's. It must not be used once the query has closed."""

    def __init__(self, addresses: NDArray[np.intp], size: int) -> None:
        first = int(addresses.min())
        self._offsets = addresses - first
        # An element starts at every byte, and only those at `_offsets` may be touched.
        shape = (int(self._offsets.max()) + 1,)
        interface = {"version": 3, "data": (first, False), "typestr": f"|V{size}", "shape": shape, "strides": (1,)}
        memory = np.asarray(SimpleNamespace(__array_interface__=interface))
        # Only the methods are kept, since a debugger that shows the array would read between the values.
        self._get, self._set = memory.__getitem__, memory.__setitem__

    def read(self) -> NDArray[Any]:
        return self._get(self._offsets)

    def write_changes(self, values: NDArray[Any], rows: Any, before: NDArray[Any]) -> Iterator[object]:
        """A step for later: `now = values[rows]; changed = now != before; memory[offsets[changed]] = now[changed]`.

        It is made of `map`s, which run no bytecode, so that no interrupt can split it.
        """
        now, now_again = tee(map(values.__getitem__, [rows]))
        changed, changed_again = tee(map(operator.ne, now, [before]))
        offsets = map(self._offsets.__getitem__, changed)
        return map(self._set, offsets, map(operator.getitem, now_again, changed_again))


class Runs:
    """What pf_query_open lends, as copies that Python owns."""

    def __init__(self, runs: Any, count: int) -> None:
        self._runs = np.frombuffer(c.string_at(runs, count * c.sizeof(raw.pf_query_run)) if count else b"", _RUN)
        self._counts = self._runs["count"]
        starts = np.cumsum(self._counts) - self._counts
        self._places = np.arange(self._counts.sum()) - np.repeat(starts, self._counts)
        self.write_backs: list[Iterator[object]] = []

    def objects(self) -> NDArray[np.uint64]:
        if not len(self._runs):
            return _read_only(np.zeros(0, np.uint64))
        return _read_only(_Cells(self._addresses(self._runs["objects"]), 8).read().view(np.uint64))

    def gather(self, index: int, data: Data, write: bool) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """The values of one term, and whether each object has it."""
        values, has = zeros(data, len(self._places)), np.zeros(0, np.bool_)
        if len(values):
            columns = _Cells(self._runs["columns"] + index * _COLUMN.itemsize, _COLUMN.itemsize).read().view(_COLUMN)
            has = np.repeat(columns["data"] != 0, self._counts)
            if data.size and has.any():
                self._fill(np.frombuffer(values, f"V{data.size}"), self._addresses(columns), has, write)
        return values.view() if write else _read_only(values), _read_only(has)

    def _fill(self, values: NDArray[Any], addresses: NDArray[np.intp], has: NDArray[np.bool_], write: bool) -> None:
        rows = slice(None) if has.all() else np.flatnonzero(has)
        cells = _Cells(addresses[rows], values.itemsize)
        values[rows] = before = cells.read()
        if write:
            self.write_backs.append(cells.write_changes(values, rows, before))

    def _addresses(self, columns: NDArray[Any]) -> NDArray[np.intp]:
        addresses: NDArray[np.intp] = np.repeat(columns["stride"], self._counts)
        addresses *= self._places
        addresses += np.repeat(columns["data"], self._counts)
        return addresses


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
