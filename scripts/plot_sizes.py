#!/usr/bin/env python3
"""Draws the table under "## Sizes" in docs/performance.md as docs/images/sizes.svg."""

from html import escape
from math import ceil, floor, log10
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
LEFT, RIGHT, TOP, BOTTOM = 70, 610, 20, 300
COLORS = ["#0b6fa4", "#d9731a", "#2e8b57", "#8e44ad"]

Series = dict[str, list[tuple[float, float]]]


def read_series() -> Series:
    """The logarithms of (fish, ms), for each column whose heading begins with "ms"."""
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    section = page.split("## Sizes")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    heading, _, *rows = [line.replace(",", "").split("|")[1:-1] for line in lines]
    return {
        name.strip(): [
            (log10(float(row[0])), log10(float(row[column])))
            for row in rows
            if row[column].strip()
        ]
        for column, name in enumerate(heading)
        if name.strip().startswith("ms")
    }


def label(x: float, y: float, text: str, anchor: str, color: str = "#333") -> str:
    style = f'text-anchor="{anchor}" fill="{color}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(text)}</text>'


def line(points: list[tuple[float, float]], color: str, width: int) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    style = f'fill="none" stroke="{color}" stroke-width="{width}"'
    return f'<polyline points="{path}" {style}/>'


def draw(series: Series) -> str:
    xs, ys = zip(*(point for points in series.values() for point in points))
    x0, x1, y0, y1 = floor(min(xs)), ceil(max(xs)), floor(min(ys)), ceil(max(ys))

    def at(x: float, y: float) -> tuple[float, float]:
        across, up = (x - x0) / (x1 - x0), (y - y0) / (y1 - y0)
        return LEFT + across * (RIGHT - LEFT), BOTTOM - up * (BOTTOM - TOP)

    parts = ['<rect width="660" height="345" fill="white"/>']
    for x in range(x0, x1 + 1):
        parts.append(line([at(x, y0), at(x, y1)], "#ddd", 1))
        parts.append(label(at(x, y0)[0], BOTTOM + 18, f"{10**x:,}", "middle"))
    for y in range(y0, y1 + 1):
        parts.append(line([at(x0, y), at(x1, y)], "#ddd", 1))
        parts.append(label(LEFT - 6, at(x0, y)[1] + 4, f"{10**y:,}", "end"))
    parts.append(label((LEFT + RIGHT) / 2, BOTTOM + 38, "fish", "middle"))
    for index, ((name, points), color) in enumerate(zip(series.items(), COLORS)):
        parts.append(line([at(*point) for point in points], color, 2))
        parts.append(label(LEFT + 10, TOP + 18 * (index + 1), name, "start", color))
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="660" height="345"'
    return "\n".join(
        [svg + ' font-family="sans-serif" font-size="13">', *parts, "</svg>\n"]
    )


if __name__ == "__main__":
    (DOCS / "images" / "sizes.svg").write_text(draw(read_series()), encoding="utf-8")
