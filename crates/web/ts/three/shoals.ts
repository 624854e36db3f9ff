// The `Object3D` that draws a sea's fish.

import * as TSL from "three/tsl";
import * as THREE from "three/webgpu";

import { refuse, whole } from "../checks.js";
import { Instances, type View } from "../instances.js";
import { ownerOf, type Sea } from "../sea.js";
import { checkRenderer, lend } from "./lending.js";
import { bake, type ModelOptions } from "./model.js";
import { Costume, Outfit, type PartMesh } from "./outfit.js";
import { plainFish } from "./plain-fish.js";
import type { Swimmers } from "./swim.js";

/** `Species::LOOKS`, less one. */
const LAST_LOOK = 1023;
/** A fish that is shorter than this on the screen, in pixels, is drawn as its distant model. */
const LEAST_PIXELS = 14;
/** Takes depths from -1 to 1 to those from 0 to 1. */
const FROM_WEBGL = new THREE.Matrix4().makeScale(1, 1, 0.5).setPosition(0, 0, 0.5);

const [matrix, eye, size] = [new THREE.Matrix4(), new THREE.Vector3(), new THREE.Vector2()];

/**
 * All the fish of a `Sea`, under the scene's own lights, shadows and fog. They go from the simulation to the screen
 * without leaving the GPU. Set `castShadow`, `receiveShadow`, `layers` and `renderOrder` as on a mesh.
 *
 * Fish that the camera cannot see are culled, unless they cast shadows or `frustumCulled` is false, as it must be
 * for a mirror.
 */
export class Shoals extends THREE.Object3D {
  /** From 0 to 1. It fades in `fishGlow`. */
  night = 0;
  /** Fish farther from the camera than so many metres are not drawn. */
  maxDistance = Infinity;
  readonly #sea: Sea;
  readonly #renderer: THREE.WebGPURenderer;
  readonly #instances: Instances;
  readonly #swimmers: Swimmers;
  /** What a look wears until it is given a model of its own. */
  readonly #usual: Costume;
  readonly #outfits = new Map<number, Outfit>();

  /** `renderer` has the sea's device, and has started. `model` and `options` are as for `setModel`, for every look. */
  constructor(
    sea: Sea,
    renderer: THREE.WebGPURenderer,
    model: THREE.Object3D = plainFish(),
    options: ModelOptions = {},
  ) {
    super();
    ownerOf(sea);
    checkRenderer(renderer, sea.device);
    const baked = bake(model, options);
    this.#sea = sea;
    this.#renderer = renderer;
    this.#instances = new Instances(sea);
    this.#swimmers = {
      wgsl: this.#instances.wgsl,
      instances: TSL.storage(this.#lendInstances(), "uvec4").toReadOnly(),
      firstOf: (mesh) => (mesh as PartMesh).firstInstance,
    };
    try {
      this.#usual = new Costume(renderer, baked, this.#swimmers);
    } catch (error) {
      this.#instances.dispose();
      throw error;
    }
    sea.addEventListener("dispose", this.#onSeaDisposed);
  }

  /**
   * Draws the schools that have this `look` as the meshes in `model`, centred and fitted to the body length. It is read
   * once and left as it was, and its materials are copied.
   */
  setModel(look: number, model: THREE.Object3D, options: ModelOptions = {}): void {
    whole("look", look, LAST_LOOK);
    this.#dress(look, new Costume(this.#renderer, bake(model, options), this.#swimmers));
  }

  /** The copies of its model's materials that a look is drawn with. Change these to change the fish. */
  materialsOf(look: number): THREE.NodeMaterial[] {
    return [...(this.#outfits.get(whole("look", look, LAST_LOOK))?.costume ?? this.#usual).materials.values()];
  }

  /** Call it once a frame, between `sea.advance` and `renderer.render`. */
  update(camera: THREE.Camera): void {
    const [instances, before, view] = [this.#instances, this.#instances.buffer, this.#viewOf(camera)];
    const batches = instances.update(view);
    const bare = new Set(batches.map(({ look }) => look).filter((look) => !this.#outfits.has(look)));
    for (const look of bare) this.#dress(look, this.#usual);
    // Their draws were not there to be filled.
    if (bare.size) instances.update(view);
    if (instances.buffer !== before) {
      this.#swimmers.instances.value.dispose();
      this.#swimmers.instances.value = this.#lendInstances();
    }

    for (const outfit of this.#outfits.values()) outfit.hide();
    for (const batch of batches) this.#outfits.get(batch.look)?.show(batch);
    for (const mesh of [...this.#outfits.values()].flatMap((outfit) => [...outfit.meshes.keys()])) {
      mesh.castShadow = this.castShadow;
      mesh.receiveShadow = this.receiveShadow;
      mesh.renderOrder = this.renderOrder;
      mesh.layers.mask = this.layers.mask;
    }
  }

  /** Frees all that it made, and leaves the scene. Disposing of the `Sea` does this too. */
  override dispose(): void {
    this.#sea.removeEventListener("dispose", this.#onSeaDisposed);
    for (const look of this.#outfits.keys()) this.#undress(look);
    this.#usual.dispose();
    this.#swimmers.instances.value.dispose();
    this.#instances.dispose();
    this.removeFromParent().dispatchEvent({ type: "dispose" });
  }

  readonly #onSeaDisposed = () => this.dispose();

  /** The attribute's own array is never read: the shader sees the whole of the buffer. */
  #lendInstances(): THREE.StorageBufferAttribute {
    return lend(this.#renderer, new THREE.StorageBufferAttribute(new Uint32Array(4), 4), this.#instances.buffer);
  }

  #dress(look: number, costume: Costume): void {
    const { parts, clip, radius } = costume.model;
    const draws = this.#instances.setModel(look, parts, { seconds: clip?.seconds, radius });
    this.#undress(look);
    const outfit = new Outfit(this.#renderer, draws, costume);
    outfit.hide();
    this.#outfits.set(look, outfit);
    this.add(...outfit.meshes.keys());
  }

  #undress(look: number): void {
    const outfit = this.#outfits.get(look);
    outfit?.dispose();
    if (outfit?.costume !== this.#usual) outfit?.costume.dispose();
    this.#outfits.delete(look);
  }

  /** The sea's coordinates are this object's own. */
  #viewOf(camera: THREE.Camera): View {
    if (!(camera as Partial<THREE.Camera> | undefined)?.isCamera) refuse("camera", camera, "a three.js `Camera`");
    this.updateWorldMatrix(true, false);
    camera.updateWorldMatrix(true, false);
    eye.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(matrix.copy(this.matrixWorld).invert());
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(this.matrixWorld);
    // A camera keeps WebGL's depths until it has been rendered with.
    if (camera.coordinateSystem === THREE.WebGLCoordinateSystem && !camera.reversedDepth)
      matrix.premultiply(FROM_WEBGL);
    // A fish is this many pixels long at a distance of one length.
    const pixels = (this.#renderer.getDrawingBufferSize(size).y * Math.abs(camera.projectionMatrix.elements[5])) / 2;
    return {
      eye,
      clipFromWorld: this.frustumCulled && !this.castShadow ? matrix.elements : undefined,
      maxDistance: this.maxDistance,
      detailDistance: "isPerspectiveCamera" in camera ? pixels / LEAST_PIXELS : undefined,
      night: this.night,
    };
  }
}
