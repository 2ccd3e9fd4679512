import type { Contract } from "../contract.js";
import { describe, type Report } from "../errors.js";
import { coordinates, distance, fields, ident, isVector, listOf, plain, pointOrPlain, same, text } from "../values.js";
import type { Class, Id, Values } from "../wire.js";

export interface AddOptions<T> {
  /** By default the object's `id`. */
  id?: Id | undefined;
  /** The name of a mind that the server knows. */
  mind?: string | undefined;
  /** Entities, or names of classes, on which it is briefed. */
  knows?: (object | Id)[] | undefined;
  /** This character's own data, for its mind. */
  params?: unknown;
  /** How to read the properties that the object keeps under another name, or works out. */
  get?: Record<string, (object: T) => unknown> | undefined;
  /** How to write those that the world sets, such as the `pos` of a walker. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- The contract has the type, and the user names it.
  set?: Record<string, (object: T, value: any) => void> | undefined;
}

interface Entity {
  id: Id;
  object: Values;
  kind: Class;
  get: Record<string, (object: never) => unknown>;
  set: Record<string, (object: never, value: unknown) => void>;
  /** The type of each property that is sent. */
  types: Map<string, string>;
  /** The names of those that can change. */
  dynamic: string[];
  sent: Values;
  /** The rest of its entry in `added`, until that has gone. */
  arrival: Values | undefined;
  clear: Id[] | null;
  /** The properties whose trouble has been reported, and has not passed. */
  faulty: Set<string>;
}

/** The game's objects, and what the server has been told of them. */
export class Mirror {
  readonly #contract: Contract;
  readonly #report: Report;
  readonly #entities = new Map<Id, Entity>();
  readonly #ids = new WeakMap<object, Id>(); // It outlasts removal, so a reference left behind is still an id.
  #removed: Id[] = [];

  constructor(contract: Contract, report: Report) {
    this.#contract = contract;
    this.#report = report;
  }

  readonly refer = (object: object): Id | undefined => this.#ids.get(object);

  readonly id = (entity: unknown, what = "an entity"): Id => {
    if (!(entity instanceof Object)) return ident(entity, what);
    const id = this.#ids.get(entity);
    if (id === undefined) throw new TypeError(`${what} is an object that has not been added`);
    return id;
  };

  object(id: Id): object | undefined {
    return this.#entities.get(id)?.object;
  }

  add<T extends object>(object: T, name: string, options: AddOptions<T>): void {
    const { id: given, get = {}, set = {}, mind, knows = [], params, ...rest } = options;
    const kind = this.#contract.class(name);
    const id = ident(given ?? (object as Values).id, `the id of a ${name}`);
    if (kind.event) throw new TypeError(`${name} is an event: emit it`);
    if (this.#entities.has(id)) throw new TypeError(`there is already an entity with the id ${id}`);
    const former = this.refer(object);
    if (former !== undefined && this.object(former) === object)
      throw new TypeError(`that is already added, as ${former}`);
    const stored = kind.properties.filter((each) => each.stored);
    const types = new Map(stored.map((each) => [each.name, each.type]));
    const dynamic = stored.filter((each) => !each.static).map((each) => each.name);
    for (const key of [...Object.keys(get), ...Object.keys(set)]) {
      if (!types.has(key)) throw new TypeError(`${name} stores no ${key}; it has ${[...types.keys()].join(", ")}`);
    }
    for (const key of Object.keys(rest)) {
      throw new TypeError(`there is no option ${key}; there are id, mind, knows, params, get, set`);
    }
    const entity: Entity = {
      ...{ id, object: object as Values, kind, get, set, types, dynamic },
      ...{ sent: {}, arrival: undefined, clear: null, faulty: new Set() },
    };
    for (const property of types.keys()) {
      if (raw(entity, property) !== undefined) continue;
      throw new TypeError(`the ${name} ${id} has no ${property}: give it one, which may be null, or a function in get`);
    }
    const briefing = {
      ...fields({ mind }, { mind: text }),
      knows: listOf(this.id)(knows, "an entry of knows"),
      params: plain(params, this.refer),
    };
    entity.arrival = { id, class: name, ...briefing };
    this.#entities.set(id, entity);
    this.#ids.set(object, id);
  }

  remove(id: Id): void {
    const entity = this.#entities.get(id);
    if (!entity) throw new TypeError(`there is no entity ${id}`);
    this.#entities.delete(id);
    if (!entity.arrival) this.#removed.push(id);
  }

  /** What is new since the last call, as the fields of a step. */
  changes(): Values {
    const [added, changed]: [Values[], Values[]] = [[], []];
    for (const entity of this.#entities.values()) {
      let values: Values | undefined;
      for (const name of entity.arrival ? entity.types.keys() : entity.dynamic) {
        const value = this.#read(entity, name);
        if (!same(value, entity.sent[name])) (values ??= {})[name] = entity.sent[name] = value;
      }
      if (entity.arrival) added.push({ ...entity.arrival, values: values ?? {} });
      else if (values) changed.push({ id: entity.id, values });
      entity.arrival = undefined;
    }
    return { removed: this.#removed.splice(0), added, changed };
  }

  /** The entries of `sight` that have changed. It goes by the places that `changes` has just read. */
  sight(isClear: (viewer: object, target: object) => boolean): Values[] {
    const placed = [...this.#entities.values()].filter((each) => Array.isArray(each.sent.pos));
    const entries = [];
    for (const viewer of this.#entities.values()) {
      if (viewer.kind.sight === 0) continue;
      const range = viewer.kind.sight ?? Infinity;
      const sees = (target: Entity): boolean =>
        target !== viewer &&
        distance(viewer.sent.pos, target.sent.pos) <= range &&
        isClear(viewer.object, target.object);
      const look = (): Id[] | null => (viewer.sent.pos ? placed.filter(sees).map((each) => each.id) : null);
      const clear = this.#guard(viewer, "line of sight", look, viewer.clear);
      if (!same(clear, viewer.clear)) entries.push({ id: viewer.id, clear: (viewer.clear = clear) });
    }
    return entries;
  }

  /** Writes what the world has set. A property that the game has itself changed meanwhile keeps the game's value. */
  write(id: Id, values: Values): void {
    const entity = this.#entities.get(id);
    if (!entity || entity.arrival) return;
    for (const [name, value] of Object.entries(values)) {
      if (!entity.types.has(name) || !same(this.#read(entity, name), entity.sent[name])) continue;
      const write = (): boolean => (this.#put(entity, name, value), true);
      // Read back, or a rounded copy would go to the server as news. If it was not written, the old value must go.
      entity.sent[name] = this.#guard(entity, `new ${name}`, write, false) ? this.#read(entity, name) : value;
    }
  }

  #put(entity: Entity, name: string, value: unknown): void {
    const { object, set, get, types } = entity;
    const old = object[name];
    const vector = name === "pos" && old === undefined ? object : old;
    if (set[name]) set[name](object as never, value);
    else if (get[name]) throw new TypeError("it is read by get, so it needs a function in set");
    else if (isVector(vector) && Array.isArray(value)) {
      const [x, y, z] = value as number[];
      Object.assign(vector, z === undefined ? { x, y } : { x, y, z });
    } else if (old instanceof Float32Array || old instanceof Float64Array) old.set(value as number[]);
    else if (old instanceof Set && Array.isArray(value)) object[name] = new Set(value);
    else if (types.get(name) === "entity" && typeof old === "object") object[name] = this.object(value as Id) ?? value;
    else object[name] = value;
  }

  #read(entity: Entity, name: string): unknown {
    const convert = entity.types.get(name) === "point" || name === "facing" ? pointOrPlain : plain;
    return this.#guard(entity, name, () => convert(raw(entity, name), this.refer), entity.sent[name]);
  }

  /** A fault in one getter must not lose the rest of the step, nor be logged in every frame. */
  #guard<T>(entity: Entity, what: string, call: () => T, otherwise: T): T {
    try {
      const result = call();
      entity.faulty.delete(what);
      return result;
    } catch (error) {
      if (!entity.faulty.has(what)) this.#report(`the ${what} of ${entity.id} is left out: ${describe(error)}`, error);
      entity.faulty.add(what);
      return otherwise;
    }
  }
}

/** A sprite that has `x` and `y` needs no `pos`. */
function raw({ object, get }: Entity, name: string): unknown {
  if (get[name]) return get[name](object as never);
  return name === "pos" && object.pos === undefined && isVector(object) ? coordinates(object) : object[name];
}
