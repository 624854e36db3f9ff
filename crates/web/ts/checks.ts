// Checks of what does not go through a scene's parser, in that parser's words. Wasm would take "7" or 7.5 as a 7.

/** Why a call was refused. A refused call changes nothing. */
export class ShoalingError extends Error {
  override name = "ShoalingError";
}

export function refuse(field: string, value: unknown, fix: string): never {
  const message = value === undefined ? `is missing: use ${fix}` : `is ${show(value).slice(0, 60)}: use ${fix}`;
  throw new ShoalingError(`\`${field}\` ${message}`);
}

function show(value: unknown): string {
  if (Array.isArray(value)) return `[${value.slice(0, 20).map(showItem).join(", ")}]`;
  return showItem(value);
}

function showItem(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const kind = (value.constructor as { name: string } | undefined)?.name ?? "Object";
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** Wasm throws its refusals as strings. */
export function asError(thrown: unknown): unknown {
  return typeof thrown === "string" ? new ShoalingError(thrown) : thrown;
}

export function isList(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

/** With `known`, any other key is refused. */
export function table<T>(field: string, value: T, known?: readonly string[]): T & object {
  if (typeof value !== "object" || value === null || isList(value)) refuse(field, value, "an object of keys");
  const stranger = known && Object.keys(value).find((key) => !known.includes(key));
  if (known && stranger !== undefined) {
    throw new ShoalingError(`unknown key \`${stranger}\`: the keys here are ${known.join(", ")}`);
  }
  return value;
}

/** Reads each item of a list, and says which is at fault. */
export function each<T, U>(field: string, list: Iterable<T>, read: (item: T) => U): U[] {
  if (!isList(list)) refuse(field, list, "a list, in square brackets");
  return Array.from(list, (item, index) => {
    try {
      return read(item);
    } catch (thrown) {
      const error = asError(thrown);
      throw error instanceof ShoalingError ? new ShoalingError(`${field} ${index}: ${error.message}`) : error;
    }
  });
}

export function number(field: string, value: unknown): number {
  return typeof value === "number" ? value : refuse(field, value, "a number");
}

export function optionalNumber(field: string, value: unknown): number | undefined {
  return value === undefined ? value : number(field, value);
}

const MOST_WHOLE = 2 ** 32 - 1;

function isWhole(value: unknown, most: number): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most;
}

export function whole(field: string, value: unknown, most = MOST_WHOLE): number {
  return isWhole(value, most) ? value : refuse(field, value, `a whole number from 0 to ${most}`);
}

export function numbers(field: string, value: unknown, length: number): Float64Array {
  const list = isList(value) ? [...value] : [];
  const fits = list.length === length && list.every((item) => typeof item === "number");
  return fits ? Float64Array.from(list) : refuse(field, value, `a list of ${length} numbers`);
}

export function wholes(field: string, value: unknown, length: number): Uint32Array {
  const list = isList(value) ? [...value] : [];
  const fits = list.length === length && list.every((item) => isWhole(item, MOST_WHOLE));
  return fits ? Uint32Array.from(list) : refuse(field, value, `a list of ${length} whole numbers`);
}

/** A list of groups, as a bit for each. */
export function groups(field: string, value: unknown): number {
  const list = isList(value) ? [...value] : [value, NaN];
  if (!list.every((item) => isWhole(item, 31))) refuse(field, value, "a list of groups, each from 0 to 31");
  return list.reduce((bits, group) => bits | (1 << group), 0) >>> 0;
}

function samples(field: string, value: unknown): ArrayLike<number> {
  const isTyped = ArrayBuffer.isView(value) && typeof (value as Uint8Array)[0] === "number";
  const isPlain = Array.isArray(value) && value.every((item) => typeof item === "number");
  return isTyped || isPlain ? (value as ArrayLike<number>) : refuse(field, value, "a typed array or a list of numbers");
}

export function floats(field: string, value: unknown): Float32Array {
  return value instanceof Float32Array ? value : Float32Array.from(samples(field, value));
}

export function indices(field: string, value: unknown): Uint32Array {
  return value instanceof Uint32Array ? value : Uint32Array.from(samples(field, value), (index) => whole(field, index));
}
