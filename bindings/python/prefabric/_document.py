"""Imported models."""

from __future__ import annotations

import ctypes as c
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from . import _raw as raw
from ._collection import Collection
from ._convert import Bytes, Path, copy_bytes, expect, make, path_text
from ._mesh import Mesh, Stream, find_stream, to_extras, to_stream
from ._object import Object
from ._parts import (
    CAMERA_NUMBERS,
    LIGHT_NUMBERS,
    NODE_INDICES,
    Animation,
    Camera,
    Channel,
    Image,
    Light,
    Material,
    Node,
    Scene,
    Skin,
)
from ._pointer import Pointer, Resource
from ._raw import Interpolation, LightKind, Part, Projection, Property
from ._report import Entry, produced
from ._results import created, flag, index_or_none, items, number, optional_index, output, table, text
from ._values import Limits, from_limits, to_transform

T = TypeVar("T")


class Document(Resource):
    """A model from glTF 2.0 or from a DocumentBuilder. It never changes, and each list of parts is copied out once."""

    report: list[Entry]
    """The warnings from loading it."""

    def __init__(self, pointer: Pointer, report: list[Entry]) -> None:
        self._pointer, self.report = pointer, report

    @classmethod
    def load(cls, path: Path, *, limits: Limits | None = None, allow_outside_folder: bool = False) -> Document:
        """Loads a .gltf or .glb file. The files that it names must be in its folder, unless you allow others."""
        return cls(*produced(raw.pf_document_load, path_text(path), _options(None, limits, allow_outside_folder)))

    @classmethod
    def from_bytes(
        cls,
        data: Bytes,
        *,
        folder: Path | None = None,
        limits: Limits | None = None,
        allow_outside_folder: bool = False,
    ) -> Document:
        """As `load`. The files that it names are looked for in `folder`."""
        data = copy_bytes(data)
        options = _options(folder, limits, allow_outside_folder)
        return cls(*produced(raw.pf_document_load_memory, data, len(data), options))

    def instantiate(self, collection: Collection, parent: Object | None = None, *, scene: int | None = None) -> Object:
        """Makes plain objects of one of its scenes, or of the default one, below a new root."""
        expect("collection", collection, Collection)
        below = collection._handle_of(parent)
        return Object(collection, number(raw.pf_document_instantiate, self, index_or_none(scene), collection, below))

    def animate(self, animation: int, time: float, root: Object) -> None:
        """Plays a clip at `time` seconds onto the first instantiation at or below `root`, as runtime writes."""
        expect("root", root, Object)
        raw.pf_document_animate(self, animation, time, root.collection, root.handle)

    def sample(self, animation: int, channel: int, time: float) -> list[float]:
        """The value of one channel of a clip at `time` seconds."""
        return list(items(raw.pf_document_sample_channel, self, animation, channel, time))

    def read_image(self, image: int) -> bytes:
        """The bytes of an image, still encoded."""
        return bytes(items(raw.pf_document_read_image, self, image, item=c.c_char))

    def instance_streams(self, node: int) -> list[Stream]:
        """The attributes of a node's GPU instances, such as "TRANSLATION"."""
        with self._pointer:
            count = output(raw.pf_document_node, self, node).instance_stream_count
            return [to_stream(output(raw.pf_document_instance_stream, self, node, index)) for index in range(count)]

    def read_instance_stream(self, node: int, name: str) -> memoryview[float]:
        """Decodes one of `instance_streams` into a row of floats for each instance."""
        stream = find_stream(self.instance_streams(node), name)
        count = stream.element_count * stream.components
        decoded = items(raw.pf_document_read_instance_stream, self, node, name, expected=count)
        return table(decoded, "f", stream.components)

    def mesh(self, index: int) -> Mesh:
        """A new reference to one of its `mesh_count` meshes."""
        return Mesh._adopt(created(raw.pf_document_mesh, self, index))

    @property
    def mesh_count(self) -> int:
        return int(raw.pf_document_count(self, Part.MESH))

    @property
    def extras(self) -> Any:
        return to_extras(self._text(Part.DOCUMENT, 0, raw.PF_TEXT_EXTRAS))

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return self._each(Part.NODE, self._node)

    @cached_property
    def scenes(self) -> tuple[Scene, ...]:
        return self._each(Part.SCENE, self._scene)

    @cached_property
    def skins(self) -> tuple[Skin, ...]:
        return self._each(Part.SKIN, self._skin)

    @cached_property
    def cameras(self) -> tuple[Camera, ...]:
        return self._each(Part.CAMERA, self._camera)

    @cached_property
    def lights(self) -> tuple[Light, ...]:
        return self._each(Part.LIGHT, self._light)

    @cached_property
    def animations(self) -> tuple[Animation, ...]:
        return self._each(Part.ANIMATION, self._animation)

    @cached_property
    def images(self) -> tuple[Image, ...]:
        return self._each(Part.IMAGE, self._image)

    @cached_property
    def materials(self) -> tuple[dict[str, Any], ...]:
        """Each as its glTF object. So are `textures` and `samplers`."""
        return self._gltf_objects(Part.MATERIAL)

    @cached_property
    def textures(self) -> tuple[dict[str, Any], ...]:
        return self._gltf_objects(Part.TEXTURE)

    @cached_property
    def samplers(self) -> tuple[dict[str, Any], ...]:
        return self._gltf_objects(Part.SAMPLER)

    def _each(self, part: Part, read: Callable[[int], T]) -> tuple[T, ...]:
        # The structs that `read` gets point into the document.
        with self._pointer:
            return tuple(read(index) for index in range(raw.pf_document_count(self, part)))

    def _text(self, part: Part, index: int, kind: int) -> str:
        return text(raw.pf_document_text, self, part, index, kind)

    def material(self, index: int) -> Material:
        """The basics of one of `materials`, with glTF's defaults filled in."""
        found = output(raw.pf_document_material, self, index)
        return Material(
            name=self._text(Part.MATERIAL, index, raw.PF_TEXT_NAME),
            base_color=tuple(found.base_color),
            base_color_image=optional_index(found.base_color_image),
            metallic=found.metallic,
            roughness=found.roughness,
            emissive=tuple(found.emissive),
            alpha_cutoff=found.alpha_cutoff,
            blended=bool(found.flags & raw.PF_MATERIAL_BLENDED),
            double_sided=bool(found.flags & raw.PF_MATERIAL_DOUBLE_SIDED),
        )

    def _labels(self, part: Part, index: int) -> dict[str, Any]:
        extras = to_extras(self._text(part, index, raw.PF_TEXT_EXTRAS))
        return {"name": self._text(part, index, raw.PF_TEXT_NAME), "extras": extras}

    def _gltf_objects(self, part: Part) -> tuple[dict[str, Any], ...]:
        return self._each(part, lambda index: json.loads(self._text(part, index, raw.PF_TEXT_JSON)))

    def _node(self, index: int) -> Node:
        node = output(raw.pf_document_node, self, index)
        indices: dict[str, Any] = {name: optional_index(getattr(node, name)) for name in NODE_INDICES}
        return Node(
            transform=to_transform(node.transform),
            visible=bool(node.visible),
            children=tuple(node.children[: node.child_count]),
            weights=tuple(node.weights[: node.weight_count]),
            uid=self._text(Part.NODE, index, raw.PF_TEXT_UID),
            **indices,
            **self._labels(Part.NODE, index),
        )

    def _scene(self, index: int) -> Scene:
        scene = output(raw.pf_document_scene, self, index)
        roots = tuple(scene.roots[: scene.root_count])
        return Scene(roots=roots, is_default=bool(scene.is_default), **self._labels(Part.SCENE, index))

    def _skin(self, index: int) -> Skin:
        skin = output(raw.pf_document_skin, self, index)
        return Skin(
            joints=tuple(skin.joints[: skin.joint_count]),
            inverse_bind_matrices=_copy_floats(skin.inverse_bind_matrices, 16 * skin.joint_count, 16),
            skeleton=optional_index(skin.skeleton),
            **self._labels(Part.SKIN, index),
        )

    def _camera(self, index: int) -> Camera:
        camera = output(raw.pf_document_camera, self, index)
        numbers = {name: getattr(camera, name) for name in CAMERA_NUMBERS}
        return Camera(projection=Projection(camera.projection), **numbers, **self._labels(Part.CAMERA, index))

    def _light(self, index: int) -> Light:
        light = output(raw.pf_document_light, self, index)
        numbers = {name: getattr(light, name) for name in LIGHT_NUMBERS}
        return Light(kind=LightKind(light.kind), color=tuple(light.color), **numbers, **self._labels(Part.LIGHT, index))

    def _animation(self, index: int) -> Animation:
        count = output(raw.pf_document_animation, self, index).channel_count
        channels = tuple(_channel(output(raw.pf_document_channel, self, index, at)) for at in range(count))
        return Animation(channels=channels, **self._labels(Part.ANIMATION, index))

    def _image(self, index: int) -> Image:
        uri, mime_type = (self._text(Part.IMAGE, index, kind) for kind in (raw.PF_TEXT_URI, raw.PF_TEXT_MIME_TYPE))
        return Image(uri=uri, mime_type=mime_type, **self._labels(Part.IMAGE, index))

    def _describe(self) -> str:
        nodes, clips = (raw.pf_document_count(self, part) for part in (Part.NODE, Part.ANIMATION))
        return f"of {nodes} nodes, {self.mesh_count} meshes, {clips} animations"


def _options(folder: Path | None, limits: Limits | None, allow_outside_folder: bool) -> raw.pf_document_options:
    return make(
        raw.pf_document_options,
        flags=flag(allow_outside_folder, raw.PF_DOCUMENT_ALLOW_OUTSIDE_FOLDER),
        folder=None if folder is None else path_text(folder),
        limits=c.pointer(from_limits(limits)),
    )


def _copy_floats(start: Any, count: int, *row: int) -> memoryview[float]:
    return table(c.string_at(start, 4 * count) if count else b"", "f", *row)


def _channel(channel: raw.pf_channel) -> Channel:
    return Channel(
        Property(channel.property),
        channel.target,
        _copy_floats(channel.times, channel.key_count),
        _copy_floats(channel.values, channel.float_count),
        interpolation=Interpolation(channel.interpolation),
        first_weight=channel.first_weight,
        pointer=channel.pointer.decode(),
    )
