import { Contract } from "../contract.js";
import { cancelled, Deed } from "../deed.js";
import { describe, LinkError } from "../errors.js";
import { Link, type LinkOptions } from "../link.js";
import { type Deferred, deferred } from "../platform.js";
import { amount, fields, listOf, number, plain, pointOrPlain, text } from "../values.js";
import type { Id, Speech, Stepped, Values, Welcome } from "../wire.js";
import { Actions, type Handler } from "./actions.js";
import { type AddOptions, Mirror } from "./mirror.js";

/** An object that has been added, or its id. */
export type Entity = object | Id;

export interface EngineOptions extends LinkOptions {
  /** The actions that the game carries out, by name. With `goto` among them, it moves all bodies itself. */
  actions?: Record<string, Handler> | undefined;
  /** The game's own test of whether a line is clear. It is asked in each step, of the entities within range. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- They are the game's own objects.
  lineOfSight?: ((viewer: any, target: any) => boolean) | undefined;
  onSpeech?: ((speech: Speech) => void) | undefined;
}

export interface Explanation {
  text: string;
  summary: string;
  goal: string | null;
  action: string | null;
}

/** A game's side of Pineal. It touches the game's objects only inside `update`, `step`, `turn` and `close`. */
export class Engine {
  /** Whether the server wants the game to stand still until each step is answered. */
  readonly lockstep: boolean;
  /** Resolves when the session has ended well, and rejects with a `LinkError` otherwise. */
  readonly closed: Promise<void>;

  readonly #link: Link<Stepped>;
  readonly #options: EngineOptions;
  readonly #contract: Contract;
  readonly #mirror: Mirror;
  readonly #actions: Actions;
  readonly #deeds = new Map<Id, Deed>();
  readonly #orders: Values[] = [];
  readonly #events: Values[] = [];
  #level: Values | undefined;
  #inFlight: Deferred<void> | undefined;
  #answer: Stepped | undefined;
  #turn: Id | undefined; // Whose the latest step was.
  #closing: Promise<void> | undefined;
  #busy = false;
  #seq = 0;
  #ordered = 0;
  #time = 0;
  #dt = 0; // Seconds that the server has yet to hear of.

  static async connect(options: EngineOptions = {}): Promise<Engine> {
    const role = { role: "engine", actions: Object.keys(options.actions ?? {}), speech: Boolean(options.onSpeech) };
    const link = new Link<Stepped>("stepped", role, options);
    return new Engine(link, await link.welcome.promise, options);
  }

  private constructor(link: Link<Stepped>, welcome: Welcome, options: EngineOptions) {
    this.lockstep = welcome.lockstep;
    this.closed = link.closed.promise;
    this.#link = link;
    this.#options = options;
    this.#contract = new Contract(welcome.contract);
    this.#mirror = new Mirror(this.#contract, link.report);
    this.#actions = new Actions(options.actions ?? {}, this.#contract, this.#mirror, link.report);
    link.listen((answer) => {
      this.#answer = answer;
      this.#land();
    });
    const end = (): void => {
      this.#actions.cancelAll();
      for (const deed of this.#deeds.values()) deed.end(cancelled("closed", "the session has ended"));
      this.#land();
    };
    this.closed.then(end, end);
  }

  /** The world's clock, in seconds, as of the latest answer. */
  get time(): number {
    return this.#time;
  }

  /** False while it is trying to reconnect, and once the session is over. */
  get connected(): boolean {
    return this.#link.connected;
  }

  /** In lock-step, true until the last step is answered. The game must stand still meanwhile. */
  get waiting(): boolean {
    return this.lockstep && this.#inFlight !== undefined;
  }

  /** `rows` is the level drawn as text. With none it is an open plane. */
  setLevel(rows: string[], options: { scale?: number; legend?: Record<string, string | number> } = {}): void {
    if (options.scale !== undefined && !(options.scale > 0)) throw new TypeError("scale must be above 0");
    const legend = (value: unknown): unknown => plain(value, this.#mirror.refer);
    this.#level = { rows: listOf(text)(rows, "a row"), ...fields(options, { scale: number, legend }) };
  }

  /** Makes an object an entity of a class in the contract. Its properties are then read in each step. */
  add<T extends object>(object: T, kind: string, options: AddOptions<T> = {}): T {
    this.#mirror.add(object, kind, options);
    return object;
  }

  remove(entity: Entity): void {
    this.#mirror.remove(this.#mirror.id(entity));
  }

  /** The object that was added with this id. */
  get(id: Id): object | undefined {
    return this.#mirror.object(id);
  }

  emit(kind: string, values: Values = {}): void {
    const { event, properties } = this.#contract.class(kind);
    if (!event) throw new TypeError(`${kind} is not an event: add it`);
    const points = properties.filter(({ type }) => type === "point").map(({ name }) => name);
    const convert = ([name, value]: [string, unknown]): [string, unknown] => [
      text(name, "a property"),
      (name === "pos" || points.includes(name) ? pointOrPlain : plain)(value, this.#mirror.refer),
    ];
    this.#events.push({ class: kind, values: Object.fromEntries(Object.entries(values).map(convert)) });
  }

  /**
   * Call it once a frame, with the seconds that have passed. It never waits. While `waiting` it does nothing, and that
   * time does not count. Once the session is over it throws a `LinkError`.
   */
  update(dt: number): void {
    this.#update(dt);
  }

  /** One whole step, for a loop that can wait: it resolves when the server's answer has been carried out. */
  step(dt: number): Promise<void> {
    return this.#exchange(dt);
  }

  /** As `step`, but only this agent perceives, decides and acts. */
  turn(agent: Entity, dt = 1): Promise<void> {
    return this.#exchange(dt, this.#mirror.id(agent));
  }

  /** A body acts by the same rules as an agent, as for a player. */
  request(agent: Entity, action: string, ...args: unknown[]): Deed {
    const given = this.#contract.args(action, args, this.#mirror.refer);
    return this.#order("request", agent, { action: text(action, "the action"), args: given });
  }

  /** A body speaks, by default to all in earshot. */
  say(agent: Entity, content: unknown, options: { to?: Entity | Entity[]; channel?: string } = {}): Deed {
    const rest = fields(options, { to: listOf(this.#mirror.id), channel: text });
    return this.#order("say", agent, { content: plain(content, this.#mirror.refer), ...rest });
  }

  /** Gives an agent one of its mind's goals. */
  adopt(agent: Entity, goal: string | { name: string; priority?: number }, ...args: unknown[]): Deed {
    const { name, ...options } = typeof goal === "string" ? { name: goal } : goal;
    const rest = { ...fields(options, { priority: number }), args: plain(args, this.#mirror.refer) };
    return this.#order("adopt", agent, { goal: text(name, "the goal"), ...rest });
  }

  /** A stun. */
  interrupt(agent: Entity, seconds = 0): Deed {
    return this.#order("interrupt", agent, { seconds: amount(seconds, "seconds") });
  }

  suspend(agent: Entity): Deed {
    return this.#order("suspend", agent);
  }

  resume(agent: Entity): Deed {
    return this.#order("resume", agent);
  }

  /** The ids of what a body perceives. */
  view(agent: Entity): Deed<Id[]> {
    return this.#order("view", agent);
  }

  why(agent: Entity): Deed<Explanation> {
    return this.#order("why", agent);
  }

  whyNot(agent: Entity, goal: string): Deed<Explanation> {
    return this.#order("why", agent, { goal: text(goal, "the goal") });
  }

  /** Pineal's state after the next step, as text. The game saves its own objects. */
  save(): Deed<string> {
    return this.#order("save", undefined);
  }

  /** Add the game's own objects first. */
  load(data: string): Deed {
    return this.#order("load", undefined, { data: text(data, "the save") });
  }

  /** Tells the server of the last changes and endings, and says goodbye. */
  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    await Promise.resolve(); // A handler that calls this must first return.
    await this.#answered();
    if (!this.#link.over && this.#seq > 0) {
      this.#take();
      this.#send();
      await this.#answered();
      this.#take();
    }
    this.#link.close();
    await this.closed;
  }

  async #exchange(dt: number, turn?: Id): Promise<void> {
    while (this.#inFlight) await this.#inFlight.promise;
    if (this.#closing) await this.#closing;
    if (this.#dt > 0 && turn !== undefined) await this.step(0);
    this.#update(dt, turn);
    await this.#answered();
    if (this.#link.error) throw this.#link.error;
    this.#take();
  }

  async #answered(): Promise<void> {
    while (this.#inFlight) await this.#inFlight.promise;
  }

  #land(): void {
    this.#inFlight?.resolve();
    this.#inFlight = undefined;
  }

  #update(dt: number, turn?: Id): void {
    amount(dt, "dt, in seconds,");
    if (this.#link.over) throw this.#link.error ?? new LinkError("closed", "the session has ended");
    if (this.#busy) throw new Error("a handler or a listener cannot update the engine");
    if (this.waiting || this.#closing) return;
    this.#take();
    this.#exclusively(() => this.#actions.advance(dt, turn));
    this.#dt += dt;
    if (!this.#inFlight) this.#send(turn);
  }

  #exclusively(call: () => void): void {
    this.#busy = true;
    try {
      call();
    } finally {
      this.#busy = false;
    }
  }

  #take(): void {
    const answer = this.#answer;
    if (!answer) return;
    this.#answer = undefined;
    this.#time = answer.time;
    this.#exclusively(() => {
      for (const { id, values } of answer.changed) this.#mirror.write(id, values);
      for (const id of answer.cancelled) this.#actions.cancel(id);
      if (!this.#closing) for (const started of answer.actions) this.#actions.start(started, this.#turn);
      for (const speech of answer.said) this.#announce(speech);
    });
    for (const result of answer.results) {
      this.#deeds.get(result.id)?.end(result);
      this.#deeds.delete(result.id);
    }
  }

  #announce(speech: Speech): void {
    try {
      this.#options.onSpeech?.(speech);
    } catch (error) {
      this.#link.report(`onSpeech threw: ${describe(error)}`, error);
    }
  }

  #send(turn?: Id): void {
    const { lineOfSight } = this.#options;
    this.#inFlight = deferred();
    this.#turn = turn;
    this.#link.send({
      ...{ type: "step", seq: ++this.#seq, dt: this.#dt },
      ...(turn !== undefined && { turn }),
      ...(this.#level && { level: this.#level }),
      ...this.#mirror.changes(),
      ...(lineOfSight && { sight: this.#mirror.sight(lineOfSight) }),
      ...{ endings: this.#actions.endings.splice(0), events: this.#events.splice(0), orders: this.#orders.splice(0) },
    });
    this.#level = undefined;
    this.#dt = 0;
  }

  #order<T>(type: string, agent: Entity | undefined, rest: Values = {}): Deed<T> {
    const id = ++this.#ordered;
    const whose = ["save", "load"].includes(type) ? {} : { agent: this.#mirror.id(agent, "the agent") };
    const cancel = (): void => {
      if (["request", "say", "adopt"].includes(type))
        this.#orders.push({ type: "cancel", id: ++this.#ordered, target: id });
    };
    const deed = new Deed<T>(cancel, this.#link.report);
    if (this.#link.over) deed.end(cancelled("closed", "the session has ended"));
    else {
      this.#deeds.set(id, deed);
      this.#orders.push({ type, id, ...whose, ...rest });
    }
    return deed;
  }
}
