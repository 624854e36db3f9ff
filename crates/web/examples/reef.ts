// Terrain, rocks, shadows and fog of the page's own, with a bait ball, and mantas that play their model's clip.

import { requestDevice, Sea } from "shoaling";
import { Shoals, solidOf } from "shoaling/three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import * as THREE from "three/webgpu";

import mantaUrl from "../../../scenes/meshes/manta.glb?url";

const SAMPLES = 81;
const CELL = 1.5;
const WIDTH = (SAMPLES - 1) * CELL;
const WATER = new THREE.Color(0x1a6f8e);

// A plane's vertices are in the order of a heightfield's samples, so one list serves both.
const ground = new THREE.PlaneGeometry(WIDTH, WIDTH, SAMPLES - 1, SAMPLES - 1).rotateX(-Math.PI / 2);
const points = ground.getAttribute("position");
const heights = Float32Array.from({ length: points.count }, (_, index) => {
  const [x, z] = [points.getX(index), points.getZ(index)];
  return -8 + 0.5 * Math.sin(0.35 * x + Math.sin(0.2 * z)) * Math.cos(0.27 * z);
});
heights.forEach((height, index) => points.setY(index, height));
ground.computeVertexNormals();
const bed = new THREE.Mesh(ground, new THREE.MeshStandardNodeMaterial({ color: 0xd8c79a }));

const [boulder, stone] = [new THREE.IcosahedronGeometry(1, 1), { color: 0x7d7468, flatShading: true }];
const places = [
  { x: -5.5, z: -2, size: 1.7 },
  { x: -3.6, z: 0.5, size: 0.8 },
  { x: 6.5, z: -5, size: 2.2 },
  { x: 1, z: -13, size: 2.6 },
];
const rocks = places.map(({ x, z, size }) => {
  const rock = new THREE.Mesh(boulder, new THREE.MeshStandardNodeMaterial(stone));
  rock.position.set(x, -7.8, z);
  rock.rotation.set(0.1 * z, x, 0);
  rock.scale.set(size, 1.3 * size, 0.8 * size);
  return rock;
});

const device = await requestDevice();
const sea = new Sea(device, {
  seed: 3,
  terrain: { heights, size: [SAMPLES, SAMPLES], cell_size: CELL, origin: [-WIDTH / 2, -WIDTH / 2] },
  solid: rocks.map((rock) => solidOf(rock)),
  school: [
    { preset: "bait_ball", count: 900, home: [0, -1], home_radius: 5, body_length: 0.4, depth_min: 8, depth_max: 14 },
    { preset: "koi", count: 5, home: [1, 2], home_radius: 6, look: 3, body_length: 1.3, depth_min: 2, depth_max: 4 },
  ],
});
sea.step(240);

const renderer = await new THREE.WebGPURenderer({ device, antialias: true }).init();
renderer.shadowMap.enabled = true;
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

const shoals = new Shoals(sea, renderer);
const manta = await new GLTFLoader().loadAsync(mantaUrl);
shoals.setModel(3, manta.scene, { clip: manta.animations[0] });

const sun = new THREE.DirectionalLight(0xfff4e0, 2.6);
sun.position.set(4, 10, 5);
sun.target.position.set(0, -8, 0);
sun.shadow.mapSize.setScalar(2048);
sun.shadow.normalBias = 0.03;
Object.assign(sun.shadow.camera, { left: -14, right: 14, top: 14, bottom: -14, far: 40 });
for (const thing of [sun, shoals, ...rocks]) thing.castShadow = true;
for (const thing of [bed, ...rocks]) thing.receiveShadow = true;

const scene = new THREE.Scene().add(bed, ...rocks, shoals, sun, sun.target);
scene.add(new THREE.HemisphereLight(0xbfe8ff, 0x6b6a50, 1.3));
scene.background = WATER;
scene.fog = new THREE.FogExp2(WATER, 0.045);
const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight, 0.1, 100);
camera.position.set(0, -2.5, 11);
camera.lookAt(0, -5.4, 0);

const timer = new THREE.Timer();
await renderer.setAnimationLoop(() => {
  // With "?still", time stands, for the manual's picture.
  if (location.search !== "?still") sea.advance(timer.update().getDelta());
  shoals.update(camera);
  renderer.render(scene, camera);
});
