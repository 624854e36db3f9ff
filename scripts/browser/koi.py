"""Finds koi in a screenshot of the viewer's pond, where nothing else is orange."""

from dataclasses import dataclass
from pathlib import Path

from png import rows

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
