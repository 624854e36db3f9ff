// Memory is given back, and a lost device is reported.

import { requestDevice, Sea } from "shoaling";
import { Shoals, solidOf } from "shoaling/three";
import * as THREE from "three/webgpu";

import { above, box, flat, isRed, KOI, newSea, refuses, require, sharedDevice, SHOAL, Stage } from "./harness.js";
import { alive, seen } from "./spies.js";

export async function disposingFreesTheMemory() {
  const [stage, camera] = [await Stage.on(await sharedDevice()), above([0, 5, 0], 10)];
  await stage.shoot(camera);
  const terrain = {
    heights: new Float32Array(512 * 512).fill(-20),
    size: [512, 512],
    cell_size: 1,
    origin: [-256, -256],
  };
  const solid = [solidOf(new THREE.Mesh(new THREE.SphereGeometry(1, 64, 64)).translateX(200))];
  const clip = new THREE.AnimationClip("", 1, [new THREE.NumberKeyframeTrack(".scale[x]", [0, 1], [1, 2])]);
  const before = new Set(alive.keys());
  const held = () => [...alive].filter(([made]) => !before.has(made));
  const [hostBytes, gpuBytes]: [number[], number[]] = [[], []];
  for (let round = 0; round < 8; round++) {
    const sea = await newSea({ terrain, solid, school: [{ ...SHOAL, count: 5000, home_radius: 20 }] });
    const shoals = new Shoals(sea, stage.renderer, box(flat("red")), { clip });
    stage.scene.add(shoals);
    sea.step();
    require((await stage.shoot(camera, shoals)).count(isRed) > 0, "each new sea is drawn by the same renderer");
    gpuBytes.push(held().reduce((sum, [, bytes]) => sum + bytes, 0));
    const census = sea.census();
    if (round % 2) shoals.dispose();
    sea.dispose();
    sea.dispose();
    require((await census).schools.length === 1, "a question that was on its way is answered");
    require((await stage.shoot(camera)).count(isRed) === 0, "the fish have left the scene");
    require(!held().length, `nothing is left: ${held()
      .map(([{ label }, bytes]) => `${label} ${bytes}`)
      .join()}`);
    await refuses(() => sea.step(), "disposed of");
    await refuses(() => shoals.update(camera), "disposed of");
    hostBytes.push(seen.memory?.buffer.byteLength ?? NaN);
  }
  require(hostBytes[2] === hostBytes[7], `the wasm's memory has stopped growing: ${hostBytes.join()}`);
  return `${Math.max(...gpuBytes)} bytes on the GPU, and then none`;
}

export async function aLostDeviceIsReported() {
  const device = await requestDevice();
  const sea = new Sea(device, { school: [KOI] });
  const shoals = new Shoals(sea, (await Stage.on(device)).renderer);
  const waiting = refuses(() => sea.readFish(), "the device");
  device.destroy();
  await Promise.all([waiting, device.lost]);
  await refuses(() => sea.advance(0.1), "the device was lost");
  await refuses(() => sea.census(), "call `requestDevice` again");
  await refuses(() => shoals.update(above([0, 0, 0], 1)), "the device was lost");
  await refuses(() => new Sea(device), "the device was lost");

  const next = await newSea({ school: sea.schools.values() });
  sea.dispose();
  require((await next.readFish()).length === KOI.count, "its schools spawn again on another device");
  next.dispose();
}
