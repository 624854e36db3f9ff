"""Runs the built web viewer in Chromium, with WebGPU and without."""

import math
import sys
from pathlib import Path
from typing import Any

import chromium
import koi
from chromium import require

POND_FISH = 12
MESSAGE = "document.getElementById('message')"


def census_from(page: chromium.Page, step: int) -> Any:
    return page.wait_for(
        f"""(() => {{
            const {{ step, count, centre }} = window.viewer?.census() ?? {{}};
            return step >= {step} && {{ step, count, centre: [...centre] }};
        }})()"""
    )


def check_pond(url: str, screenshot: Path) -> None:
    with chromium.launch([*chromium.WEBGPU, "--window-size=900,640"]) as page:
        page.open(url + "?scene=pond")
        first = census_from(page, 1)
        last = census_from(page, first["step"] + 40)
        page.screenshot(screenshot)
        require(page.evaluate(f"{MESSAGE}.hidden"), "no message covers the canvas")
        require(not page.problems, f"the console is clean: {page.problems}")

    require(first["count"] == last["count"] == POND_FISH, "every fish is read back")
    # The upper bound is farther than koi can swim, and NaN meets neither.
    moved = math.dist(first["centre"], last["centre"])
    steps = f"steps {first['step']} to {last['step']}"
    require(0.005 < moved < 10.0, f"the school moved {moved:.3f} m in {steps}")
    sighting = koi.look(screenshot)
    require(sighting.has_koi, f"{screenshot} shows koi: {sighting}")


def check_without_webgpu(url: str, screenshot: Path) -> None:
    for reason, removal in chromium.WITHOUT_WEBGPU.items():
        with chromium.launch([]) as page:
            page.call("Page.addScriptToEvaluateOnNewDocument", source=removal)
            page.open(url)
            page.wait_for(f"{MESSAGE}.innerText != 'Loading…'")
            text = page.evaluate(f"{MESSAGE}.checkVisibility() && {MESSAGE}.innerText")
            page.screenshot(screenshot)
        says_why = bool(text) and "needs WebGPU" in text and reason in text
        require(says_why, f"without WebGPU the page says why: {text}")


def main(site: Path, screenshots: Path) -> None:
    screenshots.mkdir(parents=True, exist_ok=True)
    with chromium.serve(site) as url:
        check_pond(url, screenshots / "web-pond.png")
        check_without_webgpu(url, screenshots / "web-no-webgpu.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
