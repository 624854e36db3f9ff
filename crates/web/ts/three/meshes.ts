// The meshes under an `Object3D`, as one list of triangles.

import * as THREE from "three/webgpu";

import { refuse, ShoalingError } from "../checks.js";

/** A mesh, or one instance of an `InstancedMesh`. */
export interface Piece {
  mesh: THREE.Mesh;
  instance: THREE.Matrix4;
  /** Where its vertices start among all, and how many there are. */
  first: number;
  count: number;
}

export function isMesh(object: THREE.Object3D): object is THREE.Mesh & { instanceMatrix?: THREE.BufferAttribute } {
  return "isMesh" in object;
}

export function checkObject(field: string, object: THREE.Object3D): void {
  if (!(object as Partial<THREE.Object3D> | undefined)?.isObject3D) {
    refuse(field, object, "an `Object3D`, such as `new Mesh(geometry, material)` or a glTF's `scene`");
  }
}

export function piecesOf(field: string, object: THREE.Object3D): Piece[] {
  const pieces: Piece[] = [];
  let first = 0;
  object.traverse((mesh) => {
    if (!isMesh(mesh) || !mesh.geometry.hasAttribute("position")) return;
    const { count } = mesh.geometry.getAttribute("position");
    for (let index = 0; index < (mesh.instanceMatrix ? mesh.count : 1); index++) {
      const instance = new THREE.Matrix4();
      if (mesh.instanceMatrix) instance.fromArray(mesh.instanceMatrix.array, 16 * index);
      pieces.push({ mesh, instance, first, count });
      first += count;
    }
  });
  if (!first) throw new ShoalingError(`\`${field}\` has no triangles: use a \`Mesh\`, or an object with meshes in it`);
  return pieces;
}

export function vertexCount(pieces: Piece[]): number {
  return pieces.reduce((sum, piece) => sum + piece.count, 0);
}

/** Brings the matrices up to date. Only `updateMatrixWorld` tells a skinned mesh where it now is. */
export function settle(object: THREE.Object3D): void {
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
}

/** Takes a piece's vertices into the frame that `fromWorld` leads to. */
export function matrixOf({ mesh, instance }: Piece, fromWorld: THREE.Matrix4): THREE.Matrix4 {
  return fromWorld.clone().multiply(mesh.matrixWorld).multiply(instance);
}

/** Every vertex as it is now posed, by morphs and joints too. */
export function positionsOf(pieces: Piece[], fromWorld: THREE.Matrix4): Float32Array {
  const [positions, point] = [new Float32Array(3 * vertexCount(pieces)), new THREE.Vector3()];
  for (const piece of pieces) {
    const matrix = matrixOf(piece, fromWorld);
    for (let index = 0; index < piece.count; index++) {
      piece.mesh
        .getVertexPosition(index, point)
        .applyMatrix4(matrix)
        .toArray(positions, 3 * (piece.first + index));
    }
  }
  return positions;
}

/** Three indices among all the vertices for each of its triangles, turned to face out if the piece is mirrored. */
export function cornersOf(piece: Piece, fromWorld: THREE.Matrix4): number[] {
  const { index } = piece.mesh.geometry;
  const isMirrored = matrixOf(piece, fromWorld).determinant() < 0;
  const length = 3 * Math.floor((index?.count ?? piece.count) / 3);
  return Array.from({ length }, (_, corner) => {
    const place = isMirrored ? corner + 2 - 2 * (corner % 3) : corner;
    return piece.first + (index ? index.getX(place) : place);
  });
}
