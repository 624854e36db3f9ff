// What draws the fish of one look: a mesh and an indirect draw for each part of its model.

import * as THREE from "three/webgpu";

import { refuse } from "../checks.js";
import type { Batch, Part } from "../instances.js";
import { lend } from "./lending.js";
import type { Model } from "./model.js";
import { type Swimmers, swimming } from "./swim.js";

/** The words of `drawIndexedIndirect`. */
const DRAW_WORDS = 5;

/** A model with its materials, which any number of looks may wear. */
export class Costume {
  readonly materials = new Map<THREE.Material, THREE.NodeMaterial>();

  constructor(
    renderer: THREE.WebGPURenderer,
    readonly model: Model,
    swimmers: Swimmers,
  ) {
    for (const original of new Set(model.parts.map((part) => part.material))) {
      const material = swimming(renderer, original, swimmers, model.clip?.texture);
      this.materials.set(original, material ?? refuse("material", original, "a node material, or a built-in one"));
    }
  }

  dispose(): void {
    for (const material of this.materials.values()) material.dispose();
    this.model.clip?.texture.dispose();
  }
}

export class PartMesh extends THREE.Mesh {
  /** That of its batch, in the last update. */
  firstInstance = 0;
  override frustumCulled = false;

  /** Only the GPU knows where the fish are: ask the `Sea`. */
  override raycast(): void {
    return;
  }
}

export class Outfit {
  readonly meshes = new Map<PartMesh, Part>();
  readonly #indirect: THREE.IndirectStorageBufferAttribute;

  /** `draws` has the arguments for each part. */
  constructor(
    renderer: THREE.WebGPURenderer,
    draws: GPUBuffer,
    readonly costume: Costume,
  ) {
    const { parts, attributes, index } = costume.model;
    const unread = new Uint32Array(DRAW_WORDS * parts.length);
    this.#indirect = lend(renderer, new THREE.IndirectStorageBufferAttribute(unread, DRAW_WORDS), draws);
    parts.forEach((part, place) => {
      const geometry = new THREE.BufferGeometry().setIndex(index).setIndirect(this.#indirect, 4 * DRAW_WORDS * place);
      Object.assign(geometry.attributes, attributes);
      this.meshes.set(new PartMesh(geometry, costume.materials.get(part.material)), part);
    });
  }

  hide(): void {
    for (const mesh of this.meshes.keys()) mesh.visible = false;
  }

  show(batch: Batch): void {
    for (const [mesh, part] of this.meshes) {
      if (part.far !== batch.far) continue;
      mesh.firstInstance = batch.first;
      mesh.visible = true;
    }
  }

  dispose(): void {
    for (const mesh of this.meshes.keys()) {
      mesh.removeFromParent();
      mesh.dispose();
      mesh.geometry.dispose();
    }
    this.#indirect.dispose();
  }
}
