"""The registry of structs and enums."""

from collections.abc import Iterable, Iterator
from typing import overload

from . import _raw as raw
from ._convert import Bytes, Path, copy_bytes, path_text
from ._converters import Converter, callback, forget, no_callback, register
from ._definitions import DefineArgument, Definition, Field, gather, read_back, to_raw
from ._pointer import Pointer, Resource
from ._report import Entry, reported
from ._results import buffer_bytes, created, output
from ._values import Limits, from_limits


class TypeRegistry(Resource):
    """Your types, and the library's own, whose names start with "pf.". Iterating gives the names."""

    def __init__(self) -> None:
        self._pointer = created(raw.pf_types_create)

    @classmethod
    def _adopt(cls, pointer: Pointer) -> "TypeRegistry":
        types = cls.__new__(cls)
        types._pointer = pointer
        return types

    @overload
    def define(self, name: str, fields: Iterable[Field], /) -> None: ...
    @overload
    def define(self, *definitions: Definition) -> None: ...
    def define(self, *arguments: DefineArgument) -> None:
        """Registers new types, all or none. They may use each other in any order."""
        definitions = to_raw(self._pointer, gather(arguments))
        raw.pf_types_define(self, definitions, len(definitions))

    @overload
    def redefine(self, name: str, fields: Iterable[Field], /) -> list[Entry]: ...
    @overload
    def redefine(self, *definitions: Definition) -> list[Entry]: ...
    def redefine(self, *arguments: DefineArgument) -> list[Entry]:
        """As `define`, but it may also change registered types. The report says what became of their values."""
        definitions = to_raw(self._pointer, gather(arguments))
        return reported(raw.pf_types_redefine, self, definitions, len(definitions))

    def set_converter(self, name: str, convert: Converter | None) -> None:
        """Supplies the function that conversions name as their `callback`, or with None withdraws it.

        It takes and returns a value as `json` would, and must not call the library. If it raises, that is logged, and
        the old value is kept as an orphan.
        """
        token = 0 if convert is None else register(convert)
        raw.pf_types_set_converter(self, name, callback if token else no_callback, token)
        tokens = vars(self).setdefault("_converter_tokens", {})
        forget(tokens.get(name, 0))
        tokens[name] = token

    def save(self, path: Path) -> None:
        """Writes your types, with their versions and renames, to a types file."""
        raw.pf_types_save(self, path_text(path))

    def to_bytes(self) -> bytes:
        return buffer_bytes(created(raw.pf_types_save_memory, self))

    def load(self, path: Path, *, limits: Limits | None = None) -> list[Entry]:
        """Adds the types of a types file, which `PrefabCache.reload` follows from now on."""
        return reported(raw.pf_types_load, self, path_text(path), from_limits(limits))

    def load_bytes(self, data: Bytes, *, limits: Limits | None = None) -> list[Entry]:
        data = copy_bytes(data)
        return reported(raw.pf_types_load_memory, self, data, len(data), from_limits(limits))

    def __getitem__(self, name: str) -> Definition:
        """The definition, with its real version, offsets and defaults."""
        return read_back(self._pointer, name)

    def __iter__(self) -> Iterator[str]:
        with self._pointer:
            return iter([output(raw.pf_types_at, self, index).name.decode() for index in range(len(self))])

    def __len__(self) -> int:
        return int(raw.pf_types_count(self))

    def _describe(self) -> str:
        return repr([name for name in self if not name.startswith("pf.")])
