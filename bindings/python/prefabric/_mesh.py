"""Meshes and their geometry."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from . import _raw as raw
from ._convert import floats
from ._errors import InvalidArgumentError, NotFoundError
from ._pointer import Pointer, Resource
from ._results import created, index_or_none, items, optional_index, output, table, text


class Stream(NamedTuple):
    """One attribute of vertices or GPU instances, such as "POSITION", or a morph target's displacements of it."""

    name: str
    components: int
    element_count: int
    morph_target: int | None


class Primitive(NamedTuple):
    """A part of a mesh with one material. `topology` is as in glTF: 4 is triangles."""

    topology: int
    material: int | None
    vertex_count: int
    index_count: int
    streams: list[Stream]


def to_stream(stream: raw.pf_stream) -> Stream:
    return Stream(stream.name.decode(), stream.components, stream.element_count, optional_index(stream.morph_target))


def find_stream(streams: list[Stream], name: str, morph_target: int | None = None) -> Stream:
    for stream in streams:
        if (stream.name, stream.morph_target) == (name, morph_target):
            return stream
    target = "" if morph_target is None else f" in morph target {morph_target}"
    raise NotFoundError(f"there is no stream {name!r}{target}")


def from_extras(extras: Any) -> str:
    try:
        return "" if extras is None else json.dumps(extras, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidArgumentError(f"`extras` is not JSON: {error}") from None


def to_extras(extras: str) -> Any:
    return json.loads(extras) if extras else None


class Mesh(Resource):
    """A reference to a mesh. One that you make, for a DocumentBuilder, has no geometry: name yours with `handle`."""

    def __init__(self, name: str = "", *, weights: Iterable[float] = (), extras: Any = None) -> None:
        defaults = floats("weights", weights)
        self._pointer = created(raw.pf_mesh_create, name, from_extras(extras) or None, defaults, len(defaults))

    @classmethod
    def _adopt(cls, pointer: Pointer) -> Mesh:
        mesh = cls.__new__(cls)
        mesh._pointer = pointer
        return mesh

    @property
    def name(self) -> str:
        return text(raw.pf_mesh_text, self, raw.PF_TEXT_NAME)

    @property
    def extras(self) -> Any:
        return to_extras(text(raw.pf_mesh_text, self, raw.PF_TEXT_EXTRAS))

    @property
    def handle(self) -> int:
        """A number of yours, such as the ID of the uploaded geometry. Every user of the mesh sees it."""
        return int(output(raw.pf_mesh_describe, self).handle)

    @handle.setter
    def handle(self, handle: int) -> None:
        raw.pf_mesh_set_handle(self, handle)

    @property
    def weights(self) -> list[float]:
        """The default weight of each morph target."""
        with self._pointer:
            info = output(raw.pf_mesh_describe, self)
            return list(info.weights[: info.morph_target_count])

    @property
    def bounds(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """The least and the greatest corner of the box around its vertices, before morphing and skinning."""
        box = output(raw.pf_mesh_bounds, self)
        return tuple(box.least), tuple(box.most)

    @property
    def primitives(self) -> list[Primitive]:
        return [self._primitive(index) for index in range(output(raw.pf_mesh_describe, self).primitive_count)]

    def _primitive(self, index: int) -> Primitive:
        with self._pointer:
            found = output(raw.pf_mesh_primitive, self, index)
            streams = [to_stream(output(raw.pf_mesh_stream, self, index, at)) for at in range(found.stream_count)]
        return Primitive(found.topology, optional_index(found.material), found.vertex_count, found.index_count, streams)

    def read_stream(self, name: str, primitive: int = 0, *, morph_target: int | None = None) -> memoryview[float]:
        """Decodes a stream into a row of floats for each vertex."""
        stream = find_stream(self._primitive(primitive).streams, name, morph_target)
        count = stream.element_count * stream.components
        decoded = items(raw.pf_mesh_read_stream, self, primitive, name, index_or_none(morph_target), expected=count)
        return table(decoded, "f", stream.components)

    def read_indices(self, primitive: int = 0) -> memoryview[int]:
        """Decodes the indices. There are none if the vertices are drawn in order."""
        count = output(raw.pf_mesh_primitive, self, primitive).index_count
        return table(items(raw.pf_mesh_read_indices, self, primitive, expected=count), "I")

    def _describe(self) -> str:
        return f"{self.name!r}, {len(self.primitives)} primitives"
