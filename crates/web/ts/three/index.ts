// Draws a `Sea` in a three.js scene.

export type { ModelOptions } from "./model.js";
export { Shoals } from "./shoals.js";
export { solidOf } from "./solids.js";
export { fishGlow, fishStartle, fishVariation } from "./swim.js";
