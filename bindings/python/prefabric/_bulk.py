"""Reading, writing, spawning and destroying many objects in one call. Each function imports NumPy as it starts."""

from __future__ import annotations

import ctypes as c
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _raw as raw
from ._bytes import Packer
from ._convert import array, integer, make
from ._data import each_field, find_data, type_id
from ._handle import Handle
from ._results import room

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._collection import Collection
    from ._prefab import Prefab


class Found(NamedTuple):
    """A value for each object, and whether it had one."""

    values: NDArray[Any]
    found: NDArray[np.bool_]


def read(collection: Collection, objects: Iterable[Handle | int], name: str) -> NDArray[Any]:
    return _read(collection, _handles(objects), name, None)


def try_read(collection: Collection, objects: Iterable[Handle | int], name: str) -> Found:
    import numpy as np

    handles = _handles(objects)
    found = room(c.c_uint8, len(handles))
    return Found(_read(collection, handles, name, found), np.frombuffer(memoryview(found), np.bool_))


def write(collection: Collection, objects: Iterable[Handle | int], name: str, values: Any, flags: int) -> None:
    from ._arrays import packed

    handles, data = _handles(objects), find_data(collection._project, name)
    with Packer(data.schema, collection._handle_of) as packer:
        rows = packed(data, values, len(handles), packer)
        raw.pf_objects_write(collection, handles, len(handles), data.id, rows.ctypes.data, data.size, flags)


def components(collection: Collection, objects: Iterable[Handle | int], type: str) -> NDArray[np.uint64]:
    import numpy as np

    handles = _handles(objects)
    found = room(c.c_uint64, len(handles))
    raw.pf_objects_component(collection, handles, len(handles), type_id(collection._project, type), found)
    return np.frombuffer(memoryview(found), np.uint64)


def spawn(
    collection: Collection, prefab: Prefab, count: int, values: Mapping[str, Any] | None, parent: int
) -> NDArray[np.uint64]:
    import numpy as np

    from ._arrays import packed

    count = integer(0, 2**32 - 1, "count", count)
    roots = room(c.c_uint64, count)
    with Packer(collection._schema(), collection._handle_of) as packer:
        given = [(data, packed(data, value, count, packer)) for data, value in each_field(collection._project, values)]
        initial = [
            make(raw.pf_initial, data=data.id, values=rows.ctypes.data, size=data.size, stride=data.size)
            for data, rows in given
        ]
        raw.pf_prefab_spawn(prefab, collection, parent, array(raw.pf_initial, initial), len(initial), count, roots)
    return np.frombuffer(memoryview(roots), np.uint64)


def destroy(collection: Collection, objects: Iterable[Handle | int]) -> None:
    handles = _handles(objects)
    raw.pf_objects_destroy(collection, handles, len(handles))


def _read(collection: Collection, handles: c.Array[c.c_uint64], name: str, found: Any) -> NDArray[Any]:
    from ._arrays import zeros

    data = find_data(collection._project, name)
    values = zeros(data, len(handles))
    raw.pf_objects_read(collection, handles, len(handles), data.id, values.ctypes.data, data.size, found)
    return values


def _handles(objects: Iterable[Handle | int]) -> c.Array[c.c_uint64]:
    from ._arrays import handles

    numbers = handles(objects)
    return (c.c_uint64 * len(numbers)).from_buffer(numbers.data)
