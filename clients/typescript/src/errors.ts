/** An action, an order, a conversation or a wait has not succeeded. A handler throws one to fail its action. */
export class ActionFailed extends Error {
  override readonly name = "ActionFailed";

  constructor(
    readonly reason: string,
    readonly code = "failed",
  ) {
    super(reason);
  }
}

/** The session is over, or never began. `code` is the server's, or `unreachable`, `lost` or `closed`. */
export class LinkError extends Error {
  override readonly name = "LinkError";

  constructor(
    readonly code: string,
    readonly reason: string,
  ) {
    super(`${reason} (${code})`);
  }
}

/** Takes a mistake that ends nothing. `cause` is what the user's own code threw, if it did. */
export type Report = (reason: string, cause?: unknown) => void;

export function logProblem(reason: string, cause?: unknown): void {
  console.warn(`pineal: ${reason}`, ...(cause === undefined ? [] : [cause]));
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
