"""What the manual's sets are built from. Points are Blender's, with Z up."""

import math
import random
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import bpy  # type: ignore[import-not-found, import-untyped, unused-ignore]
from mathutils import Vector  # type: ignore[import-not-found, import-untyped, unused-ignore]

Colour = tuple[float, float, float]
Point = Sequence[float]
between = random.uniform


def vector(*numbers: float) -> Any:
    return Vector(numbers)


def named(prefix: str) -> list[Any]:
    return [each for each in bpy.data.objects if each.name.startswith(prefix)]


def fish_places() -> list[Any]:
    drawn = bpy.context.evaluated_depsgraph_get().object_instances
    return [fish.matrix_world.translation.copy() for fish in drawn if fish.is_instance]


def middle_of_the_fish() -> Any:
    places = fish_places()
    return sum(places, Vector()) / len(places)


def node(material: Any, kind: str, **inputs: Any) -> Any:
    """An input is a value or another node's output, and is named or, as `_1`, numbered."""
    tree = material.node_tree
    made = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in inputs.items():
        key = int(name[1:]) if name[0] == "_" else name.replace("_", " ")
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, made.inputs[key])
        else:
            made.inputs[key].default_value = value
    return made


def finish(material: Any, shader: Any) -> Any:
    surface = material.node_tree.nodes["Material Output"].inputs["Surface"]
    material.node_tree.links.new(shader.outputs[0], surface)
    return material


def ramp(material: Any, share: Any, stops: dict[float, Colour]) -> Any:
    made = node(material, "ValToRGB", _0=share)
    elements = made.color_ramp.elements
    for index, (at, colour) in enumerate(stops.items()):
        stop = elements[index] if index < 2 else elements.new(at)
        stop.position, stop.color = at, (*colour, 1.0)
    return made.outputs[0]


def noise(material: Any, scale: float, detail: float = 5.0) -> Any:
    place = node(material, "NewGeometry").outputs["Position"]
    return node(material, "TexNoise", Vector=place, Scale=scale, Detail=detail)


def mottled(dark: Colour, light: Colour, scale: float, bump: float = 0.0) -> Any:
    material = bpy.data.materials.new("Mottled")
    share = noise(material, scale).outputs[0]
    normal = node(material, "Bump", Height=share, Strength=bump, Distance=1 / scale)
    colour = ramp(material, share, {0.35: dark, 0.65: light})
    return finish(
        material, node(material, "BsdfDiffuse", Color=colour, Normal=normal.outputs[0])
    )


def leafy(dark: Colour, light: Colour, scale: float) -> Any:
    material = bpy.data.materials.new("Leaf")
    colour = ramp(material, noise(material, scale).outputs[0], {0.3: dark, 0.7: light})
    front, back = (
        node(material, kind, Color=colour).outputs[0]
        for kind in ["BsdfDiffuse", "BsdfTranslucent"]
    )
    return finish(material, node(material, "MixShader", _0=0.55, _1=front, _2=back))


def clear(tint: Colour, ripples: float, shine: float) -> Any:
    """Water or glass that bends no light, so that the sun casts shadows through it."""
    material = bpy.data.materials.new("Clear")
    height = noise(material, 3.0, 1.5).outputs[0]
    normal = node(material, "Bump", Height=height, Strength=ripples, Distance=0.1)
    through = node(material, "BsdfTransparent", Color=(*tint, 1.0)).outputs[0]
    mirror = node(material, "BsdfAnisotropic", Roughness=0.03, Normal=normal.outputs[0])
    facing = node(material, "LayerWeight", Blend=0.15, Normal=normal.outputs[0])
    share = node(material, "MapRange", _0=facing.outputs["Facing"], _3=shine, _4=0.5)
    shader = node(
        material, "MixShader", _0=share.outputs[0], _1=through, _2=mirror.outputs[0]
    )
    return finish(material, shader)


def paint(thing: Any, material: Any) -> Any:
    thing.data.materials.clear()
    thing.data.materials.append(material)
    return thing


def mesh(points: Sequence[Point], faces: Sequence[Sequence[int]], material: Any) -> Any:
    data = bpy.data.meshes.new("Set")
    data.from_pydata(points, [], faces)
    data.shade_smooth()
    thing = bpy.data.objects.new("Set", data)
    bpy.context.scene.collection.objects.link(thing)
    return paint(thing, material)


def box(low: Point, high: Point, material: Any) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(Vector(low) + Vector(high)) / 2)
    bpy.context.object.scale = Vector(high) - Vector(low)
    return paint(bpy.context.object, material)


def stones(places: Sequence[Point], radii: tuple[float, float], material: Any) -> None:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2, location=(0, 0, -1000))
    model = paint(bpy.context.object, material)
    model.data.shade_smooth()
    for corner in model.data.vertices:
        corner.co *= between(0.9, 1.1)
    for place in places:
        stone, radius = model.copy(), between(*radii)
        stone.location, stone.rotation_euler.z = place, between(0, math.tau)
        stone.scale = (radius * between(1, 1.5), radius, 0.6 * radius)
        bpy.context.scene.collection.objects.link(stone)


class Blades:
    """Ribbons that taper at both ends, as one mesh."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self.faces: list[list[int]] = []

    def add(self, spine: Callable[[float], Any], width: float, pieces: int = 6) -> None:
        turn, twist, first = between(0, math.tau), between(-2, 2), len(self.points)
        for along in (index / pieces for index in range(pieces + 1)):
            angle = turn + twist * along
            side = vector(math.cos(angle), math.sin(angle), 0.4 * math.sin(9 * along))
            side *= width * math.sin(math.pi * (0.06 + 0.92 * along)) ** 0.7 / 2
            self.points += [spine(along) - side, spine(along) + side]
        rungs = range(first, len(self.points), 2)
        self.faces += [[a, a + 1, b + 1, b] for a, b in pairwise(rungs)]

    def arch(self, root: Any, rise: float, lean: Any, width: float) -> None:
        self.add(lambda at: root + vector(0, 0, rise * at) + lean * at * at, width)

    def tuft(self, root: Any, height: float, width: float, count: int) -> None:
        for _ in range(count):
            lean = vector(between(-1, 1), between(-1, 1), -0.3) * (0.4 * height)
            self.arch(root, height * between(0.6, 1.2), lean, width)

    def show(self, material: Any) -> None:
        mesh(self.points, self.faces, material)


def vary_the_koi() -> None:
    """A stage's koi all have one pattern, so each is given patches of its own."""
    material = bpy.data.materials["Look_1_0"]
    own = node(material, "ObjectInfo").outputs["Random"]
    place = node(material, "TexCoord").outputs["Object"]
    aside = node(material, "MapRange", _0=own, _4=500.0).outputs[0]
    place = node(material, "VectorMath", _0=place, _1=aside).outputs[0]
    patches = node(material, "TexNoise", Vector=place, Scale=4.0, Detail=1.5).outputs[0]
    white, red, black = (0.9, 0.88, 0.82), (0.9, 0.13, 0.01), (0.02, 0.02, 0.02)
    stops = {0.32: black, 0.34: white, 0.48: white, 0.5: red}
    colour = ramp(material, patches, stops)
    finish(
        material, node(material, "BsdfPrincipled", Base_Color=colour, Roughness=0.35)
    )


def light(sky: Colour, sun: float, slant: tuple[float, float]) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("Sky")
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (*sky, 1.0)
    bpy.ops.object.light_add(type="SUN", rotation=(*slant, 0.0))
    bpy.context.object.data.energy, bpy.context.object.data.angle = sun, 0.03


def aim(eye: Point, target: Point, lens: float) -> None:
    turn = (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y").to_euler()
    bpy.ops.object.camera_add(location=eye, rotation=turn)
    bpy.context.object.data.lens = lens
    bpy.context.scene.camera = bpy.context.object
