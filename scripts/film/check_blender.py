"""Imports stages into Blender, and compares what it makes of them with what `check_usd.py --list` found.

check_blender.py STAGE...
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found, import-untyped, unused-ignore]


def y_up(point: Any) -> list[float]:
    return [point[0], point[2], -point[1]]


def faults_of(frame: Any) -> list[str]:
    vector = type(bpy.context.scene.cursor.location)
    graph = bpy.context.evaluated_depsgraph_get()
    drawn = [
        {
            "middle": y_up(each.matrix_world.translation),
            "nose": y_up(each.matrix_world @ vector((0, 0, 0.5))),
            "vertex": list(each.object.data.vertices[-1].co),
        }
        for each in graph.object_instances
        if each.is_instance and each.object.type == "MESH"
    ]
    if len(drawn) != len(frame["fish"]):
        return [f"{len(drawn)} fish are drawn, and not {len(frame['fish'])}"]
    faults = []
    for fish in frame["fish"]:
        own = min(drawn, key=lambda other: math.dist(other["middle"], fish["middle"]))
        # Blender's places are single floats.
        slack = 2e-3 + 2e-7 * math.hypot(*fish["middle"])
        if max(math.dist(own[key], fish[key]) for key in ["middle", "nose"]) > slack:
            faults.append(f"{fish} is drawn as {own}")
        elif math.dist(own["vertex"], fish["vertex"]) > 1e-5:
            faults.append(f"{fish} has another posture: {own}")
    camera = bpy.data.objects["Camera"].evaluated_get(graph)
    eye, fov = y_up(camera.matrix_world.translation), math.degrees(camera.data.angle_y)
    if math.dist(eye, frame["eye"]) > 1e-3 or abs(fov - frame["fov"]) > 0.01:
        faults.append(f"the camera is at {eye} with {fov} degrees")
    return faults


for stage in map(Path, sys.argv[1:]):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.wm.usd_import(filepath=str(stage))
    for code, frame in json.loads(stage.with_suffix(".json").read_text()).items():
        bpy.context.scene.frame_set(int(code))
        if faults := faults_of(frame):
            sys.exit(
                f"check-film: in Blender, at frame {code} of {stage.name}: {faults[:3]}"
            )
        print(
            f"Blender has the {len(frame['fish'])} fish of frame {code} of {stage.name}, each in its posture"
        )
