"""Renders the first frame of a stage in Blender, in the set of its name.

draw.py STAGE PICTURE
"""

import random
import sys
from pathlib import Path

import bpy  # type: ignore[import-not-found, import-untyped, unused-ignore]
import sets

stage, picture = (Path(name).resolve() for name in sys.argv[-2:])
random.seed(1)
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.usd_import(filepath=str(stage))
scene = bpy.context.scene
scene.frame_set(scene.frame_start)
getattr(sets, stage.stem)()

scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.max_bounces = 16, 3
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = 576, 360
scene.render.image_settings.color_mode = "RGB"
scene.render.image_settings.compression = 100
scene.render.filepath = str(picture)
bpy.ops.render.render(write_still=True)
