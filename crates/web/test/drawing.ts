// What the adaptor draws, by the pixels.

import type { World } from "shoaling";
import { fishVariation, type ModelOptions, Shoals } from "shoaling/three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import * as TSL from "three/tsl";
import * as THREE from "three/webgpu";

import mantaUrl from "../../../scenes/meshes/manta.glb?url";
import { above, box, type Colour, first, flat, isGreen, isRed, KOI, newSea, require, Stage } from "./harness.js";

const ONE_KOI = { school: [{ ...KOI, count: 1 }] };

async function show(world: World, model: THREE.Object3D, options?: ModelOptions) {
  const sea = await newSea(world);
  const stage = await Stage.on(sea.device);
  const shoals = new Shoals(sea, stage.renderer, model, options);
  stage.scene.add(shoals);
  sea.step(10);
  return { sea, stage, shoals };
}

export async function fishAreDrawnWhereTheyAre() {
  const { sea, stage, shoals } = await show({ school: [KOI] }, box(flat("red")));
  const camera = above([0, 5, 0], 10);
  const few = (await stage.shoot(camera, shoals)).count(isRed);
  require(few > 40 && few < 200, `${few} pixels are about six fish`);

  // These outgrow the buffer, and their look comes first in the new one.
  const others = sea.spawn({ ...KOI, count: 2000, home: [500, 0], home_radius: 60, look: 0 });
  const green = sea.spawn({ ...KOI, count: 3, look: 7, surface: -10 });
  shoals.setModel(7, box(new THREE.MeshBasicMaterial({ color: "lime" })));
  sea.step(2);
  const [picture, below] = [await stage.shoot(camera, shoals), above([0, -8, 0], 10)];
  require((await sea.readFish(0)).every(({ position }) => isRed(picture.at(position, camera))), "each koi is red");
  const deep = await stage.shoot(below, shoals);
  require((await sea.readFish(green)).every(({ position }) => isGreen(deep.at(position, below))), "a look has a model");

  shoals.position.x = -500;
  sea.despawn(0);
  require((await stage.shoot(camera, shoals)).count(isRed) > 100, "the fish move with their Object3D");
  sea.despawn(others);
  require((await stage.shoot(camera, shoals)).count(isRed) === 0, "despawned fish are not drawn");
  sea.dispose();
}

export async function nosesAndNormalsTurnWithTheFish() {
  const nose = new THREE.MeshBasicNodeMaterial({ colorNode: TSL.normalWorld.mul(0.5).add(0.5) });
  const sides = [nose, ...Array.from({ length: 5 }, () => flat("red"))];
  const { sea, stage, shoals } = await show(ONE_KOI, new THREE.Mesh(new THREE.BoxGeometry(), sides), {
    nose: [1, 0, 0],
  });
  const { position, velocity } = first(await sea.readFish());
  const [heading, camera] = [new THREE.Vector3(...velocity).normalize(), new THREE.PerspectiveCamera()];
  camera.position.fromArray(position).addScaledVector(heading, 2);
  camera.lookAt(...position);
  const colour = (await stage.shoot(camera, shoals)).at(position, camera);
  const agreement = new THREE.Vector3(...colour).divideScalar(127.5).subScalar(1).dot(heading);
  require(Math.abs(agreement - 1) < 0.1, `the face at its nose, ${colour.join()}, looks along its way`);
  camera.position.addScaledVector(heading, -4);
  camera.lookAt(...position);
  require(isRed((await stage.shoot(camera, shoals)).at(position, camera)), "its tail has another material");
  sea.dispose();
}

export async function distantFishAreDrawnAndEachIsItsOwn() {
  const material = new THREE.MeshBasicNodeMaterial({ colorNode: TSL.vec3(1, fishVariation, 0) });
  const ball = new THREE.Mesh(new THREE.SphereGeometry(1, 32, 16), material);
  const { sea, stage, shoals } = await show({ school: [KOI] }, ball);
  // They spawn one above another.
  sea.step(600);
  const camera = new THREE.PerspectiveCamera(30).translateY(20).rotateX(-Math.PI / 2);
  const picture = await stage.shoot(camera, shoals);
  const colours = (await sea.readFish()).map(({ position }) => picture.at(position, camera));
  require(colours.every(([red]) => red === 255), "each is drawn, though only a few pixels long");
  require(new Set(colours.map(String)).size >= 4, `${colours.join(" ")} differ`);
  shoals.maxDistance = 10;
  require((await stage.shoot(camera, shoals)).count(([red]) => red > 0) === 0, "none is beyond `maxDistance`");
  sea.dispose();
}

export async function lightsShadowsAndFogAreThePages() {
  const { sea, stage, shoals } = await show(ONE_KOI, box(new THREE.MeshLambertNodeMaterial()));
  const { position } = first(await sea.readFish());
  const [sun, plane] = [new THREE.DirectionalLight("lime", 3), new THREE.PlaneGeometry(20, 20).rotateX(-Math.PI / 2)];
  const bed = new THREE.Mesh(plane, new THREE.MeshLambertNodeMaterial()).translateY(-6);
  const roof = new THREE.Mesh(new THREE.BoxGeometry(20, 0.1, 20)).translateY(4);
  sun.position.y = 10;
  sun.castShadow = roof.castShadow = bed.receiveShadow = true;
  stage.scene.add(sun);
  const [over, under] = [above([position[0], 2, position[2]], 2), above([position[0], -4, position[2]], 2)];
  const seen = async (camera: THREE.Camera) => (await stage.shoot(camera, shoals)).at(position, camera);
  const isDark = (colour: Colour) => Math.max(...colour) < 20;

  require(isGreen(await seen(over)), "a green light makes a white fish green");
  stage.scene.add(bed);
  require(isGreen(await seen(under)), "the bed is lit");
  shoals.castShadow = true;
  require(isDark(await seen(under)), "a fish that is out of view casts its shadow");
  stage.scene.remove(bed).add(roof);
  require(isGreen(await seen(over)), "a fish takes no shadow unless it is asked to");
  shoals.receiveShadow = true;
  require(isDark(await seen(over)), "then it does");
  stage.scene.fog = new THREE.Fog("red", 0, 1);
  require(isRed(await seen(over)), "fog hides it");
  sea.dispose();
}

/** How much a fish's outline swells and shrinks in four seconds. The wave does not change it, seen from the side. */
async function pulse(model: THREE.Object3D, clip: THREE.AnimationClip | undefined): Promise<number> {
  const straight = { ...KOI, count: 1, home_radius: 100, max_pitch: 0, wander: 0, veer: 0 };
  const { sea, stage, shoals } = await show({ step_rate: 20, school: [straight] }, model, { clip });
  const [camera, areas] = [above([], 1), [] as number[]];
  for (let shot = 0; shot < 20; shot++) {
    sea.step(4);
    const { position, velocity } = first(await sea.readFish());
    camera.position
      .fromArray(velocity)
      .cross(camera.up)
      .setLength(3)
      .add(new THREE.Vector3(...position));
    camera.lookAt(...position);
    areas.push((await stage.shoot(camera, shoals)).count(isRed));
  }
  sea.dispose();
  return Math.max(...areas) / Math.min(...areas);
}

export async function aMorphClipPlays() {
  const geometry = new THREE.SphereGeometry().scale(0.2, 0.2, 1);
  geometry.morphAttributes.position = [geometry.clone().scale(1, 3, 1).getAttribute("position")];
  const model = new THREE.Mesh(geometry, flat("red"));
  const track = new THREE.NumberKeyframeTrack(".morphTargetInfluences[0]", [0, 1, 2], [0, 1, 0]);
  const [still, playing] = [await pulse(model, undefined), await pulse(model, new THREE.AnimationClip("", 2, [track]))];
  require(still < 1.15 && playing > 2, `it swells ${playing} times with its clip, and ${still} without`);
  require(model.morphTargetInfluences?.[0] === 0, "the page's model is left as it was");
  return `its area changes ${playing.toFixed(2)} times, and ${still.toFixed(2)} without the clip`;
}

export async function aSkinnedGltfClipPlays() {
  const { scene, animations } = await new GLTFLoader().loadAsync(mantaUrl);
  scene.traverse((child) => {
    if (child instanceof THREE.Mesh) child.material = flat("red");
  });
  const [still, playing] = [await pulse(scene, undefined), await pulse(scene, first(animations))];
  require(still < 1.15 && playing > 1.3, `its wings beat: ${playing} with its clip, and ${still} without`);
  return `its area changes ${playing.toFixed(2)} times, and ${still.toFixed(2)} without the clip`;
}

export async function schoolsSleepFarFromTheCamera() {
  const school = [KOI, { ...KOI, home: [1000, 0] }];
  const { sea, shoals } = await show({ full_rate_within: 50, sleep_beyond: 200, school }, box(flat("red")));
  const movers = async () => {
    sea.step(16);
    const before = await sea.census();
    sea.step(16);
    const { schools } = await sea.census();
    return schools.map(({ centre }, index) => String(centre) !== String(before.schools[index]?.centre)).join();
  };
  shoals.update(above([0, 5, 0], 10));
  require((await movers()) === "true,false", "only the school by the camera swims");
  shoals.update(above([1000, 5, 0], 10));
  require((await movers()) === "false,true", "that follows the camera");
  sea.setViewpoints([{ position: [0, 0, 0], full_rate_within: 50, sleep_beyond: 200 }]);
  require((await movers()) === "true,true", "a viewpoint of the page's own counts too");
  sea.dispose();
}
