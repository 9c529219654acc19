"""Small immutable values that several parts of the API share."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple
from uuid import UUID

from . import _raw as raw
from ._convert import boolean, expect, make
from ._results import from_uuid, optional_uuid, to_uuid


class Transform(NamedTuple):
    """A transform relative to the parent. The rotation is a quaternion: x, y, z, w."""

    translation: tuple[float, ...] = (0.0, 0.0, 0.0)
    rotation: tuple[float, ...] = (0.0, 0.0, 0.0, 1.0)
    scale: tuple[float, ...] = (1.0, 1.0, 1.0)


class Link(NamedTuple):
    """Where a thing comes from: its UUID in a prefab (None for a placeholder), and that prefab's UUID."""

    object_id: UUID | None
    resource_id: UUID


class Asset(NamedTuple):
    """Names a mesh, skin or clip (`item`) of a model (`source`)."""

    source: UUID
    item: UUID


class Typed(NamedTuple):
    """A value with its kind: what a field of kind `any`, or an entry of a bag, holds."""

    kind: str
    value: Any


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Caps on what input may make the library do. Zero takes the default."""

    file_bytes: int = 0
    json_depth: int = 0
    objects: int = 0
    prefab_nesting: int = 0
    bytes: int = 0


def to_transform(value: raw.pf_transform) -> Transform:
    return Transform(tuple(value.translation), tuple(value.rotation), tuple(value.scale))


def from_transform(value: Transform) -> raw.pf_transform:
    expect("transform", value, Transform)
    return make(raw.pf_transform, **value._asdict())


def to_link(value: raw.pf_link) -> Link | None:
    resource = optional_uuid(value.resource_id)
    return None if resource is None else Link(optional_uuid(value.object_id), resource)


def from_link(value: Link | None) -> raw.pf_link:
    object_id, resource_id = value or (None, None)
    return raw.pf_link(from_uuid(object_id), from_uuid(resource_id))


def to_asset(value: raw.pf_asset) -> Asset:
    return Asset(to_uuid(value.source), to_uuid(value.item))


def from_asset(value: Asset) -> raw.pf_asset:
    expect("asset", value, Asset)
    return raw.pf_asset(from_uuid(value.source), from_uuid(value.item))


def from_limits(limits: Limits | None) -> raw.pf_limits:
    if limits is None:
        return make(raw.pf_limits)
    expect("limits", limits, Limits)
    return make(raw.pf_limits, **asdict(limits))


def save_flags(binary: bool | None) -> int:
    if binary is None:
        return 0
    return raw.PF_SAVE_BINARY if boolean("binary", binary) else raw.PF_SAVE_TEXT
