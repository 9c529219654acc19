"""What an editor's inspector asks about a value."""

from typing import Any, NamedTuple

from . import _raw as raw
from ._handle import Handle
from ._raw import Attribute, Layer
from ._results import output, text
from ._values import Link, to_link


class Provenance(NamedTuple):
    """The strongest layer that sets a value, whether it is an override, and the outermost prefab that sets it."""

    layer: Layer
    is_override: bool
    prefab: Link | None


def provenance(thing: Handle, attribute: Attribute, path: str | None) -> Provenance:
    found = output(raw.pf_handle_provenance, thing.collection, thing.handle, attribute, path)
    return Provenance(Layer(found.layer), bool(found.flags & raw.PF_PROVENANCE_OVERRIDE), to_link(found.prefab))


def inherited(thing: Handle, attribute: Attribute, path: str | None, kind: str) -> Any:
    json = text(raw.pf_handle_inherited_json, thing.collection, thing.handle, attribute, path)
    return thing.collection._decoder().value(kind, json)
