import type { Contract } from "../contract.js";
import { ActionFailed, describe, type Report } from "../errors.js";
import { plain, words } from "../values.js";
import type { Id, Started, Values } from "../wire.js";
import type { Mirror } from "./mirror.js";

/**
 * Carries out an action. `me` is the game's own object, and so is each entity in `args`. To fail, throw `ActionFailed`.
 *
 * One that lasts is a generator, whose `yield` gives each frame's `dt`; or an async function. When it is cancelled,
 * `signal` aborts, and a generator is closed.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The contract has the types, and the user names them.
export type Handler = (me: any, args: any, signal: AbortSignal) => unknown;

/** What a generator that carries out an action returns. */
export type Lasting<T = void> = Generator<void, T, number>;

interface Running {
  started: Started;
  /** The agent in whose turns it goes on. For a body that is commanded, that is its commander. */
  owner: Id;
  abort: AbortController;
  steps?: Lasting<unknown>;
}

/** The actions that are under way in the engine, and the endings that are yet to be sent. */
export class Actions {
  readonly endings: Values[] = [];
  readonly #running = new Map<number, Running>();

  constructor(
    private readonly handlers: Record<string, Handler>,
    private readonly contract: Contract,
    private readonly mirror: Mirror,
    private readonly report: Report,
  ) {}

  start(started: Started, turn: Id | undefined): void {
    const run: Running = { started, owner: turn ?? started.agent, abort: new AbortController() };
    this.#running.set(started.id, run);
    this.#attempt(run, () => {
      const args = { ...started.args };
      for (const { name, type } of this.contract.action(started.action)?.parameters ?? []) {
        if (type === "entity" && args[name] !== null && name in args) args[name] = this.#object(args[name] as Id);
      }
      const handler = this.handlers[started.action];
      if (!handler) throw new TypeError("there is no handler");
      const result = handler.call(this.handlers, this.#object(started.agent), args, run.abort.signal);
      const tag = Object.prototype.toString.call(result);
      if (tag === "[object AsyncGenerator]") throw new TypeError("a handler is a generator or async, but not both");
      if (tag === "[object Generator]") {
        run.steps = result as Lasting<unknown>;
        this.#resume(run, 0);
      } else if (result instanceof Object && "then" in result) {
        Promise.resolve(result)
          .then((value) => this.#succeed(run, value))
          .catch((error: unknown) => this.#fail(run, error));
      } else this.#succeed(run, result);
    });
  }

  /** In a turn, time passes only for the agent of that id. */
  advance(dt: number, turn: Id | undefined): void {
    for (const run of this.#running.values()) {
      if (run.steps && (turn === undefined || turn === run.owner)) this.#attempt(run, () => this.#resume(run, dt));
    }
  }

  cancel(id: number): void {
    const run = this.#running.get(id);
    if (!run) return;
    this.#running.delete(id);
    run.abort.abort();
    try {
      run.steps?.return(undefined);
    } catch (error) {
      this.report(`${run.started.action} of ${run.started.agent} threw as it was cancelled: ${describe(error)}`, error);
    }
  }

  cancelAll(): void {
    for (const id of this.#running.keys()) this.cancel(id);
  }

  #object(id: Id): object {
    const object = this.mirror.object(id);
    if (!object) throw new ActionFailed(`${id} is gone`, "missing");
    return object;
  }

  #resume(run: Running, dt: number): void {
    const next = run.steps?.next(dt);
    if (next?.done) this.#succeed(run, next.value);
  }

  #attempt(run: Running, call: () => void): void {
    try {
      call();
    } catch (error) {
      this.#fail(run, error);
    }
  }

  #succeed({ started: { id } }: Running, result: unknown): void {
    const value = plain(result, this.mirror.refer);
    if (this.#running.delete(id)) this.endings.push({ id, ok: true, value });
  }

  #fail({ started: { id, action, agent } }: Running, error: unknown): void {
    if (!this.#running.delete(id)) return;
    const meant = error instanceof ActionFailed;
    const code = meant && typeof error.code === "string" ? words(error.code, "code") : "crashed";
    this.endings.push({ id, ok: false, code, reason: words(describe(error), "reason") });
    if (!meant) this.report(`${action} of ${agent} threw: ${describe(error)}`, error);
  }
}
