// What no table of a scene can say, on its way into wasm: typed arrays in place of files, viewpoints and queries.

import * as wasm from "../wasm/shoaling.js";
import {
  each,
  floats,
  groups,
  indices,
  number,
  numbers,
  optionalNumber,
  ShoalingError,
  table,
  whole,
  wholes,
} from "./checks.js";
import type { Flow, Heightfield, Query, Solid, Terrain, Triangles, Viewpoint, World } from "./descriptions.js";
import { using } from "./owner.js";
import { toToml } from "./toml.js";

const HEIGHTFIELD_KEYS = ["heights", "size", "cell_size", "origin"];
const DEFAULT_CAP = 1024;

export function setTerrain(sea: wasm.Sea, terrain: Terrain): void {
  table("terrain", terrain, ["floor", ...HEIGHTFIELD_KEYS]);
  if ("floor" in terrain === "heights" in terrain) {
    throw new ShoalingError("`terrain` needs either `heights` or `floor`, and not both");
  }
  if ("floor" in terrain) sea.set_floor(number("floor", terrain.floor));
  else sea.set_terrain(...heightfield(terrain));
}

export function setSurface(sea: wasm.Sea, surface: Heightfield | undefined): void {
  if (surface === undefined) sea.level_surface();
  else sea.set_surface(...heightfield(table("surface", surface, HEIGHTFIELD_KEYS)));
}

function heightfield({ heights, size, cell_size, origin = [0, 0] }: Heightfield) {
  const place = [number("cell_size", cell_size), numbers("origin", origin, 2)] as const;
  return [floats("heights", heights), wholes("size", size, 2), ...place] as const;
}

export function setFlows(sea: wasm.Sea, flows: Iterable<Flow>): void {
  using(new wasm.Flows(), (list) => {
    each("flow", flows, (flow) => {
      const keys = table("flow", flow, ["velocities", "size", "cell_size", "origin"]);
      const place = [number("cell_size", keys.cell_size), numbers("origin", keys.origin ?? [0, 0, 0], 3)] as const;
      list.push(floats("velocities", keys.velocities), wholes("size", keys.size, 3), ...place);
    });
    sea.set_flows(list);
  });
}

export function setViewpoints(sea: wasm.Sea, viewpoints: Iterable<Viewpoint>): void {
  using(new wasm.ViewpointList(), (list) => {
    each("viewpoint", viewpoints, (viewpoint) => {
      const keys = table("viewpoint", viewpoint, ["position", "full_rate_within", "sleep_beyond"]);
      const near = number("full_rate_within", keys.full_rate_within);
      list.push(numbers("position", keys.position, 3), near, optionalNumber("sleep_beyond", keys.sleep_beyond));
    });
    sea.set_viewpoints(list);
  });
}

export function followCamera(sea: wasm.Sea, { full_rate_within, sleep_beyond }: World): void {
  if (full_rate_within !== undefined) {
    sea.follow_camera(number("full_rate_within", full_rate_within), optionalNumber("sleep_beyond", sleep_beyond));
  } else if (sleep_beyond !== undefined) {
    throw new ShoalingError("`sleep_beyond` needs a `full_rate_within`: add one");
  }
}

/** The meshes of the solids that are set. Building one is slow, and the library knows a solid again by its mesh. */
export class Meshes {
  #built = new Map<Triangles, wasm.Mesh>();

  setSolids(sea: wasm.Sea, solids: Iterable<Solid>): void {
    const wanted = new Map<Triangles, wasm.Mesh>();
    let unwanted = wanted;
    try {
      using(new wasm.Solids(), (list) => {
        each("solid", solids, (solid) => {
          const { mesh: triangles, ...keys } = table("solid", solid);
          const mesh = wanted.get(triangles) ?? this.#built.get(triangles) ?? build(triangles);
          wanted.set(triangles, mesh);
          list.push(mesh, toToml("solid", keys));
        });
        sea.set_solids(list);
      });
      [unwanted, this.#built] = [this.#built, wanted];
    } finally {
      for (const [triangles, mesh] of unwanted) if (!this.#built.has(triangles)) mesh.free();
    }
  }

  free(): void {
    for (const mesh of this.#built.values()) mesh.free();
    this.#built.clear();
  }
}

function build(triangles: Triangles): wasm.Mesh {
  const mesh = table("mesh", triangles);
  return new wasm.Mesh(floats("positions", mesh.positions), indices("indices", mesh.indices));
}

export function findFish(sea: wasm.Sea, query: Query, remove: boolean): Promise<Float64Array> {
  const place = "inside" in table("query", query) ? ["inside"] : ["centre", "radius"];
  table("query", query, [...place, "school", "groups", "cap"]);
  const bits = query.groups === undefined ? 2 ** 32 - 1 : groups("groups", query.groups);
  const school = query.school === undefined ? undefined : whole("school", query.school);
  const cap = whole("cap", query.cap ?? DEFAULT_CAP);
  const region =
    "inside" in query
      ? wasm.Region.inside(whole("inside", query.inside), bits)
      : wasm.Region.sphere(numbers("centre", query.centre, 3), number("radius", query.radius), bits);
  return sea.find_fish(region, school, cap, remove);
}
