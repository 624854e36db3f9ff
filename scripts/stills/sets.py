"""Dresses the stage of each scene. The fish, and what they swim round, stay as they were exported."""

import math
from typing import Any

import bpy  # type: ignore[import-not-found, import-untyped, unused-ignore]
import kit
from kit import between, named, vector

TROUT = {0.4: (0.015, 0.012, 0.008), 0.6: (0.16, 0.08, 0.025)}


def kelp(blades: kit.Blades, foot: Any, top: Any) -> None:
    """A stipe with a blade every hand's breadth, all streaming one way."""
    sway = between(0, math.tau)

    def stipe(at: float) -> Any:
        return foot.lerp(top, at) + vector(0.12 * math.sin(sway + 7 * at), 0, 0)

    blades.add(stipe, 0.06, 24)
    count = int((top - foot).length / 0.11)
    for index in range(count // 8, count + 1):
        lean = vector(between(0.0, 0.75), between(-0.4, 0.4), between(-0.35, 0.0))
        blades.arch(stipe(index / count), between(0.3, 0.6), lean, between(0.1, 0.17))


def under_water(visibility: float) -> None:
    """Each surface fades into the water behind it, which is brighter above."""

    def water(material: Any, direction: Any, sign: float) -> Any:
        rise = kit.node(material, "SeparateXYZ", _0=direction).outputs["Z"]
        share = kit.node(material, "MapRange", _0=rise, _1=-0.3 * sign, _2=0.5 * sign)
        stops = {0.0: (0.004, 0.05, 0.09), 1.0: (0.06, 0.42, 0.52)}
        return kit.ramp(material, share.outputs[0], stops)

    world = bpy.context.scene.world
    colour = water(world, kit.node(world, "TexCoord").outputs["Generated"], 1.0)
    world.node_tree.links.new(colour, world.node_tree.nodes["Background"].inputs[0])
    for material in bpy.data.materials:
        clear = material.node_tree.nodes["Material Output"].inputs[0].links[0]
        distance = kit.node(material, "CameraData").outputs["View Distance"]
        share = kit.node(material, "MapRange", _0=distance, _1=3.0, _2=visibility)
        to_eye = kit.node(material, "NewGeometry").outputs["Incoming"]
        haze = kit.node(material, "Emission", Color=water(material, to_eye, -1.0))
        inputs = {
            "_0": share.outputs[0],
            "_1": clear.from_socket,
            "_2": haze.outputs[0],
        }
        kit.finish(material, kit.node(material, "MixShader", **inputs))
        material.cycles.emission_sampling = "NONE"


def wreck() -> None:
    blades = kit.Blades()
    for stalk in named("Obstacle"):
        half = vector(0, 0, stalk.dimensions.z / 2)
        kelp(blades, stalk.matrix_world @ -half, stalk.matrix_world @ half)
        stalk.hide_render = True
    blades.show(kit.leafy((0.2, 0.17, 0.01), (0.62, 0.45, 0.03), 1.5))
    hull, *rocks = named("Solid_")
    kit.paint(hull, kit.mottled((0.06, 0.03, 0.015), (0.13, 0.12, 0.05), 1.6, 0.6))
    stone = kit.mottled((0.07, 0.08, 0.06), (0.3, 0.27, 0.2), 2.5, 1.0)
    for rock in rocks:
        kit.paint(rock, stone)
    sand = kit.mottled((0.2, 0.24, 0.18), (0.3, 0.34, 0.25), 1.2, 0.5)
    kit.paint(named("Terrain")[0], sand)
    places = [(between(-14, 14), between(-14, 14), -10.0) for _ in range(400)]
    kit.stones(places, (0.05, 0.25), stone)
    kit.light((0, 0, 0), 5.0, (0.5, 0.25))
    under_water(30.0)
    fish = kit.middle_of_the_fish()
    kit.aim(fish + vector(5.5, -8.5, 1.6), fish + vector(-1.8, 0, -1.3), 24)


def aquarium() -> None:
    tank, *rocks = named("Solid_")
    tank.hide_render = named("Terrain")[0].hide_render = True
    for rock in rocks:
        kit.paint(rock, kit.mottled((0.12, 0.13, 0.08), (0.5, 0.42, 0.32), 14, 1.0))
    kit.vary_the_koi()
    black = kit.mottled((0.01, 0.01, 0.01), (0.02, 0.02, 0.02), 1)
    wood = kit.mottled((0.16, 0.07, 0.03), (0.24, 0.11, 0.04), 6)
    gravel = kit.mottled((0.3, 0.22, 0.13), (0.85, 0.75, 0.55), 70, 1.0)
    blue = kit.mottled((0.0, 0.1, 0.22), (0.01, 0.22, 0.36), 1.5)
    for low, high, material in [
        ((-1, -0.45, -0.9), (1, 0.45, 0.0), kit.clear((0.85, 0.97, 1.0), 0.0, 0.02)),
        ((-0.99, -0.44, -0.92), (0.99, 0.44, -0.88), gravel),
        ((-1, 0.44, -0.9), (1, 0.46, 0.1), blue),
        ((-1.02, -0.47, 0.04), (1.02, 0.47, 0.11), black),
        ((-1.02, -0.47, -0.96), (1.02, 0.47, -0.91), black),
        ((-1.1, -0.52, -1.6), (1.1, 0.52, -0.96), wood),
        ((-6, 0.6, -1.6), (6, 0.7, 2), kit.mottled((0.6, 0.5, 0.4), (0.63, 0.53, 0.42), 9)),
        ((-6, -6, -1.7), (6, 0.7, -1.6), wood),
        ((-2.4, 0.57, -0.42), (-1.7, 0.6, 0.22), black),
        ((-2.36, 0.56, -0.38), (-1.74, 0.6, 0.18), kit.mottled((0.7, 0.3, 0.1), (0.8, 0.7, 0.5), 3)),
    ]:  # fmt: skip
        kit.box(low, high, material)
    plants = kit.Blades()
    for x in [-0.88, -0.75, -0.35, -0.1, 0.55, 0.72, 0.86]:
        for _ in range(14):
            root = vector(x + between(-0.05, 0.05), between(0.28, 0.4), -0.88)
            lean = vector(between(-0.1, 0.08), between(-0.1, 0), 0)
            plants.arch(root, between(0.3, 0.8), lean, 0.025)
    bpy.ops.mesh.primitive_cone_add(
        radius1=0.15, radius2=0.2, depth=0.45, location=(-1.6, 0.2, -1.38)
    )
    kit.paint(bpy.context.object, kit.mottled((0.5, 0.17, 0.07), (0.55, 0.2, 0.1), 9))
    plants.tuft(vector(-1.6, 0.2, -1.17), 0.8, 0.06, 40)
    plants.show(kit.leafy((0.03, 0.2, 0.02), (0.2, 0.5, 0.05), 8))
    kit.light((0.3, 0.25, 0.2), 0.9, (1.2, 0.5))
    bpy.ops.object.light_add(type="AREA", location=(0, -0.2, 0.03))
    lamp = bpy.context.object.data
    lamp.shape, lamp.size, lamp.size_y, lamp.energy = "RECTANGLE", 1.8, 0.4, 13
    kit.aim((0.45, -2.35, -0.3), (-0.2, 0, -0.45), 31)


def river() -> None:
    ground = named("Terrain")[0]
    ground.modifiers.new("Smooth", "SUBSURF").render_levels = 2

    def level(x: float) -> float:
        """As in the scene's `river_level.asc`."""
        return -x / 40

    def on_the_ground(count: int, low: float, high: float) -> list[Any]:
        """Random points whose height over the water is between these."""
        inverse, found = ground.matrix_world.inverted(), []
        down = inverse.to_3x3() @ vector(0, 0, -1)
        for _ in range(count):
            above = inverse @ vector(between(14, 44), between(-16, 0), 9)
            is_hit, point, *_ = ground.ray_cast(above, down)
            point = ground.matrix_world @ point
            if is_hit and low < point.z - level(point.x) < high:
                found.append(point)
        return found

    bed = bpy.data.materials.new("Bed")
    place = kit.node(bed, "NewGeometry").outputs["Position"]
    height = kit.node(bed, "VectorMath", _0=place, _1=(-level(1.0), 0, 1))
    height.operation = "DOT_PRODUCT"
    share = kit.node(bed, "MapRange", _0=height.outputs["Value"], _1=-1.5, _2=0.5)
    stops = {0.0: (0.2, 0.27, 0.2), 0.7: (0.5, 0.42, 0.26), 0.8: (0.2, 0.14, 0.07)}
    colour = kit.ramp(bed, share.outputs[0], stops | {0.9: (0.09, 0.19, 0.03)})
    bump = kit.node(bed, "Bump", Height=kit.noise(bed, 9).outputs[0], Distance=0.06)
    shader = kit.node(bed, "BsdfDiffuse", Color=colour, Normal=bump.outputs[0])
    kit.paint(ground, kit.finish(bed, shader))

    for near, far in [(-0.2, 60), (-15.8, -76)]:
        meadow = [(-60, near), (60, near), (60, far), (-60, far)]
        kit.mesh([(x, y, level(x) + 0.69) for x, y in meadow], [[0, 1, 2, 3]], bed)

    trout = bpy.data.materials["Look_0_0"]
    spots = kit.ramp(trout, kit.noise(trout, 30).outputs[0], TROUT)
    kit.finish(trout, kit.node(trout, "BsdfDiffuse", Color=spots))
    stone = kit.mottled((0.17, 0.16, 0.14), (0.45, 0.42, 0.36), 3, 0.4)
    kit.stones(on_the_ground(5000, -0.25, 0.2), (0.05, 0.25), stone)
    kit.stones(on_the_ground(900, -9, -0.25), (0.02, 0.07), stone)
    grass = kit.Blades()
    for root in on_the_ground(9000, 0.15, 9):
        grass.tuft(root, between(0.2, 0.55), 0.025, 6)
    grass.show(kit.leafy((0.1, 0.28, 0.02), (0.42, 0.5, 0.08), 0.8))
    corners = [(x, y, level(x)) for x, y in [(0, -16), (60, -16), (60, 0), (0, 0)]]
    kit.mesh(corners, [[0, 1, 2, 3]], kit.clear((0.7, 0.88, 0.84), 0.3, 0.0))
    kit.light((0.45, 0.62, 0.9), 4.0, (0.45, -0.3))
    fish = kit.middle_of_the_fish()
    kit.aim(fish + vector(4.2, -2.6, 3.7), fish + vector(-0.4, 0.0, 0), 25)


def pond() -> None:
    kit.vary_the_koi()
    bed = kit.mottled((0.07, 0.14, 0.09), (0.16, 0.22, 0.12), 2.5, 0.3)
    kit.paint(named("Terrain")[0], bed)
    wood = kit.mottled((0.12, 0.07, 0.03), (0.3, 0.2, 0.1), 12, 0.6)
    kit.paint(named("Obstacle")[0], wood)
    places = [(between(-5, 5), between(-4, 4), -1.3) for _ in range(500)]
    kit.stones(
        places, (0.02, 0.07), kit.mottled((0.1, 0.11, 0.09), (0.26, 0.25, 0.2), 4)
    )
    fish = kit.middle_of_the_fish()
    leaf = kit.mottled((0.03, 0.14, 0.02), (0.08, 0.24, 0.03), 3)
    for x, y in [(-1.9, 0.9), (-1.5, 1.2), (-2.0, 1.45), (1.7, 1.2), (2.05, 0.8)]:
        centre, turn = vector(fish.x + x, fish.y + y, 0.005), between(0, math.tau)
        angles = [turn + 0.25 * index for index in range(25)]
        rim = [centre + vector(math.cos(at), math.sin(at), 0) * 0.19 for at in angles]
        kit.mesh([centre, *rim], [list(range(26))], leaf)
    corners = [(x, y, 0) for x, y in [(-9, -9), (9, -9), (9, 9), (-9, 9)]]
    kit.mesh(corners, [[0, 1, 2, 3]], kit.clear((0.8, 0.93, 0.88), 0.2, 0.02))
    kit.light((0.25, 0.32, 0.42), 4.5, (0.25, 0.3))
    kit.aim(fish + vector(0, -2.3, 3.9), fish + vector(0, 0, -0.3), 34)
