// The nodes that place each vertex, by the library's own WGSL.

import * as TSL from "three/tsl";
import * as THREE from "three/webgpu";

type Float = THREE.Node<"float">;

/** A `FishInstance` is so many `vec4u`. */
const WORDS = 5;

const traits = TSL.varyingProperty("vec3", "fishTraits");

/** For a fish's material: a number from 0 to 1 that is its own for life. */
export const fishVariation: Float = traits.x;
/** From 0 to 1: how much it is darting. */
export const fishStartle: Float = traits.y;
/** Its species' `glow`, times the `night` of its `Shoals`. */
export const fishGlow: Float = traits.z;

/** The columns of the result are the position, the normal and the traits. */
function source(hasClip: boolean): string {
  return `fn shoaling_vertex(a: vec4u, b: vec4u, c: vec4u, d: vec4u, e: vec4u, point: vec3f, normal: vec3f
      ${hasClip ? ", clip: texture_2d_array<u32>, index: u32" : ""}) -> mat3x3f {
    let fish = FishInstance(
      bitcast<vec3f>(a.xyz), bitcast<f32>(a.w), bitcast<vec3f>(b.xyz), bitcast<f32>(b.w), bitcast<vec4f>(c),
      bitcast<f32>(d.x), bitcast<f32>(d.y), d.z, d.w, e.x, e.y, e.z, e.w,
    );
    let pose = fish_pose(fish);
    let now = ${hasClip ? "fish_play(pose, point, normal, clip, index)" : "fish_swim(pose, point, normal)"};
    return mat3x3f(now.position, now.normal, vec3f(fish_variation(fish), fish_startle(fish), fish.glow));
  }`;
}

export interface Swimmers {
  wgsl: string;
  instances: THREE.StorageBufferNode<"uvec4">;
  /** The first instance of the batch that a mesh draws. */
  firstOf: (mesh: THREE.Object3D | null) => number;
}

/** A copy of a material that draws instances. A `positionNode` of its own moves the vertex before it swims. */
export function swimming(
  renderer: THREE.WebGPURenderer,
  original: THREE.Material,
  { wgsl, instances, firstOf }: Swimmers,
  clip: THREE.Texture | undefined,
): THREE.NodeMaterial | null {
  const material = renderer.library.fromMaterial(original.clone()) as THREE.NodeMaterial | null;
  if (!material) return null;
  const point = material.positionNode ?? TSL.positionLocal;
  const place = TSL.wgslFn(source(clip !== undefined), [TSL.wgsl(wgsl)]);
  const first = TSL.uniform(0, "uint").onObjectUpdate(({ object }) => firstOf(object));
  material.positionNode = TSL.Fn(() => {
    const start = TSL.instanceIndex.add(first).mul(WORDS);
    const words = Array.from({ length: WORDS }, (_, word) => instances.element(start.add(word)));
    const frames = clip ? [TSL.texture(clip), TSL.vertexIndex] : [];
    const matrix = (place(...words, point, TSL.normalLocal, ...frames) as THREE.Node<"mat3">).toVar();
    // The types do not know that a matrix has columns.
    const placed = matrix as unknown as THREE.ArrayNode<"vec3">;
    TSL.normalLocal.assign(placed.element(1));
    traits.assign(placed.element(2));
    return placed.element(0);
  })();
  return material;
}
