"""Python values to the library's JSON and back. The library judges whether a value fits its kind."""

import enum
import json
import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any
from uuid import UUID

from ._convert import expect, integer, listed, plain, text
from ._errors import WrongTypeError, wrong_type
from ._handle import Handle
from ._schema import INLINE, VECTORS, Schema, check_depth, element_of, is_shared
from ._values import Asset, Typed

_BAG_KINDS = ((bool, "bool"), (Integral, "i64"), (Real, "f64"), (str, "string"), (UUID, "uuid"), (Handle, "ref"))


def typed(value: Any) -> Typed:
    """A new bag entry. A plain value takes the widest kind of its sort."""
    if isinstance(value, Typed):
        return value
    for sort, kind in _BAG_KINDS:
        if isinstance(value, sort):
            return Typed(kind, value)
    raise WrongTypeError(f"a {type(value).__name__} has no one kind; give the bag entry as Typed(kind, value)")


def prefab_id(value: Any) -> UUID:
    """The UUID of a Prefab, or that UUID itself."""
    found = value if isinstance(value, UUID | Handle) else getattr(value, "id", None)
    if not isinstance(found, UUID):
        raise wrong_type("value", "a Prefab, a UUID or None", value)
    return found


def _is_named(kind: str) -> bool:
    return kind not in INLINE and not is_shared(kind) and element_of(kind) is None


class Encoder:
    """`reference` gives the UUID that a Handle is written as, or None for null."""

    def __init__(self, schema: Schema, reference: Callable[[Handle], UUID | None] = lambda target: target.id) -> None:
        self._schema = schema
        self._reference = reference

    def text(self, kind: str, value: Any) -> str:
        return json.dumps(self._encode(kind, value, 0), ensure_ascii=False)

    def _encode(self, kind: str, value: Any, depth: int) -> Any:
        check_depth(depth)
        expect("kind", kind, str)
        if value is None:
            return None
        if isinstance(value, Typed):
            return {"$kind": value.kind, "value": self._encode(value.kind, value.value, depth + 1)}
        if kind == "prefab":
            return {"prefab": str(prefab_id(value))}
        if isinstance(value, Handle):
            target = self._reference(value)
            return target and {"$ref": str(target)}
        if kind == "ref" and isinstance(value, UUID):
            return {"$ref": str(value)}
        if isinstance(value, Asset):
            return {"source": str(value.source), "item": str(value.item)}
        if isinstance(value, Mapping):
            return self._encode_mapping(kind, value, depth)
        if isinstance(value, enum.Enum):
            return value.name if _is_named(kind) else self._encode(kind, value.value, depth + 1)
        if hasattr(value, "tolist"):
            return self._encode(kind, plain(value), depth + 1)
        if isinstance(value, Iterable) and not isinstance(value, str):
            element = element_of(kind) or "f32"
            return [self._encode(element, item, depth + 1) for item in listed("value", value)]
        return _encode_scalar(value)

    def _encode_mapping(self, kind: str, value: Mapping[Any, Any], depth: int) -> dict[str, Any]:
        if kind != "bag" and not _is_named(kind):
            raise WrongTypeError(f"a dict does not fit {kind}" + ("; use Typed(type, dict)" if kind == "any" else ""))
        slots = {} if kind == "bag" else self._schema.layout(kind).slots
        encoded = {}
        for name, item in value.items():
            expect("key", name, str)
            key = "$" + name if name.startswith("$") else name
            if kind == "bag":
                encoded[key] = self._encode("any", typed(item), depth + 1)
            else:
                # The library refuses an unknown field, and says where it is.
                encoded[key] = self._encode(slots[name].kind, item, depth + 1) if name in slots else None
        return encoded


def _encode_scalar(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        text("value", value)
        return value
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, Integral):
        return integer(-(2**63), 2**64 - 1, "value", value)
    if isinstance(value, Real):
        number = float(value)
        return number if math.isfinite(number) else {"$float": str(number)}
    raise WrongTypeError(f"no field can hold a {type(value).__name__}")


class Decoder:
    """`reference` gives what a reference to this UUID reads as."""

    def __init__(self, schema: Schema, reference: Callable[[UUID], Any] = lambda target: target) -> None:
        self._schema = schema
        self._reference = reference

    def value(self, kind: str, text: str) -> Any:
        return self._decode(kind, json.loads(text))

    def _decode(self, kind: str, data: Any) -> Any:
        if isinstance(data, list):
            decoded = [self._decode(element_of(kind) or "f32", item) for item in data]
            return tuple(decoded) if kind in VECTORS else decoded
        if isinstance(data, dict):
            return self._decode_mapping(kind, data)
        if kind in ("f32", "f64") and isinstance(data, int):
            return float(data)
        return UUID(data) if kind == "uuid" and data is not None else data

    def _decode_mapping(self, kind: str, data: dict[str, Any]) -> Any:
        if "$float" in data:
            return float(data["$float"])
        if "$ref" in data:
            return self._reference(UUID(data["$ref"].partition(" ")[0]))
        if "$kind" in data:
            return Typed(data["$kind"], self._decode(data["$kind"], data["value"]))
        if kind == "prefab":
            return UUID(data["prefab"])
        if kind == "asset":
            return Asset(UUID(data["source"]), UUID(data["item"]))
        slots = self._schema.layout(kind).slots if _is_named(kind) else {}
        decoded = {}
        for key, item in data.items():
            name = key.removeprefix("$")
            decoded[name] = self._decode(slots[name].kind if name in slots else "any", item)
        # JSON has the fields by name; the order of their definition reads better.
        return {name: decoded[name] for name in slots if name in decoded} | decoded
