/**
 * Turns the user's values into what the protocol takes. One malformed frame would end the whole session, so whatever
 * does not fit is thrown back at its caller here.
 */
import type { Id, Point, Values } from "./wire.js";

/** The protocol allows 32 levels, of which a frame uses a few itself. */
const DEEPEST = 26;

/** What stands for an object that is an entity, or undefined for any other. */
export type Refer = (value: object) => unknown;
export type Check = (value: unknown, what: string) => unknown;

/** A copy as plain data. */
export function plain(value: unknown, refer: Refer, depth = 0): unknown {
  if (value === undefined || value === null) return null;
  if (typeof value === "boolean") return value;
  if (typeof value === "string") return wellFormed(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
  if (typeof value !== "object") throw new TypeError(`a ${typeof value} cannot be sent`);
  const entity = refer(value);
  if (entity !== undefined) return entity;
  if (depth >= DEEPEST) throw new TypeError(`a value holds itself, or is nested over ${DEEPEST} deep`);
  const inner = (item: unknown): unknown => plain(item, refer, depth + 1);
  if ("toJSON" in value && typeof value.toJSON === "function") return inner((value as Date).toJSON());
  if (Symbol.iterator in value && !(value instanceof Map)) return Array.from(value as Iterable<unknown>, inner);
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(entries.map(([key, item]) => [wellFormed(String(inner(key))), inner(item)]));
}

/** Half of an emoji, as `slice` can leave, has no UTF-8. */
export function wellFormed(value: string): string {
  return value.replace(/\p{Surrogate}/gu, "\ufffd");
}

export interface Vector {
  x: number;
  y: number;
  z?: number;
}

export function isVector(value: unknown): value is Vector {
  const { x, y } = (value ?? {}) as Partial<Vector>;
  return typeof x === "number" && typeof y === "number";
}

/** As `plain`, for a place where a point may be due: an engine's own vector is one. */
export function pointOrPlain(value: unknown, refer: Refer): unknown {
  if (!isVector(value) || refer(value) !== undefined) return plain(value, refer);
  return plain(coordinates(value), refer);
}

export function coordinates({ x, y, z }: Vector): Point {
  return typeof z === "number" ? [x, y, z] : [x, y];
}

/** Infinite where either has no place. */
export function distance(a: unknown, b: unknown): number {
  if (!Array.isArray(a) || !Array.isArray(b)) return Infinity;
  const [p, q] = [a, b] as unknown as [Point, Point];
  return Math.hypot(p[0] - q[0], p[1] - q[1], (p[2] ?? 0) - (q[2] ?? 0));
}

/** Of plain data. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!(a instanceof Object && b instanceof Object) || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same((a as Values)[key], (b as Values)[key]));
}

function misfit(value: unknown, what: string, due: string): never {
  const shown = value instanceof Object ? `that ${typeof value}` : typeof value === "string" ? `"${value}"` : value;
  throw new TypeError(`${what} must be ${due}, not ${String(shown)}`);
}

export function text(value: unknown, what: string): string {
  return typeof value === "string" ? wellFormed(value) : misfit(value, what, "text");
}

/** Text that the protocol holds to 1,000 characters. */
export function words(value: unknown, what: string): string {
  return wellFormed(text(value, what).slice(0, 1000));
}

export function number(value: unknown, what: string): number {
  return typeof value === "number" && Number.isFinite(value) ? value : misfit(value, what, "a finite number");
}

/** Seconds, or a length. */
export function amount(value: unknown, what: string): number {
  return typeof value === "number" && value >= 0 && value <= 1e12 ? value : misfit(value, what, "from 0 to 1e12");
}

export function ident(value: unknown, what: string): Id {
  if (Number.isSafeInteger(value)) return value as number;
  return typeof value === "string" && value === wellFormed(value)
    ? value
    : misfit(value, what, "text or a whole number");
}

export function listOf<T>(check: (value: unknown, what: string) => T): (value: unknown, what: string) => T[] {
  return (value, what) => (Array.isArray(value) ? value : [value]).map((each) => check(each, what));
}

/** Options as a frame's fields: `replyWith` becomes `reply_with`. */
export function fields(options: object, checks: Record<string, Check>): Values {
  const result: Values = {};
  for (const [name, value] of Object.entries(options)) {
    const check = checks[name];
    if (!check) throw new TypeError(`there is no option ${name}; there are ${Object.keys(checks).join(", ")}`);
    if (value === undefined || value === null) continue;
    result[name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)] = check(value, name);
  }
  return result;
}
