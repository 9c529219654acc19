"""Components, and their fields by path."""

from __future__ import annotations

import ctypes as c
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from . import _inspect
from . import _raw as raw
from ._bytes import Packer, pack_inline
from ._convert import OMITTED, converter
from ._errors import NotFoundError, WrongTypeError
from ._handle import Handle
from ._inspect import Provenance
from ._json import typed
from ._raw import Attribute
from ._report import Entry, apply_target, produced, reported
from ._results import exposed, from_uuid, items, number, table, text
from ._schema import INLINE, element_of
from ._transaction import one_step
from ._values import Typed

if TYPE_CHECKING:
    from ._object import Object
    from ._prefab import Prefab


class Component(Handle):
    """A value of a registered type on an object.

    Index it with a path, such as "hp", "wheels[2].radius" or 'props["max speed"]'. What you read is a copy.
    """

    __slots__ = ()

    @property
    def type(self) -> str:
        return text(raw.pf_component_type, self._collection, self._handle)

    @property
    def object(self) -> Object:
        return self._collection._object(number(raw.pf_component_object, self._collection, self._handle))

    def destroy(self) -> None:
        """Removes it. For a member of an instance, this is an override."""
        raw.pf_component_destroy(self._collection, self._handle)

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
        elif kind in INLINE and not isinstance(value, Typed):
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

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def keys(self, path: str = "") -> list[str]:
        """The names of its fields, or of the fields or bag entries at a path. So `dict(component)` copies it."""
        kind = self.kind(path)
        if kind != "bag":
            return list(self._collection._schema().layout(kind).slots)
        entries = range(self.count(path))
        return [text(raw.pf_field_entry_name, self._collection, self._handle, path, index) for index in entries]

    def update(self, fields: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        """Sets several fields in one edit, all or none."""
        self[""] = {**(fields or {}), **more}

    def set_runtime(self, fields: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        """As `update`, but a runtime write: it records nothing, and is not saved unless it is captured."""
        collection, name, schema = self._collection, self.type, self._collection._schema()
        current = c.create_string_buffer(schema.size(name))
        raw.pf_component_get(collection, self._handle, name, current, len(current))
        with Packer(schema, collection._handle_of) as packer:
            data = packer.pack(name, {**(fields or {}), **more}, bytes(current))
            raw.pf_component_set_runtime(collection, self._handle, name, data, len(data))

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

    def joint_matrices(self) -> memoryview[float]:
        """For a "pf.Pose" or "pf.Skin": a row of 16 floats for each joint, which takes vertices to the world."""
        return table(items(raw.pf_component_joint_matrices, self._collection, self._handle), "f", 16)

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

    def _label(self) -> str:
        return f"{self.type} on {self.object.name!r}"
