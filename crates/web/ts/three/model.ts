// A page's model, fitted to a fish by the library, with its clip as a texture and a simpler self for the distance.

import * as THREE from "three/webgpu";

import { Baked } from "../../wasm/shoaling.js";
import { asError, numbers, refuse, table } from "../checks.js";
import type { Point } from "../descriptions.js";
import type { Part } from "../instances.js";
import { using } from "../owner.js";
import { checkObject, cornersOf, matrixOf, type Piece, piecesOf, positionsOf, settle, vertexCount } from "./meshes.js";

export interface ModelOptions {
  /** What it plays, faster as a fish swims faster. With none, a wave runs down its body. */
  clip?: THREE.AnimationClip | undefined;
  /** Which way its nose points. Default +Z. */
  nose?: Point | undefined;
}

/** The triangles that one material draws at one level of detail, as a range of the model's index. */
export interface PaintedPart extends Part {
  material: THREE.Material;
}

export interface Model {
  attributes: Record<string, THREE.BufferAttribute>;
  index: THREE.BufferAttribute;
  parts: PaintedPart[];
  /** Of a ball that holds every pose, in body lengths. */
  radius: number;
  clip: { seconds: number; texture: THREE.DataArrayTexture } | undefined;
}

/** As the library samples a glTF's clip. */
const FRAMES_A_SECOND = 30;
const FRAMES = [32, 240] as const;
/** A large model gets fewer frames, to keep its vertices times its frames within this. */
const USUAL_SAMPLES = 1 << 22;
const FEWEST_FRAMES = 16;
/** These are baked, or mean nothing once the rest is. */
const SPENT_ATTRIBUTES = ["position", "normal", "tangent", "skinIndex", "skinWeight"];

export function bake(object: THREE.Object3D, options: ModelOptions): Model {
  checkObject("model", object);
  const { clip, nose = [0, 0, 1] } = table("options", options, ["clip", "nose"]);
  if (clip !== undefined && !(clip instanceof THREE.AnimationClip && clip.duration > 0)) {
    refuse("clip", clip, "an `AnimationClip` that lasts some time, such as one of a glTF's `animations`");
  }
  settle(object);
  const [pieces, fromWorld] = [piecesOf("model", object), object.parent?.matrixWorld.clone() ?? new THREE.Matrix4()];
  fromWorld.invert();
  const attributes = otherAttributes(pieces);
  const { corners, materials } = paintedTriangles(pieces, fromWorld);
  const input = [
    positionsOf(pieces, fromWorld),
    normalsOf(pieces, fromWorld),
    attributes.uv?.itemSize === 2 ? (attributes.uv.array as Float32Array) : new Float32Array(2 * vertexCount(pieces)),
    corners,
    Float32Array.from(numbers("nose", nose, 3)),
    clip ? framesOf(object, clip, pieces, fromWorld) : new Float32Array(),
  ] as const;
  try {
    return using(new Baked(...input, clip?.duration ?? 0), (baked) => {
      attributes.position = new THREE.BufferAttribute(baked.positions(), 3);
      attributes.normal = new THREE.BufferAttribute(baked.normals(), 3);
      const played = clip && { seconds: clip.duration, texture: clipTexture(baked) };
      return { attributes, ...sortByMaterial(baked, materials), radius: baked.radius(), clip: played };
    });
  } catch (thrown) {
    throw asError(thrown);
  }
}

/** The triangles, and the material of each vertex. Only that outlasts the making of the distant model. */
function paintedTriangles(pieces: Piece[], fromWorld: THREE.Matrix4) {
  const materials = new Map<number, THREE.Material>();
  const corners = pieces.flatMap((piece) => {
    const [all, { material, geometry }] = [cornersOf(piece, fromWorld), piece.mesh];
    const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: all.length, materialIndex: 0 }];
    return groups.flatMap(({ start, count, materialIndex = 0 }) => {
      const paint = [material].flat()[materialIndex];
      if (!paint) return [];
      const own = all.slice(start, start + count);
      for (const corner of own) materials.set(corner, paint);
      return own;
    });
  });
  return { corners: Uint32Array.from(corners), materials };
}

function sortByMaterial(baked: Baked, materials: Map<number, THREE.Material>): Pick<Model, "index" | "parts"> {
  const [index, parts]: [number[], PaintedPart[]] = [[], []];
  for (const far of [false, true]) {
    const corners = baked.indices(far);
    for (const material of new Set(materials.values())) {
      const start = index.length;
      for (let first = 0; first < corners.length; first += 3) {
        const triangle = corners.subarray(first, first + 3);
        // A vertex on the border of two materials has only one of them, so the corners vote.
        const [a, b, c] = Array.from(triangle, (corner) => materials.get(corner));
        if ((b === c ? b : a) === material) index.push(...triangle);
      }
      if (index.length > start) parts.push({ material, far, start, count: index.length - start });
    }
  }
  return { index: new THREE.BufferAttribute(Uint32Array.from(index), 1), parts };
}

function normalsOf(pieces: Piece[], fromWorld: THREE.Matrix4): Float32Array {
  const [normals, normal] = [new Float32Array(3 * vertexCount(pieces)), new THREE.Vector3()];
  for (const piece of pieces) {
    let { geometry } = piece.mesh;
    if (!geometry.hasAttribute("normal")) (geometry = geometry.clone()).computeVertexNormals();
    const matrix = new THREE.Matrix3().getNormalMatrix(matrixOf(piece, fromWorld));
    for (let index = 0; index < piece.count; index++) {
      normal.fromBufferAttribute(geometry.getAttribute("normal"), index).applyNormalMatrix(matrix);
      normal.toArray(normals, 3 * (piece.first + index));
    }
  }
  return normals;
}

/** Texture coordinates, colours and the page's own, for all the vertices. A mesh that lacks a colour is white. */
function otherAttributes(pieces: Piece[]): Record<string, THREE.BufferAttribute> {
  const merged: Record<string, THREE.BufferAttribute> = {};
  for (const { mesh, first, count } of pieces) {
    for (const [name, own] of Object.entries(mesh.geometry.attributes)) {
      if (SPENT_ATTRIBUTES.includes(name)) continue;
      const blank = () => new Float32Array(own.itemSize * vertexCount(pieces)).fill(name === "color" ? 1 : 0);
      const all = (merged[name] ??= new THREE.BufferAttribute(blank(), own.itemSize));
      for (let index = 0; index < Math.min(count, own.count); index++) {
        for (let axis = 0; axis < Math.min(all.itemSize, own.itemSize); axis++) {
          all.setComponent(first + index, axis, own.getComponent(index, axis));
        }
      }
    }
  }
  return merged;
}

/** Has three.js play the clip, so that whatever it can animate works. The model is left as it was. */
function framesOf(object: THREE.Object3D, clip: THREE.AnimationClip, pieces: Piece[], fromWorld: THREE.Matrix4) {
  const vertices = vertexCount(pieces);
  const wanted = THREE.MathUtils.clamp(Math.round(clip.duration * FRAMES_A_SECOND), ...FRAMES);
  const count = Math.max(Math.min(wanted, Math.floor(USUAL_SAMPLES / vertices)), FEWEST_FRAMES);
  const [frames, mixer] = [new Float32Array(3 * vertices * count), new THREE.AnimationMixer(object)];
  mixer.clipAction(clip).play();
  for (let frame = 0; frame < count; frame++) {
    mixer.setTime((clip.duration * frame) / count);
    settle(object);
    frames.set(positionsOf(pieces, fromWorld), 3 * vertices * frame);
  }
  mixer.stopAllAction().uncacheRoot(object);
  settle(object);
  return frames;
}

function clipTexture(baked: Baked): THREE.DataArrayTexture {
  const texture = new THREE.DataArrayTexture(baked.clip_texels(), ...baked.clip_size());
  texture.format = THREE.RGIntegerFormat;
  texture.type = THREE.UnsignedIntType;
  texture.needsUpdate = true;
  return texture;
}
