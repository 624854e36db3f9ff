import * as THREE from "three/webgpu";
import { requestDevice, Sea } from "shoaling";
import { Shoals } from "shoaling/three";

const device = await requestDevice();
const sea = new Sea(device, { school: [{ preset: "bait_ball", count: 1000, home: [0, 0], home_radius: 4 }] });
const renderer = await new THREE.WebGPURenderer({ device, antialias: true, alpha: false }).init();
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight).translateY(-4).translateZ(10);
const [shoals, pointer, timer] = [new Shoals(sea, renderer), new THREE.Raycaster(), new THREE.Timer()];
const scene = new THREE.Scene().add(shoals, new THREE.HemisphereLight("white", "steelblue", 3));
addEventListener("pointermove", ({ x, y }) => {
  pointer.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
  sea.setThreats([{ position: camera.position, b: pointer.ray.at(30, new THREE.Vector3()), fear_radius: 3 }]);
});
await renderer.setAnimationLoop(() => {
  sea.advance(timer.update().getDelta());
  shoals.update(camera);
  renderer.render(scene, camera);
});
