/// <reference lib="esnext.disposable" />
/* tslint:disable */
/* eslint-disable */

export class Baked {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Width, height and layers.
     */
    clip_size(): Uint32Array;
    clip_texels(): Uint32Array;
    indices(far: boolean): Uint32Array;
    /**
     * `frames` holds all the positions again, at even times over `seconds`. It is empty for a model with no clip.
     */
    constructor(positions: Float32Array | number[], normals: Float32Array | number[], uvs: Float32Array | number[], indices: Uint32Array | number[], nose: Float32Array | number[], frames: Float32Array | number[], seconds: number);
    normals(): Float32Array;
    positions(): Float32Array;
    radius(): number;
}

/**
 * The same for flows.
 */
export class Flows {
    free(): void;
    [Symbol.dispose](): void;
    constructor();
    push(velocities: Float32Array | number[], size: Uint32Array | number[], cell_size: number, origin: Float64Array | number[]): void;
}

export class Gpu {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    device(): GPUDevice;
    /**
     * It has all that the adapter offers, since the page's renderer cannot ask for more later.
     */
    static request(low_power: boolean): Promise<Gpu>;
}

export class Instances {
    free(): void;
    [Symbol.dispose](): void;
    buffer(): GPUBuffer;
    constructor(sea: Sea);
    /**
     * `parts` has a row for each: whether it is far, its first index, and its number of indices.
     */
    set_model(sea: Sea, look: number, parts: Uint32Array | number[], seconds: number | null | undefined, radius: number): GPUBuffer;
    /**
     * A row for each batch: its look, whether it is far, and its first instance.
     */
    update(sea: Sea, eye: Float32Array | number[], clip_from_world: Float32Array | number[] | null | undefined, max_distance: number | null | undefined, detail_distance: number | null | undefined, night: number): Uint32Array;
}

/**
 * Triangles with their BVH, which solids share.
 */
export class Mesh {
    free(): void;
    [Symbol.dispose](): void;
    constructor(positions: Float32Array | number[], indices: Uint32Array | number[]);
}

export class Point {
    free(): void;
    [Symbol.dispose](): void;
    constructor(x: number, y: number, z: number);
    x: number;
    y: number;
    z: number;
}

export class Projection {
    free(): void;
    [Symbol.dispose](): void;
    constructor(defn: string);
    readonly axis: string;
    readonly isGeocentric: boolean;
    readonly isLatlon: boolean;
    readonly isNormalizedAxis: boolean;
    readonly projName: string;
    readonly to_meter: number;
    readonly units: string;
}

export class Region {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    static inside(solid: number, groups: number): Region;
    static sphere(centre: Float64Array | number[], radius: number, groups: number): Region;
}

export class Sea {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Records the steps that are owed for so much time, and says how many. They wait for the next submit.
     */
    advance(seconds: number): number;
    /**
     * Empty, or the share of the way, the centre and the normal.
     */
    cast_sphere(from: Float64Array | number[], to: Float64Array | number[], radius: number): Float64Array;
    census(): Promise<Float64Array>;
    despawn(school: number): void;
    /**
     * `keys` are all of the school's. What the simulation has worked out or kept up to date stays, unless a key that
     * decides it is among the `changed`.
     */
    edit(school: number, keys: string, changed: string[]): void;
    find_fish(region: Region, school: number | null | undefined, cap: number, remove: boolean): Promise<Float64Array>;
    floor_height(x: number, z: number): number | undefined;
    flush(): void;
    /**
     * Makes the eye of each picture a viewpoint.
     */
    follow_camera(full_rate_within: number, sleep_beyond?: number | null): void;
    fraction(): number;
    level_surface(): void;
    constructor(gpu: Gpu, step_rate: number, seed: bigint);
    read_fish(school?: number | null): Promise<Float64Array>;
    set_floor(height: number): void;
    set_flows(flows: Flows): void;
    set_obstacles(tables: string[]): void;
    set_refuges(tables: string[]): void;
    set_solids(solids: Solids): void;
    set_surface(heights: Float32Array | number[], size: Uint32Array | number[], cell_size: number, origin: Float64Array | number[]): void;
    set_terrain(heights: Float32Array | number[], size: Uint32Array | number[], cell_size: number, origin: Float64Array | number[]): void;
    set_threats(tables: string[]): void;
    set_viewpoints(list: ViewpointList): void;
    spawn(keys: string): number;
    step(steps: number): void;
    steps(): number;
    take_events(): Promise<Float64Array>;
}

/**
 * A list that is built item by item, since wasm-bindgen cannot borrow a list of meshes.
 */
export class Solids {
    free(): void;
    [Symbol.dispose](): void;
    constructor();
    push(mesh: Mesh, keys: string): void;
}

/**
 * A list that is built item by item, as `Solids` is.
 */
export class ViewpointList {
    free(): void;
    [Symbol.dispose](): void;
    constructor();
    push(position: Float64Array | number[], full_rate_within: number, sleep_beyond?: number | null): void;
}

export function add_nadgrid(key: string, array: Uint8Array): void;

export function swim_wgsl(): string;

export function transform(src: Projection, dst: Projection, point: Point): void;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
