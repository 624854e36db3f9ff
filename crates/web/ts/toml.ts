// A description as the text of a scene's table, so that the scene's own parser checks it.

import { isList, refuse, table } from "./checks.js";

/** A path is a list of lists, and nothing is deeper. */
const DEEPEST = 2;

/** A key whose value is `undefined` is left out. */
export function toToml(field: string, keys: object): string {
  const given = Object.entries(table(field, keys)).filter(([, value]) => value !== undefined);
  return given.map(([key, value]) => `${JSON.stringify(key)} = ${write(key, value, 0)}\n`).join("");
}

function write(key: string, value: unknown, depth: number): string {
  if (typeof value === "number") return String(value).replace("Infinity", "inf").replace("NaN", "nan");
  if (typeof value === "bigint" || typeof value === "boolean") return String(value);
  if (typeof value === "string") return JSON.stringify(value);
  if (!isList(value) || depth === DEEPEST) refuse(key, value, "a number, text, true or false, or a list of numbers");
  return `[${Array.from(value, (item) => write(key, item, depth + 1)).join(", ")}]`;
}

/** Lists are copied too, since a page goes on to change its vectors. */
export function copyKeys<T extends object>(field: string, keys: T): T {
  const copy = (value: unknown, depth: number): unknown =>
    isList(value) && depth < DEEPEST ? Array.from(value, (item) => copy(item, depth + 1)) : value;
  return Object.fromEntries(Object.entries(table(field, keys)).map(([key, value]) => [key, copy(value, 0)])) as T;
}
