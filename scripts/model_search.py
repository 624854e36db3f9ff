"""Models the instructions that one wave spends on its neighbour search.

AMD's compiler gives the instructions in each loop of the search. A loop runs as long as its slowest lane, so its turns
are counted here for waves of 64 sorted, evenly spread fish. This models arithmetic alone: it knows nothing of caches.
"""

import bisect
import math
import os
import random
import re
import subprocess
import tempfile
from itertools import product, zip_longest
from pathlib import Path
from statistics import fmean

ROOT = Path(__file__).parent.parent
NEIGHBOURS = 33.5
# The share of neighbours that are near enough to touch in `uniform`: 1.035 of five body lengths, cubed.
TOUCHING = (1.035 / 5) ** 3
LANES = 64
WAVES = 150
# The grid's units: a perception radius, a row's width, a cell's length and the search's slack.
RADIUS, ROW, CELL, SLACK = 252, 256, 64, 2.5

Point = tuple[int, int, int]
Row = tuple[int, int]

# Offsets toward the nearer edges of a fish's own row, and the pieces that a round lists.
ROWS = [(0, 0), (1, 0), (0, 1), (1, 1), (-1, 0), (0, -1), (-1, 1), (1, -1), (-1, -1)]
SHORTLIST = 9


def passes(own: Point, other: Point) -> bool:
    """As `sieve.wgsl`, borrows included."""
    origin = ((own[0] - 2) >> 2, own[1] >> 2, own[2] >> 2)
    x, y, z = ((a >> 2) - b for a, b in zip(other, origin, strict=True))
    borrows = [(other[axis] >> 2) % 256 < origin[axis] % 256 for axis in (1, 2)]
    spare = 1 - borrows[1]
    limit = int((RADIUS / 4 + 2.25) ** 2) + 2
    return (x - borrows[0]) ** 2 + y * y + z * z + spare < limit


def scatter_row(row: Row, generator: random.Random) -> list[Point]:
    """A row's fish in cell order, long enough for a wave and its surroundings."""
    per_unit = NEIGHBOURS / (4 / 3 * math.pi * RADIUS**3) * ROW * ROW
    fish: list[Point] = []
    x = 0.0
    while (x := x + generator.expovariate(per_unit)) < 24 * ROW:
        y, z = (ROW * axis + generator.randrange(ROW) for axis in row)
        fish.append((int(x), y, z))
    return sorted(fish, key=lambda point: (point[0] // CELL, generator.random()))


def pieces_of(own: Point, rows: dict[Row, list[Point]]) -> list[tuple[int, int]]:
    """The quads that a fish sifts in each piece, and the candidates that pass."""
    pieces: list[tuple[int, int]] = []
    within = [own[1] % ROW, own[2] % ROW]
    for toward in ROWS:
        offsets = [
            step if at >= ROW // 2 else -step
            for step, at in zip(toward, within, strict=True)
        ]
        gaps = [
            {-1: at + 1, 0: 0, 1: ROW - at}[step]
            for step, at in zip(offsets, within, strict=True)
        ]
        chord2 = (RADIUS + SLACK) ** 2 - gaps[0] ** 2 - gaps[1] ** 2
        fish = rows[own[1] // ROW + offsets[0], own[2] // ROW + offsets[1]]
        half = math.sqrt(max(chord2, 0))
        cells = [(own[0] - half) // CELL, (own[0] + half) // CELL + (chord2 >= 0)]
        first, end = (
            bisect.bisect_left(fish, cell, key=lambda point: point[0] // CELL)
            for cell in cells
        )
        while True:
            last = min(end, first // 4 * 4 + 32)
            passed = sum(
                other is not own and passes(own, other) for other in fish[first:last]
            )
            pieces.append((max((last + 3) // 4 - first // 4, 1), passed))
            if (first := last) == end:
                break
    return pieces


def rounds_of(pieces: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    rounds: list[list[tuple[int, int]]] = [[]]
    for piece in pieces:
        if sum(passed > 0 for _, passed in rounds[-1]) == SHORTLIST:
            rounds.append([])
        rounds[-1].append(piece)
    return rounds


def turns_of_a_wave(seed: int) -> list[float]:
    """How often a wave runs the loops over rounds, pieces, quads and neighbours, and the block for touching bodies."""
    generator = random.Random(seed)
    y, z = generator.randrange(1, 5), generator.randrange(1, 5)
    rows = {
        row: scatter_row(row, generator)
        for row in product(range(y - 1, y + 2), range(z - 1, z + 2))
    }
    wave = [fish for fish in rows[y, z] if fish[0] > 2 * ROW][:LANES]
    lanes = [rounds_of(pieces_of(fish, rows)) for fish in wave]
    turns = [0.0] * 5
    for index in range(max(map(len, lanes))):
        active = [lane[index] for lane in lanes if index < len(lane)]
        turns[0] += 1
        for pieces in zip_longest(*active, fillvalue=(0, 0)):
            turns[1] += 1
            turns[2] += max(quads for quads, _ in pieces)
        listed = [sum(passed for _, passed in lane) for lane in active]
        for turn in range(max(listed)):
            turns[3] += 1
            turns[4] += 1 - (1 - TOUCHING) ** sum(count > turn for count in listed)
    return turns


def loop_costs(listing: str) -> list[int]:
    """The instructions in the four loops, without those of the loops inside them, and in the block for touching bodies.

    They are the first nest of that shape: rounds hold pieces and then neighbours, and pieces hold quads.
    """
    code: list[str] = []
    labels: dict[str, int] = {}
    loops: dict[str, range] = {}
    for line in listing.splitlines():
        if label := re.match(r"(BB\d+):", line):
            labels[label[1]] = len(code)
        elif line.startswith("\t"):
            code.append(line)
            jump = re.match(r"\ts_c?branch\S* (BB\d+)", line)
            if jump and jump[1] in labels:
                loops[jump[1]] = range(labels[jump[1]], len(code))
    ordered = sorted(loops.values(), key=lambda loop: (loop.start, -loop.stop))
    for index in range(len(ordered) - 3):
        rounds, pieces, quads, sums = ordered[index : index + 4]
        if quads.stop <= pieces.stop <= sums.start and sums.stop <= rounds.stop:
            own = len(rounds) - len(pieces) - len(sums)
            skips = (re.match(r"\ts_cbranch_execz (BB\d+)", code[at]) for at in sums)
            blocks = (
                code[at + 1 : labels[skip[1]]]
                for at, skip in zip(sums, skips, strict=True)
                if skip
            )
            touch = sum(len(block) for block in blocks if "v_rsq" in "".join(block))
            return [own, len(pieces) - len(quads), len(quads), len(sums) - touch, touch]
    raise SystemExit("the listing has no search of the expected shape")


def run(*command: str | Path) -> str:
    return subprocess.run(
        command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["SHOALING_WGSL_DIR"] = name
        run("scripts/test", "--quiet", "--lib", "every_shader_is_valid")
        run("scripts/kernel-stats", folder, folder / "sense.wgsl")
        costs = loop_costs((folder / "sense.s").read_text("utf-8"))
    waves = [turns_of_a_wave(seed) for seed in range(WAVES)]
    loops = list(zip(map(fmean, zip(*waves, strict=True)), costs, strict=True))
    cells = " | ".join(f"{turns:.1f} × {cost}" for turns, cost in loops)
    print("| rounds | pieces | quads | neighbours | touches | instructions a wave |")
    print("|---|---|---|---|---|---|")
    print(f"| {cells} | {sum(turns * cost for turns, cost in loops):,.0f} |")


if __name__ == "__main__":
    main()
