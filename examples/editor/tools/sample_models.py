"""Writes the sample project's models as GLB files: boxes and cones, with textures that are worked out here."""

from __future__ import annotations

import json
import math
import struct
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Vector = Sequence[float]
Polygon = list[Vector]
Shade = Callable[[int, int], float]

TEXTURE_SIZE = 64


def frustum(base: Vector, radii: tuple[float, float], height: float, sides: int = 4, depth: float = 1) -> list[Polygon]:
    """An upright prism or cone. With four sides it is a box, whose half-widths are the radii."""

    def ring(radius: float, y: float) -> Polygon:
        radius /= math.cos(math.pi / sides)
        angles = [(2 * side + 1) * math.pi / sides for side in range(sides)]
        return [(base[0] + radius * math.sin(a), y, base[2] + radius * depth * math.cos(a)) for a in angles]

    low, high = ring(max(radii[0], 1e-3), base[1]), ring(max(radii[1], 1e-3), base[1] + height)
    walls = [[low[side - 1], low[side], high[side], high[side - 1]] for side in range(sides)]
    return [*walls, high, low[::-1]]


def box(base: Vector, size: Vector) -> list[Polygon]:
    return frustum(base, (size[0] / 2, size[0] / 2), size[1], depth=size[2] / size[0])


def png(shade: Shade) -> bytes:
    def chunk(tag: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))

    side = range(TEXTURE_SIZE)
    rows = b"".join(bytes([0, *(round(255 * shade(x, y)) for x in side)]) for y in side)
    head = struct.pack(">IIBBBBB", TEXTURE_SIZE, TEXTURE_SIZE, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")


def noise(x: int, y: int) -> float:
    return zlib.crc32(bytes([x, y, x * y % 251])) % 256 / 255


def planks(x: int, y: int) -> float:
    edge = min(x, y, 63 - x, 63 - y)
    if edge in (0, 7) or (edge > 7 and abs(x - y) == 5):
        return 0.55
    return 1 if edge < 7 or abs(x - y) < 5 else 0.6 if y % 12 == 8 else 0.8 + 0.08 * noise(x // 16, y)


def bricks(x: int, y: int) -> float:
    x = (x + y // 16 % 2 * 16) % 64
    return 0.68 if y % 16 == 0 or x % 32 == 0 else 0.85 + 0.15 * noise(x // 32, y // 16)


def grass(x: int, y: int) -> float:
    return 0.9 + 0.1 * noise(x // 8, y // 8)


class Model:
    def __init__(self) -> None:
        self.gltf: dict[str, Any] = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]}
        self.buffer = b""

    def add(self, part: str, **fields: Any) -> int:
        self.gltf.setdefault(part, []).append(fields)
        return len(self.gltf[part]) - 1

    def view(self, data: bytes) -> int:
        offset, self.buffer = len(self.buffer), self.buffer + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data))

    def accessor(self, rows: Sequence[Vector], code: str = "f") -> int:
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{code}", data), strict=True))
        return self.add(
            "accessors",
            bufferView=self.view(data),
            componentType={"f": 5126, "B": 5121}[code],
            count=len(rows),
            type={1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(columns)],
            min=[min(column) for column in columns],
            max=[max(column) for column in columns],
        )

    def material(self, name: str, color: Vector, shade: Shade | None = None) -> int:
        pbr: dict[str, Any] = {"baseColorFactor": [*color, 1], "metallicFactor": 0}
        if shade:
            image = self.add("images", bufferView=self.view(png(shade)), mimeType="image/png")
            pbr["baseColorTexture"] = {"index": self.add("textures", source=image)}
        return self.add("materials", name=name, pbrMetallicRoughness=pbr)

    def primitive(self, material: int, *parts: list[Polygon], tile: float = 1, joints: Sequence[int] = ()) -> Any:
        """`tile` is the size of the texture on it. `joints` has the one that moves each part."""
        streams: dict[str, list[Vector]] = {"POSITION": [], "TEXCOORD_0": []}
        bones: list[Vector] = []
        for nth, part in enumerate(parts):
            for polygon in part:
                u, v = ([b - a for a, b in zip(polygon[0], polygon[at], strict=True)] for at in (1, -1))
                for corner in (polygon[at] for fan in range(2, len(polygon)) for at in (0, fan - 1, fan)):
                    offset = [b - a for a, b in zip(polygon[0], corner, strict=True)]
                    along = [sum(a * b for a, b in zip(offset, e, strict=True)) / math.hypot(*e) for e in (u, v)]
                    streams["POSITION"].append(corner)
                    streams["TEXCOORD_0"].append([distance / tile for distance in along])
                    bones.append((joints[nth] if joints else 0, 0, 0, 0))
        attributes = {name: self.accessor(rows) for name, rows in streams.items()}
        if joints:
            attributes |= {
                "JOINTS_0": self.accessor(bones, "B"),
                "WEIGHTS_0": self.accessor([(1, 0, 0, 0)] * len(bones)),
            }
        return {"attributes": attributes, "material": material}

    def node(self, name: str, *primitives: Any, **more: Any) -> int:
        return self.add("nodes", name=name, mesh=self.add("meshes", name=name, primitives=primitives), **more)

    def save(self, path: Path) -> None:
        self.add("buffers", byteLength=len(self.buffer))
        text = json.dumps(self.gltf, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        )
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def knight(model: Model) -> None:
    # Each joint has a parent, and a place in the model.
    rig: dict[str, tuple[int, Vector]] = {
        "Hips": (-1, (0, 0.7, 0)),
        "Head": (0, (0, 1.35, 0)),
        "Left arm": (0, (0.37, 1.25, 0)),
        "Right arm": (0, (-0.37, 1.25, 0)),
        "Hand": (3, (-0.37, 0.74, 0)),
        "Left leg": (0, (0.14, 0.65, 0)),
        "Right leg": (0, (-0.14, 0.65, 0)),
    }
    places = [place for _, place in rig.values()]
    for nth, (name, (parent, place)) in enumerate(rig.items()):
        above = places[parent] if parent >= 0 else (0, 0, 0)
        children = [at for at, (up, _) in enumerate(rig.values()) if up == nth]
        translation = [round(a - b, 3) for a, b in zip(place, above, strict=True)]
        model.add("nodes", name=name, translation=translation, **({"children": children} if children else {}))
    unbind = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for x, y, z in places]
    skin = model.add("skins", name="Rig", joints=list(range(len(rig))), inverseBindMatrices=model.accessor(unbind))

    cloth = [box((0, 0.58, 0), (0.56, 0.76, 0.34)), box((0, 1.85, -0.04), (0.07, 0.16, 0.36))]
    cloth.append(box((0.5, 0.6, 0.06), (0.06, 0.56, 0.46)))
    steel = [frustum((0, 1.6, 0), (0.23, 0.15), 0.26, 8)]
    steel += [box((x, 0.8, 0), (0.18, 0.52, 0.2)) for x in (0.37, -0.37)]
    steel += [box((x, 0, 0), (0.21, 0.65, 0.24)) for x in (0.14, -0.14)]
    bare = [box((0, 1.34, 0), (0.34, 0.28, 0.34)), box((-0.37, 0.66, 0), (0.15, 0.15, 0.16))]
    dark = [box((x, 1.48, 0.17), (0.05, 0.06, 0.02)) for x in (0.08, -0.08)] + [box((0, 0.76, 0), (0.58, 0.09, 0.36))]
    body = model.node(
        "Body",
        model.primitive(model.material("Blue cloth", (0.06, 0.2, 0.65)), *cloth, joints=(0, 1, 2)),
        model.primitive(model.material("Steel", (0.55, 0.58, 0.63)), *steel, joints=(1, 2, 3, 5, 6)),
        model.primitive(model.material("Skin", (0.85, 0.55, 0.38)), *bare, joints=(1, 4)),
        model.primitive(model.material("Leather", (0.07, 0.04, 0.02)), *dark, joints=(1, 1, 0)),
        skin=skin,
    )
    model.material("Red cloth", (0.65, 0.05, 0.04))
    model.gltf["scenes"][0]["nodes"].append(body)

    times = model.accessor([[key / 4] for key in range(5)])
    swings = {2: 1, 3: -1, 5: -1, 6: 1}
    turns = [[(math.sin(side * a), 0, 0, math.cos(a)) for a in (0, 0.25, 0, -0.25, 0)] for side in swings.values()]
    model.add(
        "animations",
        name="March",
        samplers=[{"input": times, "output": model.accessor(keys)} for keys in turns],
        channels=[{"sampler": at, "target": {"node": node, "path": "rotation"}} for at, node in enumerate(swings)],
    )


def sword(model: Model) -> None:
    blade = [frustum((0, 0.14, 0), (0.03, 0.03), 0.7, depth=2), frustum((0, 0.84, 0), (0.03, 0), 0.16, depth=2)]
    hilt = [box((0, -0.13, 0), (0.05, 0.23, 0.05)), box((0, 0.1, 0), (0.07, 0.05, 0.3))]
    steel, brass = model.material("Blade", (0.8, 0.85, 0.9)), model.material("Brass", (0.75, 0.5, 0.1))
    model.node("Blade", model.primitive(steel, *blade), model.primitive(brass, *hilt))


def crate(model: Model) -> None:
    model.node("Box", model.primitive(model.material("Planks", (0.6, 0.33, 0.13), planks), box((0, 0, 0), (1, 1, 1))))


def gem(model: Model) -> None:
    halves = [frustum((0, -0.3, 0), (0, 0.22), 0.3, 6), frustum((0, 0, 0), (0.22, 0), 0.3, 6)]
    model.node("Stone", model.primitive(model.material("Emerald", (0.05, 0.85, 0.6)), *halves))


def tree(model: Model) -> None:
    crown = [frustum((0, 0.7 + 0.75 * tier, 0), (1 - 0.24 * tier, 0), 1.4, 7) for tier in range(3)]
    trunk = model.primitive(model.material("Bark", (0.2, 0.1, 0.05)), frustum((0, 0, 0), (0.2, 0.15), 0.8, 6))
    model.node("Pine", trunk, model.primitive(model.material("Needles", (0.05, 0.28, 0.1)), *crown))


def gate(model: Model) -> None:
    stone = [frustum((x, 0, 0), (0.95, 0.95), 3.6, 8) for x in (-2.2, 2.2)] + [box((0, 2.2, 0), (3, 0.8, 0.8))]
    stone += [box((x, 0, 0), (3.4, 2, 0.7)) for x in (-4.7, 4.7)]
    stone += [box((side * x, 2, 0), (0.5, 0.35, 0.7)) for side in (-1, 1) for x in (3.75, 4.55, 5.35, 6.15)]
    roofs = [frustum((x, 3.6, 0), (1.2, 0), 1.5, 8) for x in (-2.2, 2.2)]
    walls = model.primitive(model.material("Stone", (0.55, 0.52, 0.48), bricks), *stone, tile=1.4)
    model.node("Walls", walls, model.primitive(model.material("Roof", (0.5, 0.12, 0.07)), *roofs))


def ground(model: Model) -> None:
    lawn = model.primitive(model.material("Grass", (0.2, 0.4, 0.11), grass), box((0, -0.4, 0), (15, 0.4, 13)), tile=8)
    road = model.primitive(model.material("Road", (0.5, 0.4, 0.25), bricks), box((0, 0, 0), (2.4, 0.01, 13)), tile=2.4)
    model.node("Lawn", lawn, road)


def write_models(folder: Path) -> list[Path]:
    folder.mkdir(parents=True)
    paths = []
    for build in (knight, sword, crate, gem, tree, gate, ground):
        model = Model()
        build(model)
        paths.append(folder / f"{build.__name__.title()}.glb")
        model.save(paths[-1])
    return paths
