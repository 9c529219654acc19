"""The objects that have several types, as aligned NumPy arrays."""

from __future__ import annotations

import ctypes as c
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _raw as raw
from ._convert import array, listed, make
from ._data import Data, find_data
from ._errors import BadHandleError, InvalidArgumentError, NotFoundError, RefusedError
from ._interrupts import Block
from ._pointer import Resource
from ._results import flag, own

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._collection import Collection


@dataclass(frozen=True)
class Term:
    """A type or a field that a query asks of each object. Objects that lack an `optional` one match too."""

    name: str
    _: KW_ONLY
    write: bool = False
    optional: bool = False


class _Column(NamedTuple):
    values: NDArray[Any]
    has: NDArray[np.bool_]


class Query(Block, Resource):
    """The objects that match some terms; see `Collection.query`. Index it with a term's name for that term's array.

    As with a View, the arrays are Python's own, and the values that you change are scattered back when it closes. So an
    array that outlives the query is only out of date, and holds nothing up.
    """

    def __init__(
        self, collection: Collection, *terms: str | Term, without: Iterable[str] = (), disabled: bool = False
    ) -> None:
        # Each opening has its own pf_query, so none goes stale when a type changes, or is shared between threads.
        address = c.POINTER(raw.pf_query)()
        self._pointer = own(address)
        try:
            project = collection._project
            given = [term if isinstance(term, Term) else Term(term) for term in terms]
            wanted = [(term, find_data(project, term.name)) for term in given]
            if len({term.name for term in given}) < len(given):
                raise InvalidArgumentError(f"the terms {[term.name for term in given]} name something twice")
            described = [_to_raw(term, data) for term, data in wanted]
            for name in listed("without", without):
                described.append(make(raw.pf_term, flags=raw.PF_TERM_WITHOUT, data=find_data(project, name).id))
            flags = flag(disabled, raw.PF_QUERY_DISABLED)
            raw.pf_query_create(collection, array(raw.pf_term, described), len(described), flags, address)
            self._gather(wanted)
        except BaseException:
            self.close()
            raise

    def _gather(self, wanted: list[tuple[Term, Data]]) -> None:
        from ._runs import Runs

        first, count = c.POINTER(raw.pf_query_run)(), c.c_size_t()
        raw.pf_query_open(self, first, count)
        runs = Runs(first, count.value)
        self._objects = runs.objects()
        self._columns = {
            term.name: _Column(*runs.gather(index, data, term.write)) for index, (term, data) in enumerate(wanted)
        }
        self._pointer.before_free(chain(*runs.write_backs))

    def __enter__(self) -> Query:
        self._ensure(self._pointer.close)
        return self

    def _leave(self, error: BaseException | None) -> None:
        self.close()

    def __del__(self) -> None:
        # Python drops a finalizer that is interrupted. The pointer's own comes next, so one of the two finishes.
        if hasattr(self, "_pointer"):
            self.close()

    @property
    def objects(self) -> NDArray[np.uint64]:
        """The handle of each object, in no particular order. `Collection.find_handle` makes an Object of one."""
        self._check_open()
        return self._objects

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        """The array of each term, in their order, with one value for each of `objects`."""
        self._check_open()
        return tuple(column.values for column in self._columns.values())

    def has(self, name: str) -> NDArray[np.bool_]:
        """Which objects have an optional term. The others read as zeros, and what you write to them is dropped."""
        return self._column(name).has

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._column(name).values

    def __setitem__(self, name: str, values: Any) -> None:
        from ._arrays import assign

        target = self[name]
        if not target.flags.writeable:
            raise RefusedError(f"the query only reads {name!r}; ask for Term({name!r}, write=True)")
        # After `query[name] += x`, it is done already.
        if values is not target:
            assign(name, target, values)

    def __len__(self) -> int:
        return len(self._objects)

    def _column(self, name: str) -> _Column:
        self._check_open()
        if name not in self._columns:
            raise NotFoundError(f"the query has no term {name!r}; its terms are {list(self._columns)}")
        return self._columns[name]

    def _check_open(self) -> None:
        if self.closed:
            raise BadHandleError("this query is closed")

    def _describe(self) -> str:
        return f"of {len(self)} objects, {list(self._columns)}"


def _to_raw(term: Term, data: Data) -> raw.pf_term:
    flags = flag(term.write, raw.PF_TERM_WRITE) | flag(term.optional, raw.PF_TERM_OPTIONAL)
    return make(raw.pf_term, flags=flags, data=data.id, size=data.size)
