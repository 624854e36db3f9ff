"""Finds koi in a screenshot of the viewer's pond, where nothing else is orange."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Pixels. The panel is at the left, and is no wider than this.
PANEL_WIDTH = 340


@dataclass(frozen=True)
class Sighting:
    """Shares of the pixels beside the panel, and a hash of them all."""

    lit: float
    orange: float
    picture: int

    @property
    def is_drawn(self) -> bool:
        return self.lit > 0.5

    @property
    def has_koi(self) -> bool:
        return self.is_drawn and self.orange > 0.0005

    def __str__(self) -> str:
        return f"{self.lit:.0%} lit, {self.orange:.2%} orange"


def look(screenshot: Path) -> Sighting:
    pixels = [pixel for row in rows(screenshot) for pixel in row[PANEL_WIDTH:]]
    lit = sum(green > 64 for _, green, _ in pixels)
    orange = sum(red > max(green + 30, blue + 50) for red, green, blue in pixels)
    return Sighting(lit / len(pixels), orange / len(pixels), hash(tuple(pixels)))


def rows(path: Path) -> Iterator[list[tuple[int, int, int]]]:
    """Decodes an 8-bit RGB or RGBA PNG."""
    png = path.read_bytes()
    width, height, bits, kind, _, _, interlaced = struct.unpack_from(">2I5B", png, 16)
    if bits != 8 or kind not in (2, 6) or interlaced:
        raise ValueError(f"{path} is not a plain RGB or RGBA PNG")
    data = zlib.decompress(b"".join(image_chunks(png)))
    channels = 3 if kind == 2 else 4
    stride = 1 + width * channels
    # Each row has a black pixel at its left, for the filters to read.
    above = bytearray(channels * (1 + width))
    for start in range(0, height * stride, stride):
        row = bytearray(channels) + data[start + 1 : start + stride]
        for i in range(channels, len(row)):
            guess = predict(
                data[start], row[i - channels], above[i], above[i - channels]
            )
            row[i] = (row[i] + guess) % 256
        yield list(zip(*(row[channels + c :: channels] for c in range(3)), strict=True))
        above = row


def image_chunks(png: bytes) -> Iterator[bytes]:
    offset = 8
    while offset < len(png):
        length, name = struct.unpack_from(">I4s", png, offset)
        if name == b"IDAT":
            yield png[offset + 8 : offset + 8 + length]
        offset += 12 + length


def predict(method: int, left: int, up: int, corner: int) -> int:
    if method < 4:
        return (0, left, up, (left + up) // 2)[method]
    to_left, to_up = abs(up - corner), abs(left - corner)
    to_corner = abs(left + up - 2 * corner)
    if to_left <= to_up and to_left <= to_corner:
        return left
    return up if to_up <= to_corner else corner
