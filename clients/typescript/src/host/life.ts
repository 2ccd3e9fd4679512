import type { Contract } from "../contract.js";
import { cancelled, Deed, type Ending } from "../deed.js";
import { ActionFailed, describe, type Report } from "../errors.js";
import type { Ended, Id, Values } from "../wire.js";
import { Beliefs } from "./beliefs.js";
import { Inbox } from "./inbox.js";

/** What a host's agents share. */
export interface Commons {
  readonly contract: Contract;
  readonly report: Report;
  /** The requests that are yet to be sent, and whose they are. */
  outbox: { life: Life; request: Values }[];
  /** Whose each request is, until it has ended. */
  readonly owners: Map<Id, Life>;
  requested: number;
  /** Of the latest news. */
  seq: number;
  time: number;
}

/** One agent, from joining to leaving, and all that it waits for. */
export class Life {
  readonly beliefs: Beliefs;
  readonly inbox = new Inbox();
  readonly abort = new AbortController();
  /** How many calls of `think` are under way. */
  thoughts = 0;

  readonly #requests = new Map<Id, Deed>();
  readonly #waits = new Map<Deed, () => Ending | undefined>();
  #running = false;

  constructor(
    readonly id: Id,
    readonly commons: Commons,
  ) {
    this.beliefs = new Beliefs(id, commons.contract);
  }

  /** Whether it has more to do before the game need move: it thinks, or awaits something that is not the game's. */
  get busy(): boolean {
    if (this.abort.signal.aborted) return false;
    if (this.thoughts > 0) return true;
    return this.#running && ![...this.#requests.values(), ...this.#waits.keys()].some((deed) => deed.awaited);
  }

  async run(mind: () => unknown): Promise<void> {
    this.#running = true;
    try {
      await mind();
    } catch (error) {
      const stopped = error instanceof ActionFailed || (error instanceof Error && error.name === "AbortError");
      if (this.abort.signal.aborted && stopped) return;
      this.commons.report(`the mind of ${this.id} has stopped, since it threw: ${describe(error)}`, error);
    } finally {
      this.#running = false;
    }
  }

  request<T>(type: string, fields: Values): Deed<T> {
    const { commons } = this;
    const id = ++commons.requested;
    const deed = new Deed<T>(() => {
      if (type === "do" || type === "answer") this.request("cancel", { target: id });
    }, commons.report);
    if (this.abort.signal.aborted) return deed;
    this.#requests.set(id, deed);
    commons.owners.set(id, this);
    commons.outbox.push({ life: this, request: { type, id, agent: this.id, ...fields } });
    return deed;
  }

  end(ended: Ended): void {
    this.#requests.get(ended.id)?.end(ended);
    this.#requests.delete(ended.id);
    this.commons.owners.delete(ended.id);
  }

  /** It ends when `poll` gives an ending, which may be at once. */
  wait<T>(poll: () => Ending | undefined, onCancel?: () => void): Deed<T> {
    const deed: Deed<T> = new Deed<T>(() => {
      if (!this.#waits.delete(deed)) return;
      deed.end(cancelled("cancelled", `${this.id} gave it up`));
      onCancel?.();
    }, this.commons.report);
    if (this.abort.signal.aborted) return deed;
    const ending = poll();
    if (ending) deed.end(ending);
    else this.#waits.set(deed, poll);
    return deed;
  }

  /** Ends the waits that are over, and says whether there were any. */
  wake(): boolean {
    let woken = false;
    for (const [deed, poll] of this.#waits) {
      let ending: Ending | undefined;
      try {
        ending = poll();
      } catch (error) {
        ending = { state: "failed", code: "crashed", reason: describe(error), value: null };
        this.commons.report(`a condition of ${this.id} threw: ${describe(error)}`, error);
      }
      if (!ending) continue;
      this.#waits.delete(deed);
      deed.end(ending);
      woken = true;
    }
    return woken;
  }

  /** All that it waits for fails. What it asks for later never ends, so a loop that catches every failure stops too. */
  leave(code: string, reason: string): void {
    const { commons } = this;
    this.abort.abort();
    commons.outbox = commons.outbox.filter(({ life }) => life !== this);
    for (const id of this.#requests.keys()) this.end({ id, ...cancelled(code, reason) });
    for (const deed of this.#waits.keys()) deed.end(cancelled(code, reason));
    this.#waits.clear();
  }
}
