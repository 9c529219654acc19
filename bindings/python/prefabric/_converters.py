"""The callback through which a conversion asks Python for a new value."""

import ctypes as c
import itertools
import json
import logging
from collections.abc import Callable
from typing import Any

from . import _raw as raw
from ._errors import wrong_type
from ._function import traffic, without_collector
from ._pointer import Pointer

Converter = Callable[[Any], Any]

_tokens = itertools.count(1)
# The library knows each by a token. Caches outlive their registry, so one stays here until it is replaced.
_converters: dict[int, Converter] = {}


def register(convert: Converter) -> int:
    if not callable(convert):
        raise wrong_type("converter", "callable or None", convert)
    token = next(_tokens)
    _converters[token] = convert
    traffic.has_readers = True
    return token


def forget(token: int) -> None:
    _converters.pop(token, None)


@without_collector()
def _convert(token: int, old: bytes, sink: Any) -> int:
    try:
        new = json.dumps(_converters[token](json.loads(old)), allow_nan=False).encode()
        raw.pf_sink_write(Pointer(sink, lambda _: None), new, len(new))
        return raw.PF_OK
    except BaseException:
        logging.getLogger("prefabric").exception("a converter failed, so the value %s is kept as an orphan", old)
        return raw.PF_ERROR_IO


callback = raw.pf_converter(_convert)
no_callback = raw.pf_converter()
# A finalizer may still load a file after this module has been torn down.
c.pythonapi.Py_IncRef(c.py_object(callback))
