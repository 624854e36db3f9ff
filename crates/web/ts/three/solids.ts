// A three.js object as something that fish swim round.

import * as THREE from "three/webgpu";

import type { Solid, Triangles } from "../descriptions.js";
import { checkObject, cornersOf, isMesh, piecesOf, positionsOf, settle } from "./meshes.js";

const shapes = new WeakMap<object, Triangles>();

/**
 * One solid of all the meshes in an object, where that now is. Its shape is read once, so call this again in each
 * frame for one that moves. If the `Shoals` is itself moved, turned or scaled, give it as `frame`.
 */
export function solidOf(object: THREE.Object3D, frame?: THREE.Object3D): Solid {
  checkObject("object", object);
  settle(object);
  const matrix = object.matrixWorld.clone();
  if (frame !== undefined) {
    checkObject("frame", frame);
    frame.updateWorldMatrix(true, false);
    matrix.premultiply(frame.matrixWorld.clone().invert());
  }
  const [position, turn, scale] = [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Vector3()];
  matrix.decompose(position, turn, scale);
  const { x, y, z } = new THREE.Euler().setFromQuaternion(turn, "YXZ");
  const degrees = THREE.MathUtils.RAD2DEG;
  return { mesh: shapeOf(object), position, scale, yaw: y * degrees, pitch: x * degrees, roll: z * degrees };
}

/** Plain meshes of one geometry share a shape, and so one BVH. */
function shapeOf(object: THREE.Object3D): Triangles {
  const isPlain = isMesh(object) && object.type === "Mesh" && !object.instanceMatrix && !object.children.length;
  const key = isPlain ? object.geometry : object;
  let shape = shapes.get(key);
  if (!shape) {
    const [pieces, fromWorld] = [piecesOf("object", object), object.matrixWorld.clone().invert()];
    const indices = Uint32Array.from(pieces.flatMap((piece) => cornersOf(piece, fromWorld)));
    shape = { positions: positionsOf(pieces, fromWorld), indices };
    // An object that is scaled to nothing has no inverse, and must be read again when it has grown.
    if (fromWorld.determinant() !== 0) shapes.set(key, shape);
  }
  return shape;
}
