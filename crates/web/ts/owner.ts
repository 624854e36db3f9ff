// The life of one simulation: every call into wasm goes through here, and so all that it allocates is known.

import * as wasm from "../wasm/shoaling.js";
import { asError, ShoalingError } from "./checks.js";
import type { Context } from "./device.js";

type Resource = WeakRef<GPUBuffer | GPUTexture>;

export class Owner {
  readonly #context: Context;
  /** Weak, since most are staging buffers that wgpu soon drops. */
  readonly #resources = new Set<Resource>();
  readonly #collected = new FinalizationRegistry<Resource>((resource) => this.#resources.delete(resource));
  readonly #questions = new Set<Promise<unknown>>();
  #sea: wasm.Sea | undefined;

  constructor(context: Context, stepRate: number, seed: number) {
    this.#context = context;
    this.#sea = this.#track(() => new wasm.Sea(context.gpu, stepRate, BigInt(seed)));
  }

  get isDisposed(): boolean {
    return !this.#sea;
  }

  call<T>(work: (sea: wasm.Sea) => T): T {
    const sea = this.#sea;
    if (!sea) throw new ShoalingError("this `Sea` has been disposed of: make a new one");
    return this.#track(() => work(sea));
  }

  async ask(question: (sea: wasm.Sea) => Promise<Float64Array>): Promise<Float64Array> {
    const answer = this.call(question);
    this.#questions.add(answer);
    try {
      return await answer;
    } catch (thrown) {
      throw asError(this.#context.loss ?? thrown);
    } finally {
      this.#questions.delete(answer);
    }
  }

  /** Submits what is still waiting when the page's script ends. Drawing has usually done so by then. */
  flushSoon(): void {
    queueMicrotask(() => this.#sea?.flush());
  }

  /** Questions that are on their way still get their answers, so the memory waits for those. */
  dispose(): void {
    this.#sea?.free();
    this.#sea = undefined;
    const destroy = () => {
      for (const resource of this.#resources) resource.deref()?.destroy();
      this.#resources.clear();
    };
    if (this.#questions.size) void Promise.allSettled(this.#questions).then(destroy);
    else destroy();
  }

  #track<T>(work: () => T): T {
    const { loss, onCreate } = this.#context;
    if (loss !== undefined) throw new ShoalingError(loss);
    this.#context.onCreate = this.#note;
    try {
      return work();
    } catch (thrown) {
      throw asError(thrown);
    } finally {
      this.#context.onCreate = onCreate;
    }
  }

  readonly #note = (resource: GPUBuffer | GPUTexture): void => {
    const reference = new WeakRef(resource);
    this.#resources.add(reference);
    this.#collected.register(resource, reference);
  };
}

/** Lends a wasm object to some work, and frees it whatever happens. */
export function using<Lent extends { free(): void }, T>(lent: Lent, work: (lent: Lent) => T): T {
  try {
    return work(lent);
  } finally {
    lent.free();
  }
}
