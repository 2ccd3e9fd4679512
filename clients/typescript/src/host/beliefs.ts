import type { Contract } from "../contract.js";
import { distance } from "../values.js";
import type { Id, Percept, Point, Status, Values } from "../wire.js";

/** What an agent believes of one entity. It is kept up to date, and `T` names the properties that it has. */
export type Belief<T = Values> = Readonly<T> & {
  readonly id: Id;
  readonly pos?: Point | null;
  readonly $class: string;
  readonly $status: Status;
};

const issued = new WeakSet();

export function isBelief(value: unknown): value is Belief {
  return value instanceof Object && issued.has(value);
}

export class Beliefs {
  readonly #records = new Map<Id, Belief>();
  readonly #owner: Id;
  readonly #contract: Contract;

  /** @internal */
  constructor(owner: Id, contract: Contract) {
    this.#owner = owner;
    this.#contract = contract;
  }

  get<T = Values>(id: Id): Belief<T> | undefined {
    return this.#records.get(id) as Belief<T> | undefined;
  }

  /** Other entities of a class or its subclasses, nearest first, without those that are missing or on another level. */
  all<T = Values>(kind: string): Belief<T>[] {
    const { name } = this.#contract.class(kind);
    const here = this.#records.get(this.#owner)?.pos;
    return [...this.#records.values()]
      .filter(({ id, $class }) => id !== this.#owner && this.#contract.isA($class, name))
      .filter(({ $status }) => $status === "visible" || $status === "remembered")
      .sort((a, b) => distance(here, a.pos) - distance(here, b.pos)) as Belief<T>[];
  }

  /** @internal */
  take({ id, class: kind, status, values }: Percept): void {
    const record = this.#records.get(id) ?? ({} as Belief);
    Object.assign(record, values, { id, $class: kind ?? record.$class, $status: status });
    issued.add(record);
    if (status === "forgotten") this.#records.delete(id);
    else this.#records.set(id, record);
  }
}
