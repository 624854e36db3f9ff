"""Renders one frame of a stage in Blender, as if under water.

blender_frame.py STAGE FRAME PICTURE
"""

import sys
from pathlib import Path

import bpy  # type: ignore[import-not-found, import-untyped, unused-ignore]

WATER = (0.02, 0.16, 0.28, 1.0)
# The metres over which things fade into the water.
VISIBILITY = 22.0

stage, frame, picture = sys.argv[-3:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.usd_import(filepath=str(Path(stage).resolve()))
scene = bpy.context.scene
scene.camera = bpy.data.objects["Camera"]
scene.frame_set(int(frame))

bpy.ops.object.light_add(type="SUN", rotation=(0.5, 0.3, 0.0))
bpy.context.object.data.energy = 4.0
scene.world = bpy.data.worlds.new("Water")
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = WATER

# Blender leaves the material off a capsule.
for each in bpy.data.objects:
    if each.name.startswith("Obstacle"):
        each.data.materials.append(
            bpy.data.materials.get("Rock") or bpy.data.materials.new("Rock")
        )

# Each surface fades with its distance from the camera, which costs far less than a volume.
for material in bpy.data.materials:
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    surface = nodes["Material Output"].inputs["Surface"]
    view, share, water, mix = (
        nodes.new(f"ShaderNode{kind}")
        for kind in ["CameraData", "MapRange", "Emission", "MixShader"]
    )
    share.inputs["From Max"].default_value = VISIBILITY
    water.inputs["Color"].default_value = WATER
    material.cycles.emission_sampling = "NONE"
    link(view.outputs["View Distance"], share.inputs["Value"])
    for index, source in enumerate(
        [share.outputs[0], surface.links[0].from_socket, water.outputs[0]]
    ):
        link(source, mix.inputs[index])
    link(mix.outputs[0], surface)

scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = (
    32,
    2,
    False,
)
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = 640, 360
scene.render.image_settings.color_mode = "RGB"
scene.render.filepath = str(Path(picture).resolve())
bpy.ops.render.render(write_still=True)
