// The fish that is drawn when a page gives no model.

import * as TSL from "three/tsl";
import * as THREE from "three/webgpu";

import { fishGlow, fishStartle, fishVariation } from "./swim.js";

/** Sections from the tail's tip to the nose: z, half the height and half the width, in body lengths. */
const SECTIONS = [
  [-0.5, 0.13, 0.001],
  [-0.42, 0.06, 0.004],
  [-0.35, 0.022, 0.01],
  [-0.2, 0.062, 0.028],
  [-0.03, 0.1, 0.046],
  [0.14, 0.112, 0.054],
  [0.3, 0.092, 0.048],
  [0.43, 0.05, 0.03],
  [0.5, 0.004, 0.003],
] as const;
const SIDES = 8;
/** How far the middle of the tail's edge is drawn in, in body lengths. */
const FORK = 0.07;

export function plainFish(): THREE.Mesh {
  const [points, colours, corners]: [number[], number[], number[]] = [[], [], []];
  const [back, belly] = [new THREE.Color(0x4f86a3), new THREE.Color(0xe8f0f2)];
  SECTIONS.forEach(([z, height, width], section) => {
    for (let side = 0; side < SIDES; side++) {
      const [x, y] = [Math.cos((2 * Math.PI * side) / SIDES), Math.sin((2 * Math.PI * side) / SIDES)];
      points.push(width * x, height * y, section ? z : z + FORK * (1 - Math.abs(y)));
      colours.push(...belly.clone().lerp(back, THREE.MathUtils.smoothstep(y, 0, 1)));
      const [here, next] = [SIDES * section + side, SIDES * section + ((side + 1) % SIDES)];
      if (section) corners.push(here - SIDES, next - SIDES, next, here - SIDES, next, here);
    }
  });
  const geometry = new THREE.BufferGeometry().setIndex(corners);
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(points, 3));
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));

  const material = new THREE.MeshStandardNodeMaterial({ vertexColors: true, roughness: 0.4, metalness: 0.2 });
  material.colorNode = TSL.materialColor.mul(fishVariation.mul(0.3).add(0.7).add(fishStartle.mul(0.5)));
  material.emissiveNode = TSL.color(0.1, 0.6, 0.7).mul(fishGlow);
  return new THREE.Mesh(geometry, material);
}
