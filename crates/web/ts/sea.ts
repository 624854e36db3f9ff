// The public object.

import type { Census, Fish, FishEvents, Found, Hit } from "./answers.js";
import { readCensus, readEvents, readFound, readHit } from "./answers.js";
import * as pass from "./arguments.js";
import { each, number, numbers, refuse, table, whole } from "./checks.js";
import type * as keys from "./descriptions.js";
import { contextOf } from "./device.js";
import { Owner } from "./owner.js";
import { copyKeys, toToml } from "./toml.js";

// prettier-ignore
const WORLD_KEYS = [
  "seed", "step_rate", "full_rate_within", "sleep_beyond",
  "terrain", "school", "threat", "refuge", "obstacle", "solid", "surface", "flow",
] satisfies (keyof keys.World)[];

const owners = new WeakMap<Sea, Owner>();

export function ownerOf(sea: Sea): Owner {
  return owners.get(sea) ?? refuse("sea", sea, "a `Sea`");
}

/**
 * Any number of schools in one world. Everything happens in the order of the calls. A bad one throws a
 * `ShoalingError`, or rejects with one, and changes nothing. So does any call after the device is lost.
 */
export class Sea extends EventTarget {
  readonly device: GPUDevice;
  readonly #owner: Owner;
  readonly #meshes = new pass.Meshes();
  readonly #schools = new Map<number, keys.School>();

  /** `device` is from `requestDevice`. */
  constructor(device: GPUDevice, world: keys.World = {}) {
    super();
    const { seed = 0, step_rate = 60 } = table("world", world, WORLD_KEYS);
    this.device = device;
    this.#owner = new Owner(contextOf(device), number("step_rate", step_rate), whole("seed", seed, 2 ** 53 - 1));
    owners.set(this, this.#owner);
    try {
      this.#owner.call((sea) => pass.followCamera(sea, world));
      if (world.terrain !== undefined) this.setTerrain(world.terrain);
      this.setSurface(world.surface);
      this.setFlows(world.flow ?? []);
      this.setSolids(world.solid ?? []);
      this.setObstacles(world.obstacle ?? []);
      this.setThreats(world.threat ?? []);
      this.setRefuges(world.refuge ?? []);
      each("school", world.school ?? [], (school) => this.spawn(school));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Adds a school, and returns its number. Its fish start in open water, so set the terrain and the solids first. */
  spawn(school: keys.School): number {
    const all = copyKeys("school", school);
    const spawned = this.#owner.call((sea) => sea.spawn(toToml("school", all)));
    this.#schools.set(spawned, all);
    return spawned;
  }

  /** Changes any keys of a school but its `count`. Fish swim to a home that has moved. */
  edit(school: number, changes: keys.SchoolChanges): void {
    const all = { ...this.#schools.get(whole("school", school)), ...copyKeys("changes", changes) } as keys.School;
    this.#owner.call((sea) => sea.edit(school, toToml("changes", all), Object.keys(changes)));
    this.#schools.set(school, all);
  }

  /** Removes a school. Its number is never used again. */
  despawn(school: number): void {
    this.#owner.call((sea) => sea.despawn(whole("school", school)));
    this.#schools.delete(school);
  }

  /** The keys of each live school, by its number. */
  get schools(): ReadonlyMap<number, Readonly<keys.School>> {
    return this.#schools;
  }

  setTerrain(terrain: keys.Terrain): void {
    this.#owner.call((sea) => pass.setTerrain(sea, terrain));
  }

  /** With none, the water is level. */
  setSurface(surface?: keys.Heightfield): void {
    this.#owner.call((sea) => pass.setSurface(sea, surface));
  }

  setFlows(flows: Iterable<keys.Flow>): void {
    this.#owner.call((sea) => pass.setFlows(sea, flows));
  }

  /** Replaces the solids. One that has moved since the last step sweeps the fish in its way. */
  setSolids(solids: Iterable<keys.Solid>): void {
    this.#owner.call((sea) => this.#meshes.setSolids(sea, solids));
  }

  setObstacles(obstacles: Iterable<keys.Obstacle>): void {
    this.#owner.call((sea) => sea.set_obstacles(tables("obstacle", obstacles)));
  }

  /** Replaces the threats and lures. */
  setThreats(threats: Iterable<keys.Threat>): void {
    this.#owner.call((sea) => sea.set_threats(tables("threat", threats)));
  }

  setRefuges(refuges: Iterable<keys.Refuge>): void {
    this.#owner.call((sea) => sea.set_refuges(tables("refuge", refuges)));
  }

  /** Replaces the viewpoints, but for the camera's: a world with `full_rate_within` has that too. */
  setViewpoints(viewpoints: Iterable<keys.Viewpoint>): void {
    this.#owner.call((sea) => pass.setViewpoints(sea, viewpoints));
  }

  /** Takes the steps that a frame of so many seconds is owed, up to a quarter of a second's, and says how many. */
  advance(seconds: number): number {
    this.#owner.flushSoon();
    return this.#owner.call((sea) => sea.advance(number("seconds", seconds)));
  }

  /** Takes exactly so many steps. */
  step(steps = 1): void {
    this.#owner.call((sea) => sea.step(whole("steps", steps)));
  }

  /** How many steps it has taken. */
  get steps(): number {
    return this.#owner.call((sea) => sea.steps());
  }

  /** Sums up each school. */
  async census(): Promise<Census> {
    return readCensus(await this.#owner.ask((sea) => sea.census()));
  }

  /** Every fish, or those of one school, by school and id. */
  async readFish(school?: number): Promise<Fish[]> {
    const only = school === undefined ? school : whole("school", school);
    return readFound(await this.#owner.ask((sea) => sea.read_fish(only))).fish;
  }

  /** Counts the fish that match, and lists the `cap` that are nearest to the centre. */
  async findFish(query: keys.Query): Promise<Found> {
    return readFound(await this.#owner.ask((sea) => pass.findFish(sea, query, false)));
  }

  /** As `findFish`, and removes those that it lists: a net. */
  async removeFish(query: keys.Query): Promise<Found> {
    return readFound(await this.#owner.ask((sea) => pass.findFish(sea, query, true)));
  }

  /** What has happened since the last call: fish that were eaten, startled, lured or stranded. */
  async takeEvents(): Promise<FishEvents> {
    return readEvents(await this.#owner.ask((sea) => sea.take_events()));
  }

  /** The height of the floor that the fish see. It is `undefined` off the terrain, and where that has no data. */
  floorHeight(x: number, z: number): number | undefined {
    return this.#owner.call((sea) => sea.floor_height(number("x", x), number("z", z)));
  }

  /** The first wall that a ball touches on its way from one point to another. */
  castSphere(from: keys.Point, to: keys.Point, radius = 0): Hit | undefined {
    const way = [numbers("from", from, 3), numbers("to", to, 3)] as const;
    return readHit(this.#owner.call((sea) => sea.cast_sphere(...way, number("radius", radius))));
  }

  /** Frees its memory and that of whatever draws it, which hears a "dispose" event. The device lives on. */
  dispose(): void {
    if (this.#owner.isDisposed) return;
    this.dispatchEvent(new Event("dispose"));
    this.#meshes.free();
    this.#schools.clear();
    this.#owner.dispose();
  }
}

function tables(field: string, list: Iterable<object>): string[] {
  return each(field, list, (item) => toToml(field, item));
}
