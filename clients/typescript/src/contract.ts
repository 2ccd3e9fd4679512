import { plain, pointOrPlain, type Refer } from "./values.js";
import type { Action, Class, Welcome } from "./wire.js";

/** The outline of the contract that came with `welcome`. */
export class Contract {
  readonly #classes: Map<string, Class>;
  readonly #actions: Map<string, Action>;

  constructor({ classes, actions }: Welcome["contract"]) {
    this.#classes = new Map(classes.map((each) => [each.name, each]));
    this.#actions = new Map(actions.map((each) => [each.name, each]));
  }

  class(name: string): Class {
    const found = this.#classes.get(name);
    if (found) return found;
    throw new TypeError(`the contract has no class ${name}; it has ${[...this.#classes.keys()].join(", ")}`);
  }

  action(name: string): Action | undefined {
    return this.#actions.get(name);
  }

  isA(name: string, base: string): boolean {
    return name === base || (this.#classes.get(name)?.bases.some((each) => this.isA(each, base)) ?? false);
  }

  /** An action that is not listed is a built-in move, which takes places, or a mistake that the server will name. */
  args(action: string, args: unknown[], refer: Refer): unknown[] {
    const parameters = action === "goto" ? undefined : this.action(action)?.parameters;
    return args.map((arg, i) => (!parameters || parameters[i]?.type === "point" ? pointOrPlain : plain)(arg, refer));
  }
}
