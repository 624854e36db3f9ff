// Bad input gets an error that names the key, the value and the fix, and changes nothing.

import { PRESETS, Sea, SPECIES_KEYS } from "shoaling";
import { Shoals, solidOf } from "shoaling/three";
import * as THREE from "three/webgpu";

import { box, flat, KOI, newSea, refusal, refuses, require, sharedDevice, Stage } from "./harness.js";

/** What a page with no type checker can pass. */
const bad = (value: unknown) => value as never;

export async function badCallsChangeNothing() {
  const triangle = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] };
  const world = { school: [KOI], solid: [{ mesh: triangle }], threat: [{ position: [0, -1, 0], fear_radius: 3 }] };
  const [sea, twin] = [await newSea(world), await newSea(world)];
  const grid = { heights: new Float32Array(4), size: [2, 2], cell_size: 1 };
  const cases: [() => unknown, string][] = [
    [() => new Sea(bad(undefined)), "`device` is missing: use what `await requestDevice()`"],
    [() => new Sea(sea.device, bad({ schools: [] })), "unknown key `schools`: the keys here are seed, step_rate"],
    [() => new Sea(sea.device, { step_rate: 1 }), "`step_rate` is 1.0: use a number from 5 to 1000"],
    [() => new Sea(sea.device, { school: bad(KOI) }), "`school` is an Object: use a list"],
    [() => new Sea(sea.device, { school: [KOI, { ...KOI, count: -1 }] }), "school 1: `count` is -1: use a whole"],
    [() => new Sea(sea.device, { full_rate_within: -1 }), "`full_rate_within` is -1.0: use a number from 0"],
    [() => new Sea(sea.device, { sleep_beyond: 5 }), "`sleep_beyond` needs a `full_rate_within`"],
    [() => sea.spawn({ ...KOI, preset: bad("cod") }), 'unknown `preset` "cod": use shoal, '],
    [() => sea.spawn({ ...KOI, count: bad("7") }), '`count` is "7": use a whole number'],
    [() => sea.spawn({ ...KOI, count: bad(undefined) }), "`count` is missing: add it"],
    [() => sea.spawn({ ...KOI, home: [0, 0, 0] }), "`home` is [0, 0, 0]: use a list of 2 numbers"],
    [() => sea.spawn({ ...KOI, home: bad(null) }), "`home` is null: use"],
    [() => sea.spawn({ ...KOI, cohesion: NaN }), "`cohesion` is NaN: use a number from 0 to 100"],
    [() => sea.spawn({ ...KOI, surface: -40 }), "has no water"],
    [() => sea.spawn({ ...KOI, inside: 3 }), "`inside` is 3"],
    [() => sea.spawn(bad({ ...KOI, start: 2 })), "`start` works only in a scene file"],
    [() => sea.spawn(bad({ ...KOI, mesh: "koi.glb" })), "`mesh` works only in a scene file"],
    [() => sea.edit(0, bad({ count: 7 })), "`count` is 7"],
    [() => sea.edit(0, { home: [1, 1], cruise_speed: 40 }), "`cruise_speed` is 40: keep it at or below `max_speed`"],
    [() => sea.edit(9, { cohesion: 1 }), "`school` is 9: use the number of a school that is live"],
    [() => sea.despawn(bad("0")), '`school` is "0": use a whole number'],
    [() => sea.setThreats([bad({ position: [0, 0, 0] })]), "threat 0: `fear_radius` is missing"],
    [() => sea.setObstacles([{ a: [0, Infinity, 0], radius: 1 }]), "obstacle 0: `a` is"],
    [() => sea.setRefuges([{ position: [0, 0, 0], radius: 2, reach: 1 }]), "refuge 0: `reach` is 1.0"],
    [() => sea.setSolids([{ mesh: triangle, scale: 0 }]), "solid 0: `scale` is"],
    [() => sea.setSolids([{ mesh: { ...triangle, indices: [0, 1] } }]), "`indices` is 2 long: use a multiple of 3"],
    [() => sea.setSolids([{ mesh: { ...triangle, indices: [0, 1, 3] } }]), "solid 0: `triangles[0]`"],
    [() => sea.setTerrain({ ...grid, size: [3, 2] }), "`heights` is 4 long"],
    [() => sea.setTerrain({ ...grid, floor: -3 }), "either `heights` or `floor`, and not both"],
    [() => sea.setSurface({ ...grid, heights: bad("low") }), '`heights` is "low": use a typed array'],
    [() => sea.setViewpoints([{ position: [0, 0], full_rate_within: 9 }]), "viewpoint 0: `position` is [0, 0]"],
    [() => sea.advance(-1), "`seconds` is -1: use a finite number from 0"],
    [() => sea.step(1.5), "`steps` is 1.5: use a whole number"],
    [() => sea.removeFish({ centre: [0, 0, 0], radius: -1 }), "`radius` is -1.0"],
    [() => sea.readFish(5), "`school` is 5"],
    [() => solidOf(new THREE.Group()), "`object` has no triangles"],
  ];
  for (const [call, words] of cases) await refuses(call, words);

  const fish = [];
  for (const each of [sea, twin]) {
    each.edit(0, { cohesion: 1 });
    each.setSolids(world.solid);
    each.step(30);
    fish.push(JSON.stringify(await each.readFish()));
    each.dispose();
  }
  require(fish[0] === fish[1], "the sea that was refused goes on as its twin does");
  return `${cases.length} refusals`;
}

export async function theTypesNameWhatTheLibraryTakes() {
  const sea = await newSea();
  const keys = await refusal(() => sea.spawn(bad({ stranger: 1 })));
  const presets = await refusal(() => sea.spawn({ ...KOI, preset: bad("cod") }));
  require(keys.endsWith(`mesh_clip, ${SPECIES_KEYS.join(", ")}`), `ts/species.ts has the species' part of "${keys}"`);
  require(presets.endsWith(`use ${PRESETS.join(", ")}`), `ts/species.ts has those of "${presets}"`);
  sea.dispose();
}

export async function aRendererThatCannotDrawSaysWhy() {
  const [sea, device] = [await newSea(), await sharedDevice()];
  const draw = (renderer: unknown) => () => new Shoals(sea, bad(renderer));
  await refuses(draw(new THREE.Scene()), "use `new WebGPURenderer({ device })`");
  await refuses(draw(new THREE.WebGPURenderer({ forceWebGL: true })), "draws with WebGL");
  await refuses(draw(new THREE.WebGPURenderer({ device })), "`await renderer.init()` first");
  await refuses(draw(await new THREE.WebGPURenderer().init()), "has a device of its own");

  const { renderer } = await Stage.on(device);
  const shoals = new Shoals(sea, renderer);
  await refuses(() => shoals.update(bad(undefined)), "`camera` is missing");
  await refuses(() => shoals.setModel(1024, box(flat("red"))), "`look` is 1024: use a whole number from 0 to 1023");
  await refuses(() => shoals.setModel(0, bad(new THREE.BoxGeometry())), "use an `Object3D`, such as `new Mesh(");
  await refuses(() => shoals.setModel(0, box(flat("red")), { nose: [0, 0, 0] }), "`nose` is [0, 0, 0]");
  await refuses(() => shoals.setModel(0, box(flat("red")), { clip: bad("Swim") }), '`clip` is "Swim"');
  await refuses(() => shoals.setModel(0, box(new THREE.ShaderMaterial())), "use a node material");

  // As a later release might be.
  Object.assign(renderer.backend, { get: () => ({}) });
  await refuses(draw(renderer), "does not keep its buffers as Shoaling expects");
  Reflect.deleteProperty(renderer.backend, "get");
  sea.dispose();
}
