// What a page describes. The keys are those of a scene file, in metres, seconds and degrees, with Y up.

import type { Preset, SpeciesKey } from "./species.js";

/** x, y and z: an array, or a three.js `Vector3`. */
export type Point = Iterable<number>;
/** x and z: an array, or a three.js `Vector2`. */
export type MapPoint = Iterable<number>;

export interface World {
  /** Decides where fish spawn, and how they vary. Default 0. */
  seed?: number;
  /** Steps a second. Default 60. */
  step_rate?: number;
  /** Schools farther than this from the camera take fewer, longer steps. */
  full_rate_within?: number;
  /** Schools farther than this from the camera take none. */
  sleep_beyond?: number;
  /** Default: a flat floor at -30. */
  terrain?: Terrain;
  /** Added to each school's `surface`. */
  surface?: Heightfield;
  flow?: Iterable<Flow>;
  solid?: Iterable<Solid>;
  obstacle?: Iterable<Obstacle>;
  threat?: Iterable<Threat>;
  refuge?: Iterable<Refuge>;
  /** They get the numbers 0, 1, 2 and so on. */
  school?: Iterable<School>;
}

export type Terrain = { floor: number } | Heightfield;

/** The sample in column c and row r stands at `origin` + (c, r) × `cell_size`. */
export interface Heightfield {
  /** Row by row. NaN is dry land. */
  heights: ArrayLike<number>;
  /** Columns and rows. */
  size: Iterable<number>;
  cell_size: number;
  origin?: MapPoint;
}

export interface Flow {
  /** x, y and z of each sample, row by row and then layer by layer. */
  velocities: ArrayLike<number>;
  /** Columns, rows and layers. */
  size: Iterable<number>;
  cell_size: number;
  origin?: Point;
}

export interface School extends Partial<Record<SpeciesKey, number>> {
  preset: Preset;
  count: number;
  /** With a `path`, this and its radius may be left out. */
  home?: MapPoint;
  home_radius?: number;
  /** The height of its water. Default 0. */
  surface?: number;
  current?: Point;
  /** Above 0, its fish are predators. */
  fear_radius?: number;
  seed?: number;
  /** Which model draws it, from 0 to 1023. By default koi have 1, cruisers and sharks 2, and the others 0. */
  look?: number;
  /** It lives within this solid, counted from 0. */
  inside?: number;
  path?: Iterable<Point>;
  path_loop?: boolean;
  /** In place of a path: it finds a way there from its home, and stays near. */
  goal?: Point;
  path_radius?: number;
  path_duration?: number;
  /** Those that it is in, from 0 to 31. */
  groups?: Iterable<number>;
  /** The groups that fear it, and that it hunts. Default all. */
  affects?: Iterable<number>;
}

/** A key that is `undefined` goes back to its default. */
export type SchoolChanges = { [Key in Exclude<keyof School, "count">]?: School[Key] | undefined };

export interface Threat {
  position: Point;
  fear_radius: number;
  /** Its other end. */
  b?: Point;
  velocity?: Point;
  /** Below 0, it is a lure. Default 1. */
  strength?: number;
  affects?: Iterable<number>;
}

export interface Refuge {
  position: Point;
  radius: number;
  /** From how far frightened fish make for it. Default 6 radii. */
  reach?: number;
  b?: Point;
  velocity?: Point;
  affects?: Iterable<number>;
}

/** A capsule, or a sphere when `b` is left out. */
export interface Obstacle {
  a: Point;
  b?: Point;
  radius: number;
  velocity?: Point;
}

export interface Triangles {
  /** x, y and z of each vertex. */
  positions: ArrayLike<number>;
  /** Three for each triangle. */
  indices: ArrayLike<number>;
}

export interface Solid {
  /** It is read when it joins the list. Pass the same object again to move a solid cheaply. */
  mesh: Triangles;
  position?: Point;
  scale?: number | Point;
  /** Degrees about +Y, after `roll` about +Z and then `pitch` about +X. */
  yaw?: number;
  pitch?: number;
  roll?: number;
  velocity?: Point;
  angular_velocity?: Point;
  /** Whether it hides threats. */
  opaque?: boolean;
}

/** A place that the world is seen from. Its distances are as those of a `World`. */
export interface Viewpoint {
  position: Point;
  full_rate_within: number;
  sleep_beyond?: number;
}

/** The fish in a sphere, or within the solid of an index. */
export type Query = ({ centre: Point; radius: number } | { inside: number }) & {
  school?: number;
  groups?: Iterable<number>;
  /** The most to list, nearest first. Default 1,024. */
  cap?: number;
};
