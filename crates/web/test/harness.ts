// What the checks share. Each is an exported function that throws, or returns what it measured.

import { requestDevice, type School, Sea, ShoalingError, type World } from "shoaling";
import type { Shoals } from "shoaling/three";
import * as THREE from "three/webgpu";

export const SIDE = 128;
export const KOI = { preset: "koi", count: 6, home: [0, 0], home_radius: 3 } satisfies School;
export const SHOAL = { preset: "shoal", count: 200, home: [0, 0], home_radius: 5 } satisfies School;

export type Colour = [red: number, green: number, blue: number];

let shared: Promise<GPUDevice> | undefined;

/** Compiling takes long on a software adapter, so the checks share a device. */
export function sharedDevice(): Promise<GPUDevice> {
  return (shared ??= requestDevice());
}

export async function newSea(world: World = {}): Promise<Sea> {
  return new Sea(await sharedDevice(), world);
}

export function require(holds: boolean, claim: string): asserts holds {
  if (!holds) throw new Error(`it is not so that ${claim}`);
}

export function first<T>(list: T[]): T {
  require(list[0] !== undefined, "the list has an item");
  return list[0];
}

export function distance(from: number[], to: number[]): number {
  return Math.hypot(...from.map((value, axis) => value - (to[axis] ?? NaN)));
}

export async function refusal(call: () => unknown): Promise<string> {
  try {
    await call();
  } catch (error) {
    require(error instanceof ShoalingError, `${String(error)} is a ShoalingError`);
    return error.message;
  }
  throw new Error(`${call.toString()} was not refused`);
}

export async function refuses(call: () => unknown, words: string): Promise<void> {
  const message = await refusal(call);
  require(message.includes(words), `"${message}" says "${words}"`);
}

export function box(material: THREE.Material | THREE.Material[]): THREE.Mesh {
  return new THREE.Mesh(new THREE.BoxGeometry(0.4, 0.4, 1), material);
}

export function flat(color: THREE.ColorRepresentation): THREE.MeshBasicNodeMaterial {
  return new THREE.MeshBasicNodeMaterial({ color });
}

export const isRed = ([red, green, blue]: Colour) => red > 200 && green < 50 && blue < 50;
export const isGreen = ([red, green, blue]: Colour) => green > 100 && red < 50 && blue < 50;

export class Picture {
  constructor(private readonly bytes: Uint8ClampedArray) {}

  at(point: number[], camera: THREE.Camera): Colour {
    const { x, y } = new THREE.Vector3().fromArray(point).project(camera);
    return this.#pixel(Math.floor((SIDE * (1 - y)) / 2) * SIDE + Math.floor((SIDE * (1 + x)) / 2));
  }

  count(isIt: (colour: Colour) => boolean): number {
    return Array.from({ length: SIDE * SIDE }, (_, index) => this.#pixel(index)).filter(isIt).length;
  }

  #pixel(index: number): Colour {
    return [...this.bytes.subarray(4 * index, 4 * index + 3)] as Colour;
  }
}

/** A small canvas on black, whose pixels are the shaders' own values. */
export class Stage {
  readonly scene = new THREE.Scene();

  private constructor(readonly renderer: THREE.WebGPURenderer) {}

  static async on(device: GPUDevice): Promise<Stage> {
    const renderer = await new THREE.WebGPURenderer({ device, alpha: false }).init();
    renderer.setSize(SIDE, SIDE);
    renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    renderer.shadowMap.enabled = true;
    return new Stage(renderer);
  }

  /** It waits for a frame of the browser's, since three.js draws a shadow map only once in each. */
  async shoot(camera: THREE.Camera, shoals?: Shoals): Promise<Picture> {
    await new Promise(requestAnimationFrame);
    shoals?.update(camera);
    this.renderer.render(this.scene, camera);
    const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d");
    require(context !== null, "there is a 2D canvas");
    context.drawImage(this.renderer.domElement, 0, 0);
    return new Picture(context.getImageData(0, 0, SIDE, SIDE).data);
  }
}

/** Looks straight down from a point, on a square of so many metres. */
export function above([x = 0, y = 0, z = 0]: number[], width: number): THREE.OrthographicCamera {
  const camera = new THREE.OrthographicCamera(-width / 2, width / 2, width / 2, -width / 2, 0, 50);
  camera.position.set(x, y, z);
  return camera.rotateX(-Math.PI / 2);
}
