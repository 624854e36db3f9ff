// The fish as a buffer of instances, for any WebGPU renderer.

import * as wasm from "../wasm/shoaling.js";
import { each, number, numbers, optionalNumber, ShoalingError, table, whole } from "./checks.js";
import type { Point } from "./descriptions.js";
import type { Owner } from "./owner.js";
import { ownerOf, type Sea } from "./sea.js";

export interface View {
  eye: Point;
  /** The projection times the view matrix, by columns, with depth from 0 to 1. Fish outside it are culled. */
  clipFromWorld?: Iterable<number> | undefined;
  /** Fish farther from the eye than so many metres are culled. */
  maxDistance?: number | undefined;
  /** Fish farther from the eye than so many of their own lengths go to the far batches. */
  detailDistance?: number | undefined;
  /** From 0 to 1. It fades in each species' glow. */
  night?: number | undefined;
}

/** The visible fish of one look at one level of detail, whatever their schools. */
export interface Batch {
  look: number;
  far: boolean;
  /** The index in `buffer` of its first instance. It is a multiple of 16. */
  first: number;
}

/** A range of a model's indices, which one draw takes at one level of detail. */
export interface Part {
  far: boolean;
  start: number;
  count: number;
}

export interface Motion {
  /** The length of its clip, which sets the pace of `tail_phase`. */
  seconds?: number | undefined;
  /** Of a ball that holds it in every pose, in body lengths. Default 1. */
  radius?: number;
}

const VIEW_KEYS = ["eye", "clipFromWorld", "maxDistance", "detailDistance", "night"] satisfies (keyof View)[];

/** The fish that one camera sees. They are culled and posed on the GPU, and never read back. */
export class Instances {
  /** 80 bytes a fish, as the struct `FishInstance` of `wgsl`. An update may destroy it, and make a larger one. */
  buffer: GPUBuffer;
  /** WGSL that makes a mesh swim: `fish_pose`, `fish_swim` and `fish_play`. */
  readonly wgsl: string;
  readonly #sea: Sea;
  readonly #owner: Owner;
  #instances: wasm.Instances | undefined;

  constructor(sea: Sea) {
    this.#sea = sea;
    this.#owner = ownerOf(sea);
    this.#instances = this.#owner.call((inner) => new wasm.Instances(inner));
    this.buffer = this.#instances.buffer();
    this.wgsl = wasm.swim_wgsl();
    sea.addEventListener("dispose", this.dispose);
  }

  /**
   * Says how a look is drawn. The buffer that it returns has the 20 bytes of `drawIndexedIndirect` for each part, and
   * each update brings up to date those that have a batch. The look's last one is destroyed.
   */
  setModel(look: number, parts: Iterable<Part>, motion: Motion = {}): GPUBuffer {
    const { seconds, radius = 1 } = table("motion", motion, ["seconds", "radius"]);
    const rows = each("part", parts, (part) => {
      const { far, start, count } = table("part", part);
      return [far ? 1 : 0, whole("start", start), whole("count", count)];
    });
    const rest = [Uint32Array.from(rows.flat()), optionalNumber("seconds", seconds), number("radius", radius)] as const;
    return this.#call((instances, sea) => instances.set_model(sea, whole("look", look), ...rest));
  }

  /** Fills the buffer. Call it once a frame, after the steps and before the draws. */
  update(view: View): Batch[] {
    const { eye, clipFromWorld, maxDistance, detailDistance, night = 0 } = table("view", view, VIEW_KEYS);
    return this.#call((instances, sea) => {
      const rows = instances.update(
        sea,
        Float32Array.from(numbers("eye", eye, 3)),
        clipFromWorld && Float32Array.from(numbers("clipFromWorld", clipFromWorld, 16)),
        optionalNumber("maxDistance", maxDistance),
        optionalNumber("detailDistance", detailDistance),
        number("night", night),
      );
      const buffer = instances.buffer();
      if (buffer !== this.buffer) this.buffer.destroy();
      this.buffer = buffer;
      return Array.from({ length: rows.length / 3 }, (_, row) => {
        const [look = 0, far, first = 0] = rows.subarray(3 * row);
        return { look, far: far === 1, first };
      });
    });
  }

  /** Disposing of the `Sea` does this too. */
  readonly dispose = (): void => {
    this.#sea.removeEventListener("dispose", this.dispose);
    this.#instances?.free();
    this.#instances = undefined;
  };

  #call<T>(work: (instances: wasm.Instances, sea: wasm.Sea) => T): T {
    return this.#owner.call((sea) => {
      if (!this.#instances) throw new ShoalingError("these fish have been disposed of: make new ones");
      return work(this.#instances, sea);
    });
  }
}
