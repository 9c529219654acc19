"""Changing types in steps, together with values that you keep yourself."""

import ctypes as c
import threading
from collections.abc import Iterable, Mapping
from typing import Any, overload

from . import _raw as raw
from ._bytes import Packer, Unpacker
from ._convert import array, listed, make
from ._definitions import DefineArgument, Definition, Field, gather, to_raw
from ._errors import InvalidArgumentError, NotFoundError, WrongTypeError
from ._handle import Handle
from ._pointer import Resource
from ._raw import Stage
from ._report import Entry, reported
from ._results import created, flag, items, number, own
from ._schema import Schema
from ._types import TypeRegistry


class Reinstancer(Resource):
    """One change of any number of types: `add_type`, `collect`, perhaps `add_values`, `define`, and `run`.

    Nothing changes before `run`, so closing it earlier abandons the change.
    """

    def __init__(self, types: TypeRegistry) -> None:
        self._pointer = created(raw.pf_reinstancer_create, types)
        # Of all the library's objects, only this one must be used by one thread at a time.
        self._lock = threading.RLock()
        self._value_types: dict[int, str] = {}
        self._referenced: dict[int, Handle] = {}

    @property
    def stage(self) -> Stage:
        with self._lock:
            return Stage(raw.pf_reinstancer_stage(self))

    def add_type(self, name: str) -> None:
        """Names a struct or enum that may change."""
        with self._lock:
            raw.pf_reinstancer_add_type(self, name)

    def is_changing(self, name: str) -> bool:
        with self._lock:
            return bool(number(raw.pf_reinstancer_is_changing, self, name))

    def collect(self) -> int:
        """Fixes the old definitions, and counts the components that use them."""
        with self._lock:
            return number(raw.pf_reinstancer_collect, self)

    def add_values(
        self,
        type: str,
        values: Iterable[Mapping[str, Any]],
        *,
        archetype: Mapping[str, Any] | None = None,
        always_modified: Iterable[bool] | None = None,
    ) -> int:
        """Adds structs of your own, as dicts, and returns their index for `values`.

        A field counts as set if it differs from `archetype`, or else from the old default. Every field does in a struct
        whose item in `always_modified` is true.
        """
        schema = Schema(self.definitions()[0]._pointer)
        with Packer(schema, self._remember) as packer:
            size = schema.size(type)
            base = None if archetype is None else packer.pack(type, archetype)
            rows = [packer.pack(type, value, base) for value in listed("values", values)]
            if any(len(row) != size for row in rows):
                raise WrongTypeError(f"{type!r} is not a struct")
            marks = None
            if always_modified is not None:
                marks = array(c.c_uint8, [bool(mark) for mark in listed("always_modified", always_modified)])
                if len(marks) != len(rows):
                    raise InvalidArgumentError(f"`always_modified` has {len(marks)} items for {len(rows)} values")
            data = b"".join(rows)
            given = make(raw.pf_host_values, type_name=type, size=size, count=len(rows), always_modified=marks)
            given.values, given.archetype = (c.cast(c.c_char_p(part), c.c_void_p) for part in (data, base))
            with self._lock:
                index = number(raw.pf_reinstancer_add_values, self, given)
                self._value_types[index] = type
        return index

    @overload
    def define(self, name: str, fields: Iterable[Field], /) -> None: ...
    @overload
    def define(self, *definitions: Definition) -> None: ...
    def define(self, *arguments: DefineArgument) -> None:
        """Sets new definitions, given as to `TypeRegistry.define`."""
        definitions = to_raw(self.definitions()[1]._pointer, gather(arguments))
        with self._lock:
            raw.pf_reinstancer_define(self, definitions, len(definitions))

    def run(self, *, dry_run: bool = False) -> list[Entry]:
        """Changes the registry and re-instances every value, all or none."""
        with self._lock:
            return reported(raw.pf_reinstancer_run, self, flag(dry_run, raw.PF_REINSTANCER_DRY_RUN))

    def values(self, index: int) -> list[dict[str, Any]]:
        """After the run, the structs that `add_values` took, with their new fields."""
        if index not in self._value_types:
            raise NotFoundError(f"no values were added as {index!r}")
        old, new = self.definitions()
        name = list(new)[list(old).index(self._value_types[index])]
        schema = Schema(new._pointer)
        unpacker = Unpacker(schema, self._referenced.get)
        with self._lock, self._pointer:
            rows = items(raw.pf_reinstancer_values, self, index, item=c.c_uint8 * schema.size(name))
            return [unpacker.unpack(name, bytes(row)) for row in rows]

    def definitions(self) -> tuple[TypeRegistry, TypeRegistry]:
        """Copies of the registry before the change, and with the definitions set so far."""
        old, new = c.POINTER(raw.pf_types)(), c.POINTER(raw.pf_types)()
        with self._lock:
            raw.pf_reinstancer_definitions(self, old, new)
        return TypeRegistry._adopt(own(old)), TypeRegistry._adopt(own(new))

    def _remember(self, target: Handle) -> int:
        self._referenced[target.handle] = target
        return target.handle

    def _describe(self) -> str:
        return self.stage.name
