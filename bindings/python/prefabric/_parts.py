"""The parts of a document, as its readers get them and its builder takes them. Parts name each other by index."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ._raw import Interpolation, LightKind, Projection, Property
from ._values import Transform

_IDENTITY = Transform()


@dataclass(frozen=True)
class Node:
    """A node, which may be the child of several.

    `light_id` is what channels call its light, and `uid` an identifier that the source keeps between exports.
    """

    name: str = ""
    _: KW_ONLY
    transform: Transform = _IDENTITY
    visible: bool = True
    children: Sequence[int] = ()
    mesh: int | None = None
    weights: Sequence[float] = ()
    skin: int | None = None
    camera: int | None = None
    light: int | None = None
    light_id: int | None = None
    uid: str = ""
    extras: Any = None


@dataclass(frozen=True)
class Scene:
    name: str = ""
    _: KW_ONLY
    roots: Sequence[int] = ()
    is_default: bool = False
    extras: Any = None


@dataclass(frozen=True)
class Skin:
    """`inverse_bind_matrices` has a row of 16 floats for each joint; None stands for identities."""

    name: str = ""
    _: KW_ONLY
    joints: Sequence[int] = ()
    inverse_bind_matrices: "Sequence[Sequence[float]] | memoryview[float] | None" = None
    skeleton: int | None = None
    extras: Any = None


@dataclass(frozen=True)
class Camera:
    """It looks along its node's -Z. A zero `aspect_ratio` is the viewport's, and a zero `z_far` has no far plane."""

    name: str = ""
    _: KW_ONLY
    projection: Projection = Projection.PERSPECTIVE
    y_fov: float = 0.8
    aspect_ratio: float = 0.0
    x_mag: float = 0.0
    y_mag: float = 0.0
    z_near: float = 0.1
    z_far: float = 0.0
    extras: Any = None


@dataclass(frozen=True)
class Material:
    """What a simple renderer needs of a material. `alpha_cutoff` is zero unless it is masked."""

    name: str
    base_color: Sequence[float]
    base_color_image: int | None
    metallic: float
    roughness: float
    emissive: Sequence[float]
    alpha_cutoff: float
    blended: bool
    double_sided: bool


@dataclass(frozen=True)
class Light:
    """It shines along its node's -Z. A zero `range` has no cut-off."""

    name: str = ""
    _: KW_ONLY
    kind: LightKind = LightKind.POINT
    color: Sequence[float] = (1.0, 1.0, 1.0)
    intensity: float = 1.0
    range: float = 0.0
    inner_cone_angle: float = 0.0
    outer_cone_angle: float = math.pi / 4
    extras: Any = None


@dataclass(frozen=True)
class Channel:
    """The keys of one property of one target. `values` has the floats of all keys, one key after another.

    `pointer` is the JSON pointer of a Property.OTHER.
    """

    property: Property
    target: int
    times: Sequence[float]
    values: Sequence[float]
    _: KW_ONLY
    interpolation: Interpolation = Interpolation.LINEAR
    first_weight: int = 0
    pointer: str = ""


@dataclass(frozen=True)
class Animation:
    name: str = ""
    _: KW_ONLY
    channels: Sequence[Channel] = ()
    extras: Any = None

    @property
    def duration(self) -> float:
        """The time of its last key, in seconds."""
        return max((channel.times[-1] for channel in self.channels), default=0.0)


@dataclass(frozen=True)
class Image:
    """`uri` is as the model wrote it, unchecked, if the image is in a file of its own. See `Document.read_image`."""

    name: str
    uri: str
    mime_type: str
    extras: Any


CAMERA_NUMBERS = ("y_fov", "aspect_ratio", "x_mag", "y_mag", "z_near", "z_far")
LIGHT_NUMBERS = ("intensity", "range", "inner_cone_angle", "outer_cone_angle")
NODE_INDICES = ("mesh", "skin", "camera", "light", "light_id")
