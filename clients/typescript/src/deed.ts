import { ActionFailed, type Report } from "./errors.js";
import { deferred } from "./platform.js";
import type { Ended, State } from "./wire.js";

export type Ending = Omit<Ended, "id">;

/** The codes that mean a fault in the caller's own code. */
const MISTAKES = ["unknown_action", "bad_arguments", "no_speed"];

/**
 * Something that was asked for, and ends once. Await it for its value, or an `ActionFailed`; or keep it, and look at it
 * in a later frame. One that fails with nobody waiting raises nothing.
 */
export class Deed<T = unknown> implements PromiseLike<T> {
  readonly #result = deferred<unknown>();
  readonly #cancel: () => void;
  readonly #report: Report;
  #ending: Ending | undefined;
  /** @internal */
  awaited = false;

  /** @internal */
  constructor(cancel: () => void, report: Report) {
    this.#cancel = cancel;
    this.#report = report;
  }

  /** @internal */
  get ending(): Ending | undefined {
    return this.#ending;
  }

  get done(): boolean {
    return this.#ending !== undefined;
  }

  get state(): State | undefined {
    return this.#ending?.state;
  }

  get code(): string | undefined {
    return this.#ending?.code;
  }

  get reason(): string | undefined {
    return this.#ending?.reason;
  }

  get value(): T | undefined {
    return this.#ending?.value as T | undefined;
  }

  /** Calls it off. It may still succeed first. */
  cancel(): void {
    if (!this.done) this.#cancel();
  }

  then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onFailure?: ((error: ActionFailed) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.awaited = true;
    return (this.#result.promise as Promise<T>).then(onValue, onFailure);
  }

  catch<B>(onFailure: (error: ActionFailed) => B | PromiseLike<B>): Promise<T | B> {
    return this.then(null, onFailure);
  }

  /** @internal */
  end(ending: Ending): void {
    if (this.done) return;
    this.#ending = ending;
    if (ending.state === "succeeded") this.#result.resolve(ending.value);
    else this.#result.reject(new ActionFailed(ending.reason, ending.code));
    if (!this.awaited && MISTAKES.includes(ending.code)) this.#report(ending.reason);
  }
}

export function succeeded(value: unknown): Ending {
  return { state: "succeeded", code: "ok", reason: "", value };
}

export function cancelled(code: string, reason: string): Ending {
  return { state: "cancelled", code, reason, value: null };
}
