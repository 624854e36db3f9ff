"""Reads a screenshot, with no library."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path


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
