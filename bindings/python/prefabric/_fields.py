"""Fields by path."""

from __future__ import annotations

import ctypes as c
from typing import TYPE_CHECKING, Any
from uuid import UUID

from . import _inspect
from . import _raw as raw
from ._bytes import pack_inline
from ._convert import OMITTED, converter
from ._errors import NotFoundError, WrongTypeError
from ._handle import Handle
from ._inspect import Provenance
from ._json import typed
from ._raw import Attribute
from ._report import Entry, apply_target, produced, reported
from ._results import exposed, from_uuid, items, number, optional_uuid, output, text
from ._schema import INLINE, element_of
from ._transaction import one_step
from ._values import Typed

if TYPE_CHECKING:
    from ._prefab import Prefab


class Fields(Handle):
    """The values of a component or an object, by path. What you read is a copy."""

    __slots__ = ()

    def __getitem__(self, path: str) -> Any:
        collection, kind = self._collection, self.kind(path)
        if kind == "string":
            return text(raw.pf_field_get_text, collection, self._handle, path)
        if kind == "ref":
            target = c.c_uint64()
            raw.pf_field_get(collection, self._handle, path, kind, c.byref(target), c.sizeof(target))
            return collection.find_handle(target.value)
        return collection._decoder().value(kind, text(raw.pf_field_get_json, collection, self._handle, path))

    def __setitem__(self, path: str, value: Any) -> None:
        """Records the value, even if it equals the inherited one. A dict sets just the fields that it names.

        A list replaces every element, so the prefab's no longer reach it. That goes for `+=` too: use `append`.
        """
        collection = self._collection
        try:
            kind = self.kind(path)
        except NotFoundError as missing:
            # Only a new bag entry can be set without being there.
            try:
                kind, value = "any", typed(value)
            except WrongTypeError as error:
                raise missing from error
        if kind == "string" and isinstance(value, str):
            raw.pf_field_set_text(collection, self._handle, path, value)
        elif kind in INLINE and not isinstance(value, Typed) and not (kind == "ref" and isinstance(value, UUID)):
            # Bytes also reach a transient field, which JSON does not.
            data = pack_inline(kind, path, value, collection._handle_of)
            raw.pf_field_set(collection, self._handle, path, kind, data, len(data))
        else:
            raw.pf_field_set_json(collection, self._handle, path, collection._encoder().text(kind, value))

    def __delitem__(self, path: str) -> None:
        """Removes the element or bag entry that the path ends at."""
        raw.pf_field_remove(self._collection, self._handle, path)

    def __contains__(self, path: str) -> bool:
        try:
            self.kind(path)
        except NotFoundError:
            return False
        return True

    def keys(self, path: str = "") -> list[str]:
        """The names of its fields, or of the fields or bag entries at a path. So `dict(component)` copies it."""
        kind = self.kind(path)
        if kind != "bag":
            return list(self._collection._schema().layout(kind).slots)
        entries = range(self.count(path))
        return [text(raw.pf_field_entry_name, self._collection, self._handle, path, index) for index in entries]

    def kind(self, path: str) -> str:
        """The kind at a path. For an instanced struct it is the type that it holds, or "any" if none."""
        return text(raw.pf_field_kind, self._collection, self._handle, path)

    def count(self, path: str) -> int:
        """The number of elements in an array or list, or of entries in a bag."""
        return number(raw.pf_field_count, self._collection, self._handle, path)

    def insert(self, path: str, index: int, value: Any = OMITTED) -> None:
        """Inserts a value, or else a default element, into an array or list, before the one at `index`."""
        collection, element = self._collection, element_of(self.kind(path))
        if value is OMITTED or element is None:
            raw.pf_field_insert(collection, self._handle, path, index)
            return
        json = collection._encoder().text(element, value)
        collection._check_fits(f"array<{element}>", [value])
        index = converter("index", c.c_size_t)(index)
        one_step(
            collection._project.cache,
            (raw.pf_field_insert, collection, self._handle, path, index),
            (raw.pf_field_set_json, collection, self._handle, f"{path}[{index}]", json),
        )

    def append(self, path: str, value: Any) -> None:
        """Adds an element at the end of an array or list. In a list, the others go on following the prefab."""
        self.insert(path, self.count(path), value)

    def move(self, path: str, source: int, target: int) -> None:
        """Moves an element of an array or list, so that it ends up at index `target`."""
        raw.pf_field_move(self._collection, self._handle, path, source, target)

    def array(self, path: str) -> memoryview:
        """A copy of an array or list as C values, for NumPy."""
        kind = self.kind(path)
        element = element_of(kind) or kind
        item = self._collection._schema().ctype(element)
        return exposed(items(raw.pf_field_get_array, self._collection, self._handle, path, element, item=item))

    def find_prefab(self, path: str) -> Prefab | None:
        """The prefab that a field of kind prefab names, loaded if need be; None if it is null or missing."""
        self.kind(path)
        try:
            found = produced(raw.pf_field_find_prefab, self._collection, self._handle, path)
        except NotFoundError:
            return None
        return self._collection._project.prefab(*found)

    def apply(self, path: str | None = None, *, to: Prefab = OMITTED) -> list[Entry]:
        """Moves the overrides of its fields, or of those at `path`, into its instance's prefab or down `to` another."""
        target = apply_target(to)
        return reported(raw.pf_override_apply, self._collection, from_uuid(self.id), Attribute.FIELD, path, target)

    def revert(self, path: str | None = None) -> None:
        """Deletes the overrides of its fields, or of those at `path`."""
        raw.pf_override_revert(self._collection, from_uuid(self.id), Attribute.FIELD, path)

    def provenance(self, path: str = "") -> Provenance:
        """Which layer supplies the value at a path."""
        return _inspect.provenance(self, Attribute.FIELD, path)

    def inherited(self, path: str = "") -> Any:
        """The value that `revert` would leave at a path."""
        return _inspect.inherited(self, Attribute.FIELD, path, self.kind(path))

    def reference(self, path: str) -> UUID | None:
        """The UUID that a reference names, also if that is in another scene or gone, so that it reads as None."""
        return optional_uuid(output(raw.pf_field_reference, self._collection, self._handle, path))
