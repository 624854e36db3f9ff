// Loads the wasm, and makes the device that the fish and the page's renderer share.

import load, { Gpu } from "../wasm/shoaling.js";
import { asError, refuse, ShoalingError, table } from "./checks.js";

export interface DeviceOptions {
  /** Default "high-performance". */
  powerPreference?: GPUPowerPreference;
  /** Where `shoaling_bg.wasm` is served, for a bundler that does not follow `new URL(…, import.meta.url)`. */
  wasm?: string | URL;
}

/** What goes with a device. */
export interface Context {
  gpu: Gpu;
  /** Why it was lost, once it is. */
  loss?: string;
  /** Is told of each buffer and texture that the device makes. */
  onCreate?: ((resource: GPUBuffer | GPUTexture) => void) | undefined;
}

const WGSL_FEATURES = ["packed_4x8_integer_dot_product", "pointer_composite_access"];

const contexts = new WeakMap<GPUDevice, Context>();
let loading: Promise<unknown> | undefined;

/**
 * Makes a device, with every feature and limit of its adapter, and compiles the simulation for it. Give it to your
 * renderer and to any number of `Sea`s. It rejects with a `ShoalingError` that says what the browser lacks.
 */
export async function requestDevice(options: DeviceOptions = {}): Promise<GPUDevice> {
  const { powerPreference, wasm } = table("options", options, ["powerPreference", "wasm"]);
  checkBrowser();
  // Two calls at once must not make two instances, and one that failed may be tried again.
  await (loading ??= load(wasm === undefined ? wasm : { module_or_path: wasm }).catch((cause: unknown) => {
    loading = undefined;
    const fix = "serve shoaling_bg.wasm, and give its address as `wasm`";
    throw new ShoalingError(`the wasm did not load (${String(cause)}): ${fix}`, { cause });
  }));
  const gpu = await Gpu.request(powerPreference === "low-power").catch((thrown: unknown) => {
    throw asError(thrown);
  });

  const [device, context] = [gpu.device(), { gpu } as Context];
  reportCreation(device, context);
  void device.lost.then(({ reason, message }) => {
    context.loss = `the device was lost (${message || reason}): call \`requestDevice\` again, and make a new \`Sea\``;
    gpu.free();
  });
  contexts.set(device, context);
  return device;
}

export function contextOf(device: GPUDevice): Context {
  return contexts.get(device) ?? refuse("device", device, "what `await requestDevice()` of this package gives");
}

function checkBrowser(): void {
  const { navigator, isSecureContext } = globalThis as { navigator?: Partial<Navigator>; isSecureContext?: boolean };
  if (!navigator?.gpu) {
    const cause =
      isSecureContext === false ? "only a page on https or localhost has it" : "this browser does not have it";
    throw new ShoalingError(`Shoaling needs WebGPU, and ${cause}`);
  }
  const { wgslLanguageFeatures } = navigator.gpu as Partial<GPU>;
  const missing = WGSL_FEATURES.filter((feature) => !wgslLanguageFeatures?.has(feature));
  if (missing.length) {
    throw new ShoalingError(
      `Shoaling needs WebGPU with the WGSL features ${missing.join(" and ")}: update the browser`,
    );
  }
}

/** In a browser wgpu leaves what it drops to the garbage collector, which does not feel the weight of GPU memory. */
function reportCreation(device: GPUDevice, context: Context): void {
  const report = <T extends GPUBuffer | GPUTexture>(resource: T): T => {
    context.onCreate?.(resource);
    return resource;
  };
  const [createBuffer, createTexture] = [device.createBuffer.bind(device), device.createTexture.bind(device)];
  device.createBuffer = (descriptor) => report(createBuffer(descriptor));
  device.createTexture = (descriptor) => report(createTexture(descriptor));
}
