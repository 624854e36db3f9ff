// Schools of fish on WebGPU, for any renderer. `shoaling/three` draws them in three.js.

export type { Census, Fish, FishEvent, FishEvents, Found, Hit, SchoolSummary } from "./answers.js";
export { ShoalingError } from "./checks.js";
export type * from "./descriptions.js";
export { type DeviceOptions, requestDevice } from "./device.js";
export { type Batch, Instances, type Motion, type Part, type View } from "./instances.js";
export { Sea } from "./sea.js";
export { type Preset, PRESETS, SPECIES_KEYS, type SpeciesKey } from "./species.js";
