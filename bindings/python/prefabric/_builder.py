"""Building a document from a format that you read yourself."""

import ctypes as c
from typing import Any

from . import _raw as raw
from ._convert import array, boolean, expect, floats, indices, listed, make
from ._convert import text as utf8
from ._document import Document
from ._errors import InvalidArgumentError, wrong_type
from ._interrupts import Later, call_all
from ._mesh import Mesh, from_extras
from ._parts import CAMERA_NUMBERS, LIGHT_NUMBERS, NODE_INDICES, Animation, Camera, Channel, Light, Node, Scene, Skin
from ._pointer import Resource
from ._raw import Part
from ._results import created, index_or_none, number
from ._values import Limits, from_limits, from_transform


class DocumentBuilder(Resource):
    """Collects the parts of a document, in any order: a part may name one that is added later."""

    def __init__(self, *, extras: Any = None) -> None:
        self._pointer = created(raw.pf_document_builder_create)
        raw.pf_document_builder_set_text(self, Part.DOCUMENT, 0, raw.PF_TEXT_EXTRAS, from_extras(extras))

    def add(self, part: Node | Scene | Mesh | Skin | Camera | Light | Animation) -> int:
        """Copies a part in, and returns its index among those of its class."""
        if isinstance(part, Mesh):
            return number(raw.pf_document_builder_add_mesh, self, part)
        for sort, (list_name, function, convert) in _ADDERS.items():
            if isinstance(part, sort):
                texts = {raw.PF_TEXT_EXTRAS: from_extras(part.extras)}
                if isinstance(part, Node):
                    expect("uid", part.uid, str)
                    utf8("uid", part.uid)
                    texts[raw.PF_TEXT_UID] = part.uid
                index = c.c_uint32()
                set_text = (raw.pf_document_builder_set_text, self, list_name, Later(index))
                call_all((function, self, part.name, *convert(part), index), *[set_text + one for one in texts.items()])
                return index.value
        raise wrong_type("part", "a Node, Scene, Mesh, Skin, Camera, Light or Animation", part)

    def build(self, *, limits: Limits | None = None) -> Document:
        """Checks the parts and makes a document of them. The builder can go on."""
        return Document(created(raw.pf_document_builder_build, self, from_limits(limits)), [])


def _node(node: Node) -> list[Any]:
    children, weights = indices("children", node.children), floats("weights", node.weights)
    made = make(
        raw.pf_node,
        visible=boolean("visible", node.visible),
        transform=from_transform(node.transform),
        children=children,
        child_count=len(children),
        weights=weights,
        weight_count=len(weights),
        **{name: index_or_none(getattr(node, name)) for name in NODE_INDICES},
    )
    return [made]


def _scene(scene: Scene) -> list[Any]:
    roots = indices("roots", scene.roots)
    return [make(raw.pf_scene, is_default=boolean("is_default", scene.is_default), roots=roots, root_count=len(roots))]


def _skin(skin: Skin) -> list[Any]:
    joints = indices("joints", skin.joints)
    made = make(raw.pf_skin, skeleton=index_or_none(skin.skeleton), joints=joints, joint_count=len(joints))
    if skin.inverse_bind_matrices is not None:
        rows = listed("inverse_bind_matrices", skin.inverse_bind_matrices)
        if len(rows) != len(joints):
            raise InvalidArgumentError(f"the skin has {len(rows)} matrices for {len(joints)} joints")
        made.inverse_bind_matrices = array(raw.pf_matrix, [make(raw.pf_matrix, m=row) for row in rows])
    return [made]


def _camera(camera: Camera) -> list[Any]:
    numbers = {name: getattr(camera, name) for name in CAMERA_NUMBERS}
    return [make(raw.pf_camera, projection=camera.projection, **numbers)]


def _light(light: Light) -> list[Any]:
    numbers = {name: getattr(light, name) for name in LIGHT_NUMBERS}
    return [make(raw.pf_light, kind=light.kind, color=light.color, **numbers)]


def _animation(animation: Animation) -> list[Any]:
    channels = array(raw.pf_channel, [_channel(channel) for channel in listed("channels", animation.channels)])
    return [channels, len(channels)]


def _channel(channel: Channel) -> raw.pf_channel:
    expect("channel", channel, Channel)
    times, values = floats("times", channel.times), floats("values", channel.values)
    return make(
        raw.pf_channel,
        property=channel.property,
        target=channel.target,
        first_weight=channel.first_weight,
        interpolation=channel.interpolation,
        times=times,
        key_count=len(times),
        values=values,
        float_count=len(values),
        pointer=channel.pointer or None,
    )


# For each class of part: its list, the function that adds it, and what makes that function's arguments.
_ADDERS: dict[Any, tuple[Part, Any, Any]] = {
    Node: (Part.NODE, raw.pf_document_builder_add_node, _node),
    Scene: (Part.SCENE, raw.pf_document_builder_add_scene, _scene),
    Skin: (Part.SKIN, raw.pf_document_builder_add_skin, _skin),
    Camera: (Part.CAMERA, raw.pf_document_builder_add_camera, _camera),
    Light: (Part.LIGHT, raw.pf_document_builder_add_light, _light),
    Animation: (Part.ANIMATION, raw.pf_document_builder_add_animation, _animation),
}
