"""The callback through which a cache asks Python for the file of a prefab."""

import ctypes as c
import itertools
import weakref
from collections.abc import Callable
from typing import Any
from uuid import UUID

from . import _raw as raw
from ._convert import Bytes, copy_bytes
from ._errors import LimitError, wrong_type
from ._function import thread_state, traffic
from ._keys import PrefabKey
from ._pointer import Pointer
from ._results import optional_uuid

ReadFunction = Callable[[UUID | None, PrefabKey | None], Bytes | None]

# Each reader that loads in its turn takes native stack, which Python's recursion limit does not count.
_DEEPEST_READER = 16
_tokens = itertools.count(1)
_readers: "weakref.WeakValueDictionary[int, Reader]" = weakref.WeakValueDictionary()


class Reader:
    """The library knows it by a token, so it never holds the address of anything that Python may free."""

    def __init__(self, read: ReadFunction) -> None:
        if not callable(read):
            raise wrong_type("reader", "callable", read)
        self.read = read
        self.token = next(_tokens)
        _readers[self.token] = self
        traffic.has_readers = True


def _read(token: int, id: Any, key: bytes | None, sink: Any) -> int:
    thread_state.reader_depth += 1
    try:
        if thread_state.reader_depth > _DEEPEST_READER:
            raise LimitError(f"readers have called the library {_DEEPEST_READER} levels deep")
        data = _readers[token].read(optional_uuid(id.contents), PrefabKey.parse(key.decode()) if key else None)
        if data is None:
            return raw.PF_ERROR_NOT_FOUND
        data = copy_bytes(data)
        raw.pf_sink_write(Pointer(sink, lambda _: None), data, len(data))
        return raw.PF_OK
    except BaseException as failure:
        thread_state.reader_failure = failure
        return raw.PF_ERROR_IO
    finally:
        thread_state.reader_depth -= 1


callback = raw.pf_reader(_read)
# A finalizer may still load a prefab after this module has been torn down.
c.pythonapi.Py_IncRef(c.py_object(callback))
