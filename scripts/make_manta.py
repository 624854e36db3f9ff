#!/usr/bin/env python3
"""Writes scenes/meshes/manta.glb: a manta ray with a skin of eleven joints, a texture, and a clip named Swim."""

import json
import math
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Vector = tuple[float, float, float]
Json = dict[str, Any]

SPANS, CHORDS = 24, 12
WING_JOINTS = [0.1, 0.3, 0.55, 0.8]
TAIL_JOINTS = [-0.3, -0.5]
STROKE_SECONDS, KEYS = 3.0, 24


def outline(x: float) -> tuple[float, float]:
    """The z of the wing's leading and trailing edges."""
    out = abs(x)
    head = 0.08 * math.exp(-((out / 0.16) ** 4))
    leading = 0.42 + head - 0.3 * out - 0.3 * out**3
    trailing = -0.36 + 0.75 * out - 0.57 * out**2
    return leading, trailing


def skin_point(x: float, around: float) -> Vector:
    """`around` runs from the leading edge over the back, and under the belly to that edge again."""
    leading, trailing = outline(x)
    along = 0.5 - 0.5 * math.cos(math.tau * around)
    thickness = 0.085 * math.exp(-((x / 0.22) ** 2)) + 0.035 * (1 - abs(x))
    return (
        x,
        thickness * math.sin(math.tau * around) * (1.25 - 0.9 * along),
        leading + (trailing - leading) * along,
    )


class Shape:
    def __init__(self) -> None:
        self.points: list[Vector] = []
        self.uvs: list[tuple[float, float]] = []
        self.triangles: list[tuple[int, int, int]] = []

    def add_grid(
        self, rows: list[list[Vector]], place: tuple[float, float] | None = None
    ) -> None:
        first, width = len(self.points), len(rows[0])
        for row, points in enumerate(rows):
            self.points += points
            self.uvs += [
                place or (row / (len(rows) - 1), column / (width - 1))
                for column in range(width)
            ]
        for at in (
            first + row * width + column
            for row in range(len(rows) - 1)
            for column in range(width - 1)
        ):
            self.triangles += [
                (at, at + width, at + 1),
                (at + 1, at + width, at + width + 1),
            ]

    def add_tube(self, spine: list[tuple[Vector, float, float]]) -> None:
        angles = [math.tau * side / 6 for side in range(7)]
        rings = [
            [(x + w * math.sin(a), y + h * math.cos(a), z) for a in angles]
            for (x, y, z), w, h in spine
        ]
        self.add_grid(rings, (0.3, 0.3))

    def normals(self) -> list[Vector]:
        sums: dict[Vector, list[float]] = {}
        keys: list[Vector] = [
            (round(x, 5), round(y, 5), round(z, 5)) for x, y, z in self.points
        ]
        for triangle in self.triangles:
            a, b, c = (self.points[corner] for corner in triangle)
            u, v = ([end[axis] - a[axis] for axis in range(3)] for end in (b, c))
            for corner in triangle:
                total = sums.setdefault(keys[corner], [0.0, 1e-12, 0.0])
                for axis in range(3):
                    total[axis] += u[axis - 2] * v[axis - 1] - u[axis - 1] * v[axis - 2]
        return [
            (x / n, y / n, z / n)
            for x, y, z in map(sums.__getitem__, keys)
            for n in [math.hypot(x, y, z)]
        ]


def manta() -> Shape:
    shape = Shape()
    spans = [
        math.copysign(abs(share) ** 1.3, share)
        for share in (2 * at / SPANS - 1 for at in range(SPANS + 1))
    ]
    shape.add_grid(
        [[skin_point(x, at / CHORDS) for at in range(CHORDS + 1)] for x in spans]
    )
    shape.add_tube(
        [
            ((0, 0, -0.28 - 0.1 * at), r, r)
            for at, r in enumerate([0.025, 0.012, 0.008, 0.006, 0.002])
        ]
    )
    for side in (-1, 1):
        horn = [
            (0.13, 0.0, 0.58, 0.002),
            (0.145, 0.0, 0.54, 0.025),
            (0.14, 0.0, 0.47, 0.035),
            (0.13, 0.0, 0.4, 0.03),
        ]
        shape.add_tube([((side * x, y, z), 0.45 * r, r) for x, y, z, r in horn])
    return shape


def influences(point: Vector) -> tuple[list[int], list[float]]:
    """Joint 0 is the body. Then come the left wing's, the right wing's and the tail's."""
    x, _, z = point
    if z < -0.37:
        joints, places, at = [0, 9, 10], [0.3, 0.45, 0.65], -z
    else:
        joints, places, at = (
            [0, *(range(1, 5) if x > 0 else range(5, 9))],
            [0.08, 0.22, 0.42, 0.66, 0.9],
            abs(x),
        )
    outer = next(
        (index for index, place in enumerate(places) if index and at <= place),
        len(places) - 1,
    )
    share = min(
        max((at - places[outer - 1]) / (places[outer] - places[outer - 1]), 0), 1
    )
    weights = [1 - share, share, 0, 0]
    return [
        joint * (weight > 0)
        for joint, weight in zip([*joints[outer - 1 : outer + 1], 0, 0], weights)
    ], weights


def turns(joint: int) -> list[tuple[float, float, float, float]]:
    """A wave runs out along each wing, and the wing's front leads."""
    keys = []
    for key in range(KEYS + 1):
        phase = math.tau * key / KEYS - 0.55 * ((joint - 1) % 4)
        roll = (
            0.0
            if joint in (0, 9, 10)
            else 0.12 * math.sin(phase) * (1 if joint < 5 else -1)
        )
        pitch = -0.025 * math.cos(phase) * (3 if joint > 8 else 1)
        keys.append((pitch, 0.0, roll, math.sqrt(1 - pitch**2 - roll**2)))
    return keys


def texture() -> bytes:
    """A dark back with a pale patch on each shoulder, and a white belly."""

    def pixel(u: float, v: float) -> bytes:
        out = abs(u - 0.5)
        patch = math.exp(
            -(((out - 0.12 - 0.3 * (v - 0.18)) / 0.06) ** 4) - ((v - 0.19) / 0.06) ** 4
        )
        pale = max(0.8 * patch, min(max(min(v - 0.52, 0.98 - v) / 0.05, 0), 1))
        return bytes(
            round(dark + (light - dark) * pale)
            for dark, light in [(34, 232), (42, 234), (56, 230)]
        )

    rows = b"".join(
        b"\0" + b"".join(pixel((x + 0.5) / 64, (y + 0.5) / 64) for x in range(64))
        for y in range(64)
    )
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", 64, 64, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows, 9),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks
    )


class Writer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def view(self, data: bytes) -> int:
        self.views.append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        )
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def accessor(self, rows: Sequence[Sequence[float]], code: str = "f") -> int:
        width = len(rows[0])
        packed = [struct.pack(f"<{width}{code}", *row) for row in rows]
        columns = list(zip(*(struct.unpack(f"<{width}{code}", row) for row in packed)))
        accessor = {"bufferView": self.view(b"".join(packed)), "count": len(rows)}
        kind = {"componentType": {"f": 5126, "H": 5123, "B": 5121}[code]}
        name = {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}")
        bounds = {"min": list(map(min, columns)), "max": list(map(max, columns))}
        self.accessors.append({**accessor, **kind, "type": name, **bounds})
        return len(self.accessors) - 1


def document(writer: Writer) -> Json:
    shape = manta()
    places: list[Vector] = [
        (0, 0, 0),
        *((side * x, 0, 0) for side in (1, -1) for x in WING_JOINTS),
    ]
    places += [(0, 0, z) for z in TAIL_JOINTS]
    parents = [0, 0, 1, 2, 3, 0, 5, 6, 7, 0, 9]
    nodes: list[Json] = []
    for joint, (place, parent) in enumerate(zip(places, parents)):
        nodes.append(
            {"translation": [own - above for own, above in zip(place, places[parent])]}
        )
        if joint:
            nodes[parent].setdefault("children", []).append(joint)
    joints, weights = zip(*map(influences, shape.points))
    attributes = {
        "POSITION": writer.accessor(shape.points),
        "NORMAL": writer.accessor(shape.normals()),
        "TEXCOORD_0": writer.accessor(shape.uvs),
        "JOINTS_0": writer.accessor(joints, "B"),
        "WEIGHTS_0": writer.accessor(weights),
    }
    indices = writer.accessor(
        [[corner] for triangle in shape.triangles for corner in triangle], "H"
    )
    unbinds = writer.accessor(
        [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for x, y, z in places]
    )
    times, every = (
        writer.accessor([[STROKE_SECONDS * key / KEYS] for key in range(KEYS + 1)]),
        range(len(places)),
    )
    clip = {
        "name": "Swim",
        "samplers": [
            {"input": times, "output": writer.accessor(turns(joint))} for joint in every
        ],
        "channels": [
            {"sampler": joint, "target": {"node": joint, "path": "rotation"}}
            for joint in every
        ],
    }
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(nodes)]}],
        "nodes": [*nodes, {"mesh": 0, "skin": 0}],
        "meshes": [
            {
                "primitives": [
                    {"attributes": attributes, "indices": indices, "material": 0}
                ]
            }
        ],
        "skins": [{"joints": list(every), "inverseBindMatrices": unbinds}],
        "animations": [clip],
        "materials": [
            {
                "pbrMetallicRoughness": {
                    "baseColorTexture": {"index": 0},
                    "metallicFactor": 0,
                }
            }
        ],
        "textures": [{"source": 0}],
        "images": [{"bufferView": writer.view(texture()), "mimeType": "image/png"}],
        "accessors": writer.accessors,
        "bufferViews": writer.views,
        "buffers": [{"byteLength": len(writer.data)}],
    }


def main() -> None:
    writer = Writer()
    text = json.dumps(document(writer), separators=(",", ":")).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", writer.data)]
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
    path = Path(__file__).parent.parent / "scenes/meshes/manta.glb"
    path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)


if __name__ == "__main__":
    main()
