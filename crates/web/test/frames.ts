// Frames in halves, whose processor time the driver reads from the browser. A page's own clock would also count the
// time that a software adapter takes the core away.

import { Shoals } from "shoaling/three";
import * as THREE from "three/webgpu";

import { KOI, newSea, require, Stage } from "./harness.js";
import { seen } from "./spies.js";

/** Enough for the browser to compile what is hot, as it does in a page's first seconds. */
const WARM_UP_FRAMES = 300;

export async function framesOf(count: number) {
  // Every renderer ticks sixty times a second, and one frame here can last for seconds.
  window.requestAnimationFrame = () => 0;
  const sea = await newSea({ school: [KOI] });
  const { renderer, scene } = await Stage.on(sea.device);
  const shoals = new Shoals(sea, renderer);
  const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 15).translateY(-4).translateZ(10);
  scene.add(shoals, new THREE.HemisphereLight());

  /** The browser times a timer's callback as script, and not a debugger's call. */
  const timed = (work: () => void) => async () => {
    setTimeout(work);
    await new Promise((resolve) => setTimeout(resolve));
    await sea.device.queue.onSubmittedWorkDone();
  };
  const simulate = timed(() => {
    sea.setThreats([{ position: camera.position, b: [0, -4, -20], fear_radius: 2 }]);
    sea.advance(1 / 60);
    shoals.update(camera);
  });
  const render = timed(() => renderer.render(scene, camera));

  for (let frame = 0; frame < WARM_UP_FRAMES; frame++) await simulate().then(render);
  sea.despawn(0);
  sea.spawn({ preset: "herring", count, home: [0, 0], home_radius: 100 });
  await simulate().then(render);
  const [steps, bytesRead] = [sea.steps, seen.bytesRead];
  const finish = (frames: number) => {
    require(sea.steps === steps + frames, "each frame took a step");
    require(seen.bytesRead === bytesRead, "nothing was read back");
    sea.dispose();
  };
  return { simulate, render, finish };
}
