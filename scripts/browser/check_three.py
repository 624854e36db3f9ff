"""Drives the pages of a Vite project that has the npm package installed.

usage: check_three.py PROJECT SCREENSHOTS (all | checks NAME... | too-old)
"""

import math
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import chromium
from chromium import require
from png import rows

ROOT = Path(__file__).parents[2]
POINTER = "crates/web/examples/pointer.html"
# Pixels. The pointer's fear radius is about 60 of them at the school.
WIDTH, HEIGHT, NEAR = 320, 200, 20
FRAMES, MOST_MILLISECONDS = 15, 1.0


@contextmanager
def opened(
    url: str, size: tuple[int, int] = (WIDTH, HEIGHT)
) -> Iterator[chromium.Page]:
    with chromium.launch(chromium.WEBGPU) as page:
        metrics = {"deviceScaleFactor": 1, "mobile": False}
        page.call(
            "Emulation.setDeviceMetricsOverride",
            width=size[0],
            height=size[1],
            **metrics,
        )
        # A software adapter takes seconds for each step of 100,000 fish.
        page.timeout *= 5
        page.open(url)
        yield page


def require_clean(page: chromium.Page) -> None:
    require(not page.problems, f"the console is clean: {page.problems}")


def watch(
    page: chromium.Page, screenshot: Path, until: Callable[[int, int], bool]
) -> tuple[int, int]:
    """The pixels of fish near the middle, and in all, once they are as wanted."""
    deadline = time.monotonic() + chromium.TIMEOUT
    while not page.problems and time.monotonic() < deadline:
        page.screenshot(screenshot)
        gaps = [
            math.dist((x, y), (WIDTH / 2, HEIGHT / 2))
            for y, row in enumerate(rows(screenshot))
            for x, (red, _, blue) in enumerate(row)
            if blue > red + 10
        ]
        if until(near := sum(gap < NEAR for gap in gaps), len(gaps)):
            return near, len(gaps)
        time.sleep(0.5)
    sys.exit(f"FAILED: {screenshot} is not as it should be: {page.problems}")


def check_pointer(url: str, screenshots: Path) -> None:
    manual = (ROOT / "docs/web.md").read_text("utf-8")
    source = (ROOT / POINTER).with_suffix(".ts").read_text("utf-8")
    lines = len([line for line in source.splitlines() if line])
    require(source in manual and lines <= 20, f"the manual has these {lines} lines")

    calm, fled = screenshots / "pointer-calm.png", screenshots / "pointer-fled.png"
    with opened(url + POINTER) as page:
        watch(page, calm, lambda near, _: near > 500)
        # Left alone, the school stays in the middle.
        for _ in range(3):
            time.sleep(2.0)
            before, total = watch(page, calm, lambda *_: True)
            require(before > 500, f"fish cover {before} pixels in the middle")
        page.call(
            "Input.dispatchMouseEvent", type="mouseMoved", x=WIDTH / 2, y=HEIGHT / 2
        )
        after, left = watch(
            page, fled, lambda near, left: near < before / 5 and left > total / 2
        )
        print(f"ok: with the pointer there they cover {after}, and {left} in all")
        require_clean(page)


def check_dev_server(project: Path, screenshot: Path) -> None:
    """Vite bundles dependencies in another way here, which can lose a wasm file."""
    command = ["node_modules/.bin/vite", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(
        command, cwd=project, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as vite:
        try:
            plain = (re.sub(r"\x1b\[\d+m", "", line) for line in vite.stdout or ())
            found = (re.search(r"http://\S+", line) for line in plain)
            with opened(next(url[0] for url in found if url) + POINTER) as page:
                watch(page, screenshot, lambda near, _: near > 500)
                print("ok: Vite's development server shows fish too")
                require_clean(page)
        finally:
            vite.terminate()


def check_reef(url: str, screenshot: Path) -> None:
    with opened(url + "crates/web/examples/reef.html?still", (720, 400)) as page:
        deadline, colours = time.monotonic() + chromium.TIMEOUT, 0
        while colours < 5000 and not page.problems and time.monotonic() < deadline:
            time.sleep(2.0)
            page.screenshot(screenshot)
            colours = len({pixel for row in rows(screenshot) for pixel in row})
        require(colours >= 5000, f"{screenshot} has {colours} colours")
        require_clean(page)


def thread_milliseconds(page: chromium.Page, call: str) -> tuple[float, float]:
    """The main thread's processor time in script, and in all its tasks."""

    def totals() -> tuple[float, float]:
        metrics = page.call("Performance.getMetrics")["metrics"]
        ms = {metric["name"]: 1000 * metric["value"] for metric in metrics}
        return ms["ScriptDuration"], ms["TaskDuration"] - ms["DevToolsCommandDuration"]

    before = totals()
    page.evaluate(call)
    after = totals()
    return after[0] - before[0], after[1] - before[1]


def check_frame_time(page: chromium.Page, fish: int) -> None:
    page.call("Performance.enable", timeDomain="threadTicks")
    page.evaluate(f"framesOf({fish}).then((made) => void (window.halves = made))")
    frames = [
        thread_milliseconds(page, "halves.simulate()")
        + thread_milliseconds(page, "halves.render()")
        for _ in range(FRAMES)
    ]
    page.evaluate(f"halves.finish({FRAMES})")
    own, own_tasks, three, three_tasks = map(median, zip(*frames, strict=True))
    print(f"three.js takes {three:.2f} ms in script, and {three_tasks:.2f} in all")
    took = f"{own:.2f} ms in script, and {own_tasks:.2f} in all"
    require(0 < own <= MOST_MILLISECONDS, f"a frame of {fish} fish takes {took}")


def check_in_page(url: str, names: Sequence[str]) -> None:
    with opened(url + "crates/web/test/index.html") as page:
        for name in names or page.wait_for("window.checks && Object.keys(checks)"):
            print(f"ok: {name}", page.evaluate(f"checks.{name}()") or "", flush=True)
        if not names:
            check_frame_time(page, 100_000)
        require_clean(page)


def check_refusal(url: str, script: str, words: str) -> None:
    with chromium.launch(chromium.WEBGPU) as page:
        catch = "addEventListener('error', ({ error }) => window.said = `${error}`)"
        page.call("Page.addScriptToEvaluateOnNewDocument", source=f"{catch}; {script}")
        page.expects_problems = True
        page.open(url + POINTER)
        said = page.wait_for("window.said")
    require(said.startswith("ShoalingError") and words in said, f"the page says {said}")


def main(project: Path, screenshots: Path, part: str, *names: str) -> None:
    with chromium.serve(project / "dist") as url:
        if part == "too-old":
            check_refusal(url, "", "is too old")
            return
        check_in_page(url, names)
        if part == "all":
            check_pointer(url, screenshots)
            check_dev_server(project, screenshots / "pointer-dev.png")
            check_reef(url, screenshots / "reef.png")
            lacks = chromium.WITHOUT_WEBGPU | {
                "the WGSL features": "delete GPU.prototype.wgslLanguageFeatures"
            }
            for words, removal in lacks.items():
                check_refusal(url, removal, words)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
