// The fish do what a page asks of them.

import { type Fish, type Sea } from "shoaling";
import { solidOf } from "shoaling/three";
import * as THREE from "three/webgpu";

import { distance, first, KOI, newSea, refuses, require, SHOAL } from "./harness.js";
import { seen } from "./spies.js";

async function after(sea: Sea, steps: number): Promise<Fish[]> {
  sea.step(steps);
  return sea.readFish();
}

export async function fishFleeAThreat() {
  const near = [];
  for (const isThreatened of [false, true]) {
    const sea = await newSea({ school: [{ ...SHOAL, preset: "bait_ball" }] });
    const { centre } = first((await sea.census()).schools);
    if (isThreatened) sea.setThreats([{ position: new THREE.Vector3(...centre), fear_radius: 3 }]);
    // Each list is set without the other's loss.
    sea.setRefuges([]);
    sea.step(90);
    near.push((await sea.findFish({ centre, radius: 2 })).count);
    const { list } = await sea.takeEvents();
    require(list.some(({ kind }) => kind === "startled") === isThreatened, "only a threat startles");
    sea.dispose();
  }
  const [calm = 0, threatened = 0] = near;
  require(calm > 100 && threatened < calm / 10, `${threatened} fish by a threat are far fewer than ${calm}`);
  return `${calm} fish within 2 m, and ${threatened} with a threat there`;
}

export async function stepsRunWithNothingToDraw() {
  const sea = await newSea({ school: [KOI] });
  const before = seen.submits;
  sea.advance(0.1);
  await Promise.resolve();
  require(seen.submits === before + 1, "they are submitted when the script ends");
  sea.dispose();
}

export async function aSeedDecidesTheFish() {
  const places = [];
  for (const seed of [1, 1, 2]) {
    const sea = await newSea({ seed, school: [KOI, KOI] });
    const fish = await after(sea, 5);
    require(new Set(fish.map(({ position }) => position.join())).size === 12, "twin schools spawn apart");
    places.push(JSON.stringify(fish));
    sea.dispose();
  }
  require(places[0] === places[1] && places[0] !== places[2], "one seed gives one world, and another gives another");
}

export async function schoolsSpawnChangeAndGo() {
  const sea = await newSea({ step_rate: 20, school: [KOI] });
  const home = new THREE.Vector2(100, 0);
  const shoal = sea.spawn({ ...SHOAL, count: 30, home });
  home.x = NaN;
  sea.edit(shoal, { home_radius: 4 });
  sea.edit(shoal, { home: [115, 0] });
  sea.despawn(0);
  require(sea.spawn(KOI) === 2, "a number is not used twice");
  await refuses(() => sea.edit(0, { preset: "koi" }), "`school` is 0");
  require(sea.advance(0.125) === 2 && sea.advance(0.025) === 1 && sea.advance(60) === 5, "time becomes steps");
  sea.step(392);
  const { step, schools } = await sea.census();
  const moved = first(schools);
  require(step === 400 && sea.steps === 400, "steps are counted");
  require(schools.map(({ school, count }) => `${school}:${count}`).join() === "1:30,2:6", "the census lists the live");
  require(Math.abs(moved.centre[0] - 115) < 7, `the shoal at x = ${moved.centre[0]} has reached its new home`);

  const caught = await sea.removeFish({ centre: moved.centre, radius: Infinity, school: shoal, cap: 10 });
  require(caught.count === 30 && caught.fish.length === 10, "a cap limits the list and not the count");
  require((await sea.readFish(shoal)).length === 20, "the fish that were listed are gone");
  require((await sea.findFish({ centre: [0, 0, 0], radius: Infinity, groups: [1] })).count === 0, "groups choose");
  sea.dispose();
}

export async function aGoalIsReachedRoundAnObstacle() {
  const obstacle = [{ a: [10, -30, 0], b: [10, 5, 0], radius: 4 }];
  const sea = await newSea({ step_rate: 20, obstacle, school: [{ ...SHOAL, count: 20, goal: [20, -4, 0] }] });
  require(sea.castSphere([0, -4, 0], [20, -4, 0], 1)?.centre[0].toFixed(2) === "5.00", "the obstacle is in the way");
  sea.step(700);
  const gap = distance(first((await sea.census()).schools).centre, [20, -4, 0]);
  require(gap < 4, `the school, ${gap} m off, is at its goal`);
  sea.dispose();
}

export async function fishKeepAboveATypedArray() {
  // It slopes along x alone, and has more columns than rows, so a transposed one would show.
  const heights = Int16Array.from({ length: 21 * 11 }, (_, index) => -1 - (index % 21));
  const terrain = { heights, size: [21, 11], cell_size: 4, origin: [-8, -20] };
  const sea = await newSea({ step_rate: 20, terrain, school: [{ ...SHOAL, count: 60 }] });
  require(sea.floorHeight(4, 7) === -4 && sea.floorHeight(-9, 0) === undefined, "the floor is where it was put");
  const fish = await after(sea, 100);
  require(fish.length === 60 && fish.every(({ position: [x, y] }) => y > -3 - x / 4), "every fish is above it");
  sea.setTerrain({ floor: 5 });
  require((await after(sea, 2)).every(({ stranded }) => stranded), "fish are stranded when it rises out of the water");
  require((await sea.takeEvents()).list.filter(({ kind }) => kind === "stranded").length === 60, "that is announced");
  sea.dispose();
}

export async function aSurfaceAndAFlowMoveTheFish() {
  const grid = { cell_size: 200, size: [2, 2], origin: [-100, -100] };
  const velocities = [3, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 0];
  const flow = [{ velocities, cell_size: 200, size: [2, 2, 1], origin: [-100, 0, -100] }];
  const sea = await newSea({ step_rate: 20, surface: { ...grid, heights: [10, 10, 10, 10] }, flow, school: [KOI] });
  const fish = await after(sea, 200);
  require(fish.every(
    ({ position: [x, y] }) => x > 8 && y > 7 && y < 10,
  ), "koi are carried off, under a raised surface");
  sea.dispose();
}

export async function fishStayInAThreeJsTank() {
  const tank = new THREE.Mesh(new THREE.BoxGeometry());
  tank.scale.set(6, 2, 2);
  tank.rotation.set(0.2, 0.9, 0.3);
  new THREE.Group().translateX(20).translateY(-5).add(tank);
  const school = [{ ...SHOAL, count: 40, home: [20, 0], inside: 0 }];
  const sea = await newSea({ step_rate: 20, solid: [solidOf(tank)], school });
  for (let step = 0; step < 60; step++) {
    tank.position.z += 0.05;
    sea.setSolids([solidOf(tank)]);
    sea.step();
  }
  const places = (await sea.readFish()).map(({ position }) => tank.worldToLocal(new THREE.Vector3(...position)));
  require(places.every((place) => Math.max(...[...place].map(Math.abs)) < 0.5), "every fish is in the moved tank");
  require((await sea.findFish({ inside: 0 })).count === 40, "a query finds them there");
  sea.dispose();
}

export async function aSharkEats() {
  const sea = await newSea({ step_rate: 30, school: [KOI] });
  sea.despawn(0);
  const herring = sea.spawn({ ...SHOAL, preset: "herring", count: 60, fear: 0, dart: 0 });
  const shark = sea.spawn({ preset: "shark", count: 2, home: [0, 0], home_radius: 8 });
  const left = (await after(sea, 600)).filter(({ school }) => school === herring).map(({ id }) => id);
  const eaten = (await sea.takeEvents()).list.filter((event) => event.kind === "eaten");
  require(eaten.length > 0 && eaten.length + left.length === 60, `${eaten.length} meals account for the missing`);
  require(eaten.every((meal) => meal.by_school === shark && !left.includes(meal.id)), "each meal names its fish");
  require(!(await sea.takeEvents()).list.length, "events are taken once");
  sea.dispose();
  return `${eaten.length} eaten in 20 s`;
}
