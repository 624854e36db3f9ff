// Has three.js bind buffers that it did not make. It has no public way, so all that relies on its insides is here.

import * as THREE from "three/webgpu";

import { refuse, ShoalingError } from "../checks.js";

const OLDEST_REVISION = 187;
const NEWEST_TESTED = 188;

interface Backend {
  isWebGPUBackend?: boolean;
  device?: GPUDevice | null;
  get(attribute: THREE.BufferAttribute): { buffer?: unknown };
  createStorageAttribute(attribute: THREE.BufferAttribute): void;
}

function backendOf(renderer: THREE.WebGPURenderer): Backend {
  return renderer.backend as unknown as Backend;
}

/** Disposing of the attribute destroys the buffer, if three.js has used it. */
export function lend<T extends THREE.BufferAttribute>(
  renderer: THREE.WebGPURenderer,
  attribute: T,
  buffer: GPUBuffer,
): T {
  backendOf(renderer).get(attribute).buffer = buffer;
  return attribute;
}

/** Refuses a renderer that would draw nothing, and say nothing of why. */
export function checkRenderer(renderer: THREE.WebGPURenderer, device: GPUDevice): void {
  const install = `install three 0.${OLDEST_REVISION} to 0.${NEWEST_TESTED}`;
  if (parseInt(THREE.REVISION) < OLDEST_REVISION) {
    throw new ShoalingError(`three.js r${THREE.REVISION} is too old for Shoaling: ${install}`);
  }
  const make = "`new WebGPURenderer({ device })`";
  if (!(renderer as Partial<THREE.WebGPURenderer> | undefined)?.isWebGPURenderer) {
    refuse("renderer", renderer, `${make}, from "three/webgpu"`);
  }
  const backend = backendOf(renderer);
  if (!backend.isWebGPUBackend) {
    throw new ShoalingError(`\`renderer\` draws with WebGL: use ${make}, without \`forceWebGL\``);
  }
  if (!backend.device) throw new ShoalingError("`renderer` has not started: `await renderer.init()` first");
  if (backend.device !== device) {
    throw new ShoalingError(`\`renderer\` has a device of its own: use ${make}, with the device of the \`Sea\``);
  }
  if (!takesLoans(backend)) {
    throw new ShoalingError(`three.js r${THREE.REVISION} does not keep its buffers as Shoaling expects: ${install}`);
  }
}

/** Whether it keeps an attribute's buffer where `lend` puts one, and leaves one that it finds there. */
function takesLoans(backend: Backend): boolean {
  try {
    const attribute = new THREE.StorageBufferAttribute(1, 4);
    backend.createStorageAttribute(attribute);
    const { buffer } = backend.get(attribute);
    if (!(buffer instanceof GPUBuffer)) return false;
    backend.createStorageAttribute(attribute);
    buffer.destroy();
    return backend.get(attribute).buffer === buffer;
  } catch {
    return false;
  }
}
