"""Reads exports with OpenUSD.

check_usd.py SHOALING FOLDER   exports scenes into FOLDER, and compares them with `shoaling run`
check_usd.py --list STAGE...   writes what is in some frames of each stage beside it, for check_blender.py
"""

import csv
import json
import math
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from pxr import Gf, Usd, UsdGeom, UsdValidation  # type: ignore[import-not-found, import-untyped, unused-ignore]

SCENES = Path(__file__).resolve().parents[2] / "scenes"
STEP_RATE = 60
FPS = 24
NAME = 'a "b" \\ @c@ \n\t)} é.obj'
COMINGS = f"""
[[camera]]
eye = [0, -3, 8]
target = [0, -4, 0]
[[school]]
preset = "herring"
count = 40
home = [0, 0]
home_radius = 1
fear = 0
[[school]]
preset = "shark"
count = 2
home = [0, 0]
home_radius = 4
[[school]]
preset = "shoal"
count = 5
home = [100000, 40]
home_radius = 3
start = 2
end = 6
[[solid]]
file = {json.dumps(NAME)}
position = [5, -6, 0]
angular_velocity = [0, 10, 0]
end = 4
"""

# By step and school, then by id.
Rows = dict[tuple[int, int], dict[int, list[float]]]


def require(is_so: bool, complaint: str) -> None:
    if not is_so:
        sys.exit(f"check-film: {complaint}")


def export(shoaling: str, scene: Path, stage: Path, seconds: int) -> int:
    """Returns the most memory that it took, in KiB."""
    flags = ["--seconds", str(seconds), "--fps", str(FPS), "--out", str(stage)]
    _, status, usage = os.wait4(
        subprocess.Popen([shoaling, "export", str(scene), *flags]).pid, 0
    )
    require(status == 0, f"{scene} was not exported")
    return usage.ru_maxrss


def run(shoaling: str, scene: Path, seconds: int) -> Rows:
    flags = ["--seconds", str(seconds), "--every", str(1 / STEP_RATE)]
    rows: Rows = defaultdict(dict)
    for row in csv.DictReader(
        subprocess.check_output(
            [shoaling, "run", str(scene), *flags], text=True
        ).splitlines()
    ):
        key = round(float(row["time"]) * STEP_RATE), int(row["school"])
        rows[key][int(row["id"])] = [
            float(row[name]) for name in ["x", "y", "z", "vx", "vy", "vz"]
        ]
    return rows


def schools_of(stage: Any) -> list[Any]:
    return [
        UsdGeom.PointInstancer(prim)
        for prim in stage.GetPrimAtPath("/World/Schools").GetChildren()
    ]


def fish_of(school: Any, code: int) -> dict[int, Any]:
    """Each fish's matrix in the world, by its id."""
    ids = school.GetIdsAttr().Get(code)
    own = school.ComputeInstanceTransformsAtTime(code, code) if ids else []
    require(
        len(own) == len(ids),
        f"{school.GetPath()} has {len(own)} instances for {len(ids)} ids at {code}",
    )
    to_world = school.ComputeLocalToWorldTransform(code)
    return {number: matrix * to_world for number, matrix in zip(ids, own, strict=True)}


def compare(stage: Any, rows: Rows) -> list[list[int]]:
    """Returns how many fish each school has in each frame."""
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    faults = [
        fault.GetErrorAsString()
        for fault in UsdValidation.ValidationContext(validators).Validate(stage)
    ]
    require(not faults, f"OpenUSD's validators say {faults[:5]}")
    require(
        (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage))
        == ("Y", 1),
        "the axes are wrong",
    )
    counts: list[list[int]] = []
    metres = degrees = speed = 0.0
    for index, school in enumerate(schools_of(stage)):
        counts.append([])
        for code in range(int(stage.GetEndTimeCode()) + 1):
            steps = code * STEP_RATE / stage.GetTimeCodesPerSecond()
            before, after = (
                rows[math.floor(steps), index],
                rows[math.ceil(steps), index],
            )
            fish = fish_of(school, code)
            require(
                list(fish) == list(after),
                f"school {index} has other fish than the run at frame {code}",
            )
            for (number, matrix), velocity in zip(
                fish.items(), school.GetVelocitiesAttr().Get(code), strict=True
            ):
                ends = zip(
                    before.get(number, after[number]), after[number], strict=True
                )
                between = [
                    first + (second - first) * (steps % 1) for first, second in ends
                ]
                nose, heading = (
                    matrix.TransformDir(Gf.Vec3d(0, 0, 1)),
                    Gf.Vec3d(*between[3:]),
                )
                metres = max(
                    metres, math.dist(matrix.ExtractTranslation(), between[:3])
                )
                degrees = max(degrees, Gf.Rotation(nose, heading).GetAngle())
                speed = max(speed, math.dist(velocity, after[number][3:]))
            counts[-1].append(len(fish))
    errors = (
        f"{1000 * metres:.3f} mm, {degrees:.2f} degrees and {1000 * speed:.3f} mm/s"
    )
    print(f"{sum(map(sum, counts))} poses differ from the run by at most {errors}")
    require(metres < 1e-4 and degrees < 0.5 and speed < 1e-4, "that is too much")
    return counts


def check(shoaling: str, folder: Path) -> None:
    export(shoaling, SCENES / "film.toml", folder / "film.usda", 2)
    compare(
        Usd.Stage.Open(str(folder / "film.usda")),
        run(shoaling, SCENES / "film.toml", 2),
    )

    scene = folder / "comings.toml"
    scene.write_text(COMINGS)
    (folder / NAME).write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    export(shoaling, scene, scene.with_suffix(".usda"), 10)
    stage = Usd.Stage.Open(str(scene.with_suffix(".usda")))
    prey, _, late = compare(stage, run(shoaling, scene, 10))
    require(
        prey[-1] < prey[0] and [late[0], late[3 * FPS], late[-1]] == [0, 5, 0],
        "no fish came or went",
    )
    require(
        stage.GetPrimAtPath("/World/Solids/Solid_0").GetCustomDataByKey("file") == NAME,
        "a name was mangled",
    )

    short, long = (
        export(shoaling, SCENES / "film.toml", folder / "long.usda", seconds)
        for seconds in [4, 40]
    )
    size = (folder / "long.usda").stat().st_size >> 20
    (folder / "long.usda").unlink()
    print(
        f"4 s take {short >> 10} MiB of memory, and 40 s take {long >> 10} MiB for a stage of {size} MiB"
    )
    require(long - short < 1024 * size / 4, "memory grows with the length of the shot")


def write_list(path: Path) -> None:
    stage = Usd.Stage.Open(str(path))
    first, last = int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode())
    frames = {}
    for code in [first, first + 1, (first + last) // 2, last]:
        fish = []
        for school in schools_of(stage):
            prototypes = school.GetPrototypesRel().GetTargets()
            for matrix, index in zip(
                fish_of(school, code).values(),
                school.GetProtoIndicesAttr().Get(code),
                strict=True,
            ):
                vertex = (
                    UsdGeom.Mesh(stage.GetPrimAtPath(prototypes[index]))
                    .GetPointsAttr()
                    .Get()[-1]
                )
                fish.append(
                    {
                        "middle": list(matrix.ExtractTranslation()),
                        "vertex": list(vertex),
                        "nose": list(matrix.Transform(Gf.Vec3d(0, 0, 0.5))),
                    }
                )
        camera = UsdGeom.Camera(stage.GetPrimAtPath("/World/Camera")).GetCamera(code)
        eye, fov = (
            camera.transform.ExtractTranslation(),
            camera.GetFieldOfView(Gf.Camera.FOVVertical),
        )
        frames[code] = {"fish": fish, "eye": list(eye), "fov": fov}
    path.with_suffix(".json").write_text(json.dumps(frames))


if __name__ == "__main__":
    if sys.argv[1] == "--list":
        for name in sys.argv[2:]:
            write_list(Path(name))
    else:
        check(sys.argv[1], Path(sys.argv[2]))
