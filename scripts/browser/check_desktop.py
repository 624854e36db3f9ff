"""Runs the desktop viewer on the current X display, and looks for its fish."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import koi

# Seconds. A software adapter on a busy machine compiles slowly.
TIMEOUT = 180.0
PICTURES = 3
POND = Path(__file__).parents[2] / "scenes" / "pond.toml"


def watch(
    command: list[str | Path], screenshot: Path, until: Callable[[koi.Sighting], bool]
) -> koi.Sighting:
    """Waits for several different pictures of what is wanted, so it must be moving."""
    pictures: set[int] = set()
    deadline = time.monotonic() + TIMEOUT
    with subprocess.Popen(command) as viewer:
        try:
            while viewer.poll() is None and time.monotonic() < deadline:
                time.sleep(2.0)
                grab = ["import", "-window", "root", f"PNG24:{screenshot}"]
                subprocess.run(grab, check=True)
                if until(sighting := koi.look(screenshot)):
                    pictures.add(sighting.picture)
                if len(pictures) == PICTURES and viewer.poll() is None:
                    print(f"{screenshot}: {sighting}")
                    return sighting
        finally:
            viewer.kill()
    sys.exit(f"FAILED: the viewer stopped, or drew the wrong thing: see {screenshot}")


def main(viewer: Path, screenshots: Path) -> None:
    screenshots.mkdir(parents=True, exist_ok=True)
    watch([viewer, "pond"], screenshots / "desktop-pond.png", lambda s: s.has_koi)

    # The same pond with no fish shows that the backdrop alone cannot pass.
    empty = screenshots / "empty-pond.toml"
    empty.write_text(re.sub(r"count = \d+", "count = 0", POND.read_text("utf-8")))
    screenshot = screenshots / "desktop-empty-pond.png"
    if watch([viewer, empty], screenshot, lambda s: s.is_drawn).has_koi:
        sys.exit("FAILED: an empty pond passes for one with koi")
    print("ok: the pond shows koi, and the empty pond does not")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
